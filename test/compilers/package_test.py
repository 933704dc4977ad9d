"""Uses the last commit from outside, in each way that a project can get it. `./dev package` runs this."""

import json
import os
import platform
import re
import shlex
import shutil
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import outcome
from packages import CMAKE_QUICK, CONSUMER, LIBDIR, MESON_QUICK, MESON_UNITY, ROOT
from packages import bare, clone, installed, new_folder, run, wrapped

PROGRAMS = ROOT / "test" / "compilers" / "programs"
GREETING = "NotFoundError: no tensor 007 in main\n"
TOOLS = ("meson", "cmake")
INSTALLATIONS = [(tool, kind) for kind in ("shared", "static") for tool in TOOLS]


def pkg_config(prefix, *options):
    path = f"PKG_CONFIG_PATH={prefix / LIBDIR}/pkgconfig"
    return shlex.split(run("env", path, "pkg-config", *options, "upshot"))


def flags_for(prefix):
    return ["-std=c++20", *pkg_config(prefix, "--cflags", "--libs"), f"-Wl,-rpath,{prefix / LIBDIR}"]


def flags_for_bare():
    return ["-std=c++20", f"-I{clone()}/include", f"-L{bare()}", "-lupshot", f"-Wl,-rpath,{bare()}"]


def compiled(source, *flags):
    output = new_folder() / source.stem
    run("c++", source, "-o", output, *flags)
    return output


def shared_library(tool):
    return installed(tool, "shared") / LIBDIR / "libupshot.so"


def cmake_consumer(*options):
    build = new_folder()
    run("cmake", "-S", CONSUMER, "-B", build, *CMAKE_QUICK, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    return build


def commands(build):
    return [entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())]


def uses_abseil(build):
    return any("-DUPSHOT_HAVE_ABSEIL" in command for command in commands(build))


class FromSource(unittest.TestCase):
    def test_fetch_content_without_abseil_leaves_the_parent_alone(self):
        revision = run("git", "-C", clone(), "rev-parse", "HEAD").strip()
        build = cmake_consumer(
            f"-DFROM=file://{clone()}", f"-DREVISION={revision}", "-DCMAKE_DISABLE_FIND_PACKAGE_absl=ON"
        )
        run("cmake", "--build", build)
        self.assertEqual(run(build / "consumer"), GREETING)
        self.assertNotRegex(run("ldd", build / "consumer"), "absl|libupshot")
        [own] = [command for command in commands(build) if "consumer.dir" in command]
        flags = [word for word in own.split() if word.startswith("-")]
        self.assertEqual(flags, ["-isystem", "-Wpadded", "-Werror", "-std=gnu++20", "-o", "-c"])
        cache = (build / "CMakeCache.txt").read_text()
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)
        self.assertNotRegex(cache, "BUILD_SHARED_LIBS|CMAKE_INSTALL_LIBDIR|CMAKE_PROJECT_VERSION")
        run("cmake", "--install", build, "--prefix", build / "prefix")
        self.assertFalse((build / "prefix").exists())

    def test_add_subdirectory_in_a_cross_build_that_can_see_the_hosts_abseil(self):
        host_libdir = run("pkg-config", "--variable=libdir", "absl_symbolize").strip()
        build = cmake_consumer(
            f"-DFROM={clone()}",
            "-DBUILD_SHARED_LIBS=ON",
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_CXX_COMPILER=arm-linux-gnueabihf-g++",
            "-DUPSHOT_ABSEIL=ON",
            f"-Dabsl_DIR={host_libdir}/cmake/absl",
        )
        run("cmake", "--build", build)
        self.assertEqual(run("qemu-arm", "-L", "/usr/arm-linux-gnueabihf", build / "consumer"), GREETING)

    def test_a_parents_own_abseil_is_used_unless_it_would_be_missing_from_the_installation(self):
        build = cmake_consumer(f"-DFROM={clone()}", "-DOWN_ABSEIL=ON")
        self.assertFalse(uses_abseil(build))
        run("cmake", build, "-DUPSHOT_LIBBACKTRACE=OFF")
        self.assertTrue(uses_abseil(build))
        for option, expected in [
            ("UPSHOT_INSTALL", False),
            ("ABSL_ENABLE_INSTALL", True),
            ("CMAKE_DISABLE_FIND_PACKAGE_absl", False),
        ]:
            run("cmake", build, f"-D{option}=ON")
            self.assertEqual(uses_abseil(build), expected, option)

    def test_meson_from_a_git_wrap(self):
        build = wrapped()
        self.assertEqual(run(build / "consumer"), GREETING)
        self.assertNotRegex((build / "build.ninja").read_text(), r"core_test|examples/|[Cc]atch2")

    def test_meson_leaves_the_abseil_wrap_alone_where_abseil_is_missing(self):
        build = new_folder()
        setup = ["meson", "setup", build, clone(), "-Dtests=false", "--wrap-mode=nodownload"]
        setup += ["-Dlibbacktrace=disabled"]
        self.assertNotIn("abseil-cpp", run("env", f"PKG_CONFIG_LIBDIR={build}", *setup))
        self.assertFalse(uses_abseil(build))

    def test_an_abseil_for_another_standard_library_is_left_out(self):
        build, other = new_folder(), "-D_GLIBCXX_USE_CXX11_ABI=0"
        options = ["-Dtests=false", "-Dlibbacktrace=disabled", f"-Dcpp_args={other}"]
        run("meson", "setup", build, clone(), *options)
        self.assertFalse(uses_abseil(build))
        build = cmake_consumer(f"-DFROM={clone()}", "-DUPSHOT_ABSEIL=ON", f"-DCMAKE_CXX_FLAGS={other}")
        self.assertFalse(uses_abseil(build))

    def test_without_libbacktrace_abseil_names_the_frames(self):
        build = new_folder()
        run("meson", "setup", build, clone(), *MESON_QUICK, "-Dtests=false", "-Dlibbacktrace=disabled")
        run("ninja", "-C", build)
        self.assertTrue(uses_abseil(build))
        settings = ["UPSHOT_CXX=c++", "UPSHOT_STD=c++20", "UPSHOT_HAS_LIBBACKTRACE=false"]
        settings += [f"UPSHOT_LIBRARY={build}/lib/libupshot.so"]
        run("env", *settings, sys.executable, "-B", ROOT / "test" / "trace" / "process_test.py")


