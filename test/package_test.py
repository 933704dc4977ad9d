"""Builds the last commit from its release archive, and uses it from outside. `./dev package` runs this."""

import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Unoptimised, since what is tested is how the parts fit, and warnings are checked elsewhere.
QUICK = ["--buildtype=plain"]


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

    def test_the_shared_library_is_versioned_and_exports_only_its_interface(self):
        library = self.scratch / "shared" / "lib" / "arch" / "libupshot.so"
        self.assertIn("[libupshot.so.0]", run("readelf", "-d", library))
        self.assertNotRegex(run("readelf", "-d", library), "protobuf|grpc")
        headers = "".join(path.read_text() for path in (self.scratch / "shared" / "include").rglob("*.h"))
        symbols = [line.split(" ", 2)[2] for line in run("nm", "-DC", "--defined-only", library).splitlines()]
        self.assertIn("upshot::internal::release(unsigned long)", symbols)
        for symbol in symbols:
            found = re.match(r"(?:[\w -]+ (?:for|to) )?(?:upshot::(?:\w+::)*~?|(?=upshot_))(\w+)", symbol)
            self.assertTrue(found and re.search(rf"\b{found[1]}\b", headers), symbol)

    def test_the_library_builds_without_exceptions_or_rtti(self):
        build = self.scratch / "bare"
        run(
            "meson",
            "setup",
            build,
            self.scratch / "clone",
            *QUICK,
            "-Dtests=false",
            "-Dcpp_eh=none",
            "-Dcpp_rtti=false",
            "--werror",
        )
        run("ninja", "-C", build)
        program = [
            ROOT / "test" / "programs" / "hostile.cc",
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
