"""Builds the last commit from its release archive, and uses it from outside. `./dev package` runs this."""

import platform
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "test" / "programs"
# Unoptimised, since what is tested is how the parts fit, and warnings are checked elsewhere.
QUICK = ["--buildtype=plain"]
UNITY = ["--unity=on", "-Dunity_size=1000"]


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{done.args}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = scratch = Path(folder.name)
        run("git", "clone", ROOT, scratch / "clone")
        run("meson", "setup", scratch / "dist", scratch / "clone", "-Dtests=false")
        run("meson", "dist", "-C", scratch / "dist", "--no-tests")
        [archive] = (scratch / "dist" / "meson-dist").glob("*.tar.xz")
        shutil.unpack_archive(archive, scratch)
        source = scratch / archive.name.removesuffix(".tar.xz")
        # One build serves both kinds.
        build = scratch / "build"
        run("meson", "setup", build, source, *QUICK, "-Dtests=false", "--libdir=lib/arch")
        for kind in ("shared", "static"):
            run("meson", "configure", build, f"--default-library={kind}", f"--prefix={scratch / kind}")
            run("meson", "install", "-C", build)

    def consumer(self, name):
        return shutil.copytree(ROOT / "test" / "consumer", self.scratch / name)

    def works(self, program):
        self.assertEqual(run(program), "NotFoundError: no tensor 007 in main\n")

    def test_pkg_config(self):
        for kind in ("shared", "static"):
            folder, libdir = self.consumer("pkg-config-" + kind), self.scratch / kind / "lib" / "arch"
            flags = run(
                "env", f"PKG_CONFIG_PATH={libdir}/pkgconfig", "pkg-config", "--cflags", "--libs", "upshot"
            )
            run(
                "c++",
                "-std=c++20",
                folder / "main.cc",
                "-o",
                folder / "consumer",
                *shlex.split(flags),
                f"-Wl,-rpath,{libdir}",
            )
            self.works(folder / "consumer")
            self.assertEqual("libupshot" in run("readelf", "-d", folder / "consumer"), kind == "shared")

    def test_cmake_from_a_moved_prefix(self):
        for kind in ("shared", "static"):
            folder = self.consumer("cmake-" + kind)
            prefix = shutil.copytree(self.scratch / kind, folder / "moved", symlinks=True)
            run(
                "cmake",
                "-GNinja",
                "-S",
                folder,
                "-B",
                folder / "build",
                f"-DCMAKE_PREFIX_PATH={prefix}/lib/arch/cmake",
            )
            run("cmake", "--build", folder / "build")
            self.works(folder / "build" / "consumer")
            self.assertNotIn(str(self.scratch / kind), (folder / "build" / "build.ninja").read_text())

    def test_meson_from_a_git_wrap(self):
        folder = self.consumer("meson")
        (folder / "subprojects").mkdir()
        wrap = f"[wrap-git]\nurl = {self.scratch}/clone\nrevision = HEAD\n"
        wrap += "[provide]\ndependency_names = upshot\n"
        (folder / "subprojects" / "upshot.wrap").write_text(wrap)
        run("meson", "setup", folder / "build", folder, *QUICK, "--force-fallback-for=upshot")
        for kind in ("shared", "static"):
            run("meson", "configure", folder / "build", f"--default-library={kind}")
            run("ninja", "-C", folder / "build")
            self.works(folder / "build" / "consumer")
        self.assertNotRegex((folder / "build" / "build.ninja").read_text(), r"core_test|examples/|[Cc]atch2")

    def test_the_shared_library_needs_neither_protobuf_nor_grpc(self):
        library = self.scratch / "shared" / "lib" / "arch" / "libupshot.so"
        self.assertNotRegex(run("readelf", "-d", library), "protobuf|grpc")

    def static_flags(self):
        path = f"PKG_CONFIG_PATH={self.scratch}/static/lib/arch/pkgconfig"
        return ["-std=c++20", *shlex.split(run("env", path, "pkg-config", "--cflags", "--libs", "upshot"))]

    def test_a_plugin_with_the_static_library_and_large_thread_local_data_loads_and_unloads(self):
        host, plugin = self.scratch / "host", self.scratch / "plugin.so"
        run("c++", PROGRAMS / "unloading_host.cc", "-o", host, "-pthread", "-ldl", "-Wl,--no-as-needed")
        run("c++", PROGRAMS / "unloading_plugin.cc", "-o", plugin, "-shared", "-fPIC", *self.static_flags())
        self.assertNotIn("libupshot", run("readelf", "-d", plugin))
        lines = run(host, plugin).splitlines()
        self.assertEqual((lines.count("key 7"), lines[-1]), (2, "unloaded"))

    @unittest.skipUnless(platform.machine() == "x86_64", "it reads x86-64 instructions")
    def test_link_time_optimisation_inlines_no_thread_local_access_into_a_user(self):
        build = self.scratch / "lto"
        options = ["-Dtests=false", "-Db_lto=true", "--default-library=static", "--optimization=2", *UNITY]
        run("env", "CXX=g++", "meson", "setup", build, self.scratch / "clone", *options)
        run("ninja", "-C", build)
        program = build / "fiber"
        flags = ["-O2", "-flto", "-fno-stack-protector", f"-L{build}/lib", *self.static_flags()]
        run("g++", PROGRAMS / "fiber.cc", "-o", program, *flags)
        self.assertEqual(run(program), "step 1: busy\n")
        functions = run("objdump", "--disassemble", "--demangle", program).split("\n\n")
        user = "".join(code for code in functions if re.match(r"\w+ <on_a_fiber\b", code))
        # The library was inlined as far as it lets itself be.
        self.assertIn("upshot::internal::v1::release(", user)
        self.assertNotIn("upshot::internal::v1::retain(", user)
        self.assertEqual(re.findall(r".*(?:%fs:|__tls_get_addr).*", user), [])

    def test_the_library_builds_as_one_file_without_exceptions_or_rtti(self):
        build = self.scratch / "bare"
        run(
            "meson",
            "setup",
            build,
            self.scratch / "clone",
            *QUICK,
            *UNITY,
            "-Dtests=false",
            "-Dcpp_eh=none",
            "-Dcpp_rtti=false",
            "--werror",
        )
        run("ninja", "-C", build)
        program = [
            PROGRAMS / "hostile.cc",
            "-o",
            build / "hostile",
            "-fno-exceptions",
            "-fno-rtti",
        ]
        run(
            "c++",
            "-std=c++20",
            f"-I{ROOT}/include",
            *program,
            f"-L{build}/lib",
            "-lupshot",
            f"-Wl,-rpath,{build}/lib",
        )
        self.assertTrue(run(build / "hostile").startswith("opening: no display 0"))


if __name__ == "__main__":
    unittest.main()