class Installed(unittest.TestCase):
    def test_pkg_config(self):
        for tool, kind in INSTALLATIONS:
            program = compiled(CONSUMER / "main.cc", *flags_for(installed(tool, kind)))
            self.assertEqual(run(program), GREETING, (tool, kind))
            self.assertEqual("libupshot" in run("readelf", "-d", program), kind == "shared", tool)

    def test_find_package_from_a_moved_prefix(self):
        for tool, kind in reversed(INSTALLATIONS):
            prefix = shutil.copytree(installed(tool, kind), new_folder() / "moved", symlinks=True)
            build = cmake_consumer(f"-DCMAKE_PREFIX_PATH={prefix / LIBDIR}/cmake")
            run("cmake", "--build", build)
            self.assertEqual(run(build / "consumer"), GREETING, (tool, kind))
            self.assertNotIn(str(installed(tool, kind)), (build / "build.ninja").read_text())

    def find_package(self, libdir, request="", *options):
        """The version, soname and include directory that find_package gives, or None."""
        folder = new_folder()
        (folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.19)
            project(asks NONE)
            find_package(upshot {request} CONFIG QUIET PATHS {libdir}/cmake NO_DEFAULT_PATH)
            if(upshot_FOUND)
              get_target_property(include upshot::upshot INTERFACE_INCLUDE_DIRECTORIES)
              file(GENERATE OUTPUT found
                   CONTENT "${{upshot_VERSION}} $<TARGET_SONAME_FILE_NAME:upshot::upshot> ${{include}}")
            endif()""")
        run("cmake", "-GNinja", "-S", folder, "-B", folder, *options)
        return (folder / "found").read_text().split() if (folder / "found").exists() else None

    def test_find_package_answers_each_request_alike_from_both(self):
        for tool in TOOLS:
            prefix = installed(tool, "shared")
            [version] = pkg_config(prefix, "--modversion")
            found = [version, "libupshot.so.2", f"{prefix}/include"]
            for request in ["0.1", f"{version} EXACT", f"0.1...{version}", f"{version}...<999"]:
                self.assertEqual(self.find_package(prefix / LIBDIR, request), found, (tool, request))
            for request in ["999", "0.1 EXACT", "0...0.1", f"0.1...<{version}", "998...999", "COMPONENTS x"]:
                self.assertIsNone(self.find_package(prefix / LIBDIR, request), (tool, request))
            self.assertIsNone(self.find_package(prefix / LIBDIR, "", "-DCMAKE_SIZEOF_VOID_P=2"), tool)

    def test_find_package_through_a_link_such_as_lib_to_usr_lib(self):
        prefix, root = installed("meson", "shared"), new_folder()
        (root / "lib").symlink_to(prefix / "lib")
        self.assertEqual(self.find_package(root / LIBDIR)[2], f"{prefix}/include")

    def test_the_macros_give_the_version_of_the_package(self):
        source = new_folder() / "version.cc"
        source.write_text(
            "#include <upshot/upshot.h>\n"
            "UPSHOT_VERSION_MAJOR UPSHOT_VERSION_MINOR UPSHOT_VERSION_PATCH\n"
        )
        for tool in TOOLS:
            prefix = installed(tool, "shared")
            numbers = run("c++", "-std=c++20", "-E", "-P", f"-I{prefix}/include", source).split()[-3:]
            self.assertEqual([".".join(numbers)], pkg_config(prefix, "--modversion"), tool)
        major, minor, patch = map(int, numbers)
        self.assertLess(max(minor, patch), 100)
        source.write_text(
            f"#include <upshot/version.h>\n#if UPSHOT_VERSION != {int(f'{major}{minor:02}{patch:02}')}\n"
            "#error\n#endif\n"
        )
        run("c++", "-E", f"-I{clone()}/include", source)

    def test_both_builds_install_the_same_files(self):
        def files(tool, kind):
            prefix = installed(tool, kind)
            paths = [str(path.relative_to(prefix)) for path in prefix.rglob("*") if not path.is_dir()]
            return {path.replace(str(prefix), "/PREFIX") for path in paths if "Targets-" not in path}

        for kind in ("shared", "static"):
            self.assertEqual(files("cmake", kind), files("meson", kind))
            for module in ("break", "gdb", "record"):
                self.assertIn(f"share/upshot/upshot_{module}.py", files("cmake", kind))
        for tool in TOOLS:
            prefix = installed(tool, "shared")
            self.assertIn("usage: from_abseil", run(prefix / "bin/from_abseil", "--help"))
            script = prefix / f"share/gdb/auto-load{shared_library(tool).resolve()}-gdb.py"
            self.assertIn(f'"{prefix}/share/upshot"', script.read_text())


class Libraries(unittest.TestCase):
    def test_both_builds_make_the_same_shared_library(self):
        def face(library):
            exports = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
            tags = re.findall(r"\((?:SONAME|NEEDED|FLAGS|FLAGS_1)\).*", run("readelf", "-d", library))
            return {*exports, *tags}

        self.assertEqual(face(shared_library("cmake")), face(shared_library("meson")))

    def test_the_shared_library_loads_little(self):
        for tool in TOOLS:
            self.assertNotRegex(run("ldd", shared_library(tool)), "protobuf|grpc|absl", tool)

    def test_the_core_unit_needs_no_other(self):
        unit = new_folder() / "core.o"
        run("c++", "-std=c++20", "-O1", f"-I{clone()}/include", f"-I{clone()}/lib", "-c",
            clone() / "lib" / "units" / "core.cc", "-o", unit)
        self.assertNotIn("upshot", run("nm", "--undefined-only", unit))

    def test_the_abseil_adapter_works_with_or_without_abseil_in_the_library(self):
        abseil = shlex.split(run("pkg-config", "--cflags", "--libs", "absl_statusor"))
        program = compiled(CONSUMER / "with_abseil.cc", *flags_for_bare(), *abseil)
        expected = "1 NotFoundError: opening 0.50: No such file or directory\n"
        self.assertEqual(run(program), expected)
        self.assertEqual(run("env", f"LD_PRELOAD={shared_library('meson')}", program), expected)

    def test_a_plugin_with_the_static_library_and_large_thread_local_data_loads_and_unloads(self):
        host = compiled(PROGRAMS / "unloading_host.cc", "-pthread", "-ldl", "-Wl,--no-as-needed")
        code = compiled(PROGRAMS / "unloading_plugin.cc", "-c", "-fPIC", "-std=c++20", f"-I{clone()}/include")
        for tool in TOOLS:
            plugin = compiled(code, "-shared", *flags_for(installed(tool, "static")))
            self.assertNotIn("libupshot", run("readelf", "-d", plugin))
            lines = run(host, plugin).splitlines()
            self.assertEqual((lines.count("key 7"), lines[-1]), (2, "unloaded"), tool)

    @unittest.skipUnless(platform.machine() == "x86_64", "it reads x86-64 instructions")
    def test_link_time_optimisation_inlines_no_thread_local_access_into_a_user(self):
        build = new_folder()
        options = ["-Db_lto=true", "--default-library=static", "--optimization=2", *MESON_UNITY]
        options += ["-Dtests=false", "-Dabseil=disabled", "-Dlibbacktrace=disabled"]
        run("env", "CXX=g++", "meson", "setup", build, clone(), *options)
        run("ninja", "-C", build)
        program = build / "fiber"
        flags = ["-std=c++20", "-O2", "-flto", "-fno-stack-protector", f"-I{clone()}/include", "-pthread"]
        run("g++", PROGRAMS / "fiber.cc", "-o", program, *flags, build / "lib/libupshot.a", "-ldl")
        self.assertEqual(run(program), "step 1: busy\n")
        functions = run("objdump", "--disassemble", "--demangle", program).split("\n\n")
        user = "".join(code for code in functions if re.match(r"\w+ <on_a_fiber\b", code))
        # The library was inlined as far as it lets itself be.
        self.assertIn("upshot::internal::v2::release(", user)
        self.assertNotIn("upshot::internal::v2::retain(", user)
        self.assertEqual(re.findall(r".*(?:%fs:|__tls_get_addr).*", user), [])

    def test_the_library_works_without_exceptions_or_rtti(self):
        program = compiled(PROGRAMS / "hostile.cc", "-fno-exceptions", "-fno-rtti", *flags_for_bare())
        self.assertTrue(run(program).startswith("opening: no display 0"))


class InParallel(unittest.TestSuite):
    def run(self, result):
        # There are more threads than cores, since some only wait for a build that another has begun.
        with ThreadPoolExecutor(2 * os.cpu_count()) as pool:
            list(pool.map(lambda test: test(result), self))
        return result


def load_tests(loader, classes, pattern):
    return InParallel(test for tests in classes for test in tests)


if __name__ == "__main__":
    outcome.main()
