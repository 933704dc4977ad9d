"""Uses the last commit from a Bazel 7 project, with no network. `./dev bazel` runs this."""

import re
import shutil
import unittest

import outcome
from packages import CONSUMER, clone, new_folder, run

USERS_FILES = {
    "BUILD": """
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
cc_library(name = "main", srcs = ["main.cc"], deps = ["@upshot"])
cc_binary(name = "static", deps = [":main"])
cc_test(name = "dynamic", deps = [":main"])
cc_binary(name = "plugin.so", srcs = ["unloading_plugin.cc"], deps = ["@upshot"], linkshared = True)
cc_binary(name = "host", srcs = ["unloading_host.cc"], linkopts = ["-pthread", "-ldl"])
cc_library(name = "prying", srcs = ["prying.cc"], deps = ["@upshot"])
""",
    "prying.cc": '#include "port/lock.h"\n',
}

# These stand in for what Bazel would download. Version 7 has the C++ rules built in.
RULES = "cc_binary cc_library cc_test cc_toolchain cc_toolchain_suite".split()
RULES_CC = {"cc/BUILD": "", "cc/defs.bzl": "".join(f"{rule} = native.{rule}\n" for rule in RULES)}
EMPTY_MODULES = "apple_support buildozer protobuf rules_java rules_license rules_proto rules_python zlib"
NO_JAVA = {
    "java/BUILD": "",
    "java/repositories.bzl": "def rules_java_dependencies(): pass\ndef rules_java_toolchains(): pass\n",
    "toolchains/BUILD": "",
    "toolchains/local_java_repository.bzl": "def local_java_repository(**given): pass\n",
    "toolchains/jdk_build_file.bzl": "JDK_BUILD_TEMPLATE = ''\n",
}


def new_module(name, files, declarations=""):
    folder = new_folder()
    for path, text in {"MODULE.bazel": f"module(name = '{name}')\n{declarations}", **files}.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
    return folder


def new_user(files, declarations=""):
    user = new_module("user", USERS_FILES | files, declarations)
    for source in [CONSUMER / "main.cc", *CONSUMER.parent.glob("programs/unloading_*.cc")]:
        shutil.copy(source, user)
    return user


def bazel(user, command, *words):
    startup = ["--batch", "--ignore_all_rc_files", f"--output_base={user}.out"]
    offline = ["--repository_disable_download", f"--registry=file://{new_folder()}"]
    return run("env", "-C", user, "bazel", *startup, command, *offline, "--cxxopt=-std=c++20", *words)


def stand_in_modules(user):
    modules = {name: new_module(name, {}) for name in EMPTY_MODULES.split()}
    modules["rules_cc"] = new_module("rules_cc", RULES_CC)
    # Bazel comes with the real @platforms, but without its MODULE.bazel.
    host = "use_repo(use_extension('//host:extension.bzl', 'host_platform'), 'host_platform')"
    modules["platforms"] = new_module("platforms", {}, host)
    installation = bazel(user, "info", "install_base").strip()
    shutil.copytree(f"{installation}/platforms", modules["platforms"], dirs_exist_ok=True)
    return [f"--override_module={name}={folder}" for name, folder in modules.items()]


class Bazel(unittest.TestCase):
    def test_the_module_has_the_version_of_the_header(self):
        header = (clone() / "include/upshot/version.h").read_text()
        version = ".".join(re.findall(r"#define UPSHOT_VERSION_\w+ (\d+)", header))
        self.assertIn(f'"upshot", version = "{version}"', (clone() / "MODULE.bazel").read_text())

    def test_bzlmod_with_libbacktrace(self):
        commit = run("git", "-C", clone(), "rev-parse", "HEAD").strip()
        user = new_user({}, f"""
bazel_dep(name = "rules_cc", version = "0.0.9")
bazel_dep(name = "upshot")
git_override(module_name = "upshot", remote = "file://{clone()}", commit = "{commit}")
""")
        options = ["--noenable_workspace", *stand_in_modules(user), "--define=upshot_libbacktrace=true"]
        bazel(user, "build", *options, "static", "dynamic", "plugin.so", "host")
        built = user / "bazel-bin"
        for program in ("static", "dynamic"):
            self.assertEqual(run(built / program), "NotFoundError: no tensor 007 in main\n")
        needed = run("readelf", "-d", built / "dynamic")
        self.assertEqual(re.findall("libmain|libupshot", needed), ["libmain"])
        self.assertEqual(run(built / "host", built / "plugin.so").splitlines()[-1], "unloaded")
        with self.assertRaisesRegex(AssertionError, "port/lock.h: No such file"):
            bazel(user, "build", *options, "prying")

    def test_a_workspace_whose_flags_leave_the_library_alone(self):
        user = new_user({"WORKSPACE": f"local_repository(name = 'upshot', path = '{clone()}')"})
        options = ["--noenable_bzlmod", "--copt=-DUPSHOT_AUDIT", "--copt=-Wpadded", "--copt=-Werror"]
        # Bazel 7 makes system headers of all that the units include, which alone would hide their warnings.
        options += ["--per_file_copt=lib/units/@-Wsystem-headers"]
        for name, files in [("rules_cc", RULES_CC), ("rules_java_builtin", NO_JAVA)]:
            options += [f"--override_repository={name}={new_module(name, files)}"]
        bazel(user, "build", *options, "static", "@upshot")
        built = user / "bazel-bin"
        # Without libbacktrace, a frame has no name.
        self.assertEqual(run(built / "static"), "NotFoundError: no tensor 007 in \n")
        self.assertIn("[abi:audit]", run("nm", "--demangle", built / "static"))
        self.assertNotIn("[abi:audit]", run("nm", "--demangle", built / "external/upshot/libupshot.a"))


if __name__ == "__main__":
    outcome.main()
