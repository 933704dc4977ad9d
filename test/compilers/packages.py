"""The builds of the last commit that package_test.py shares between its checks. Each is made on first use."""

import functools
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONSUMER = ROOT / "test" / "compilers" / "consumer"
_FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(_FOLDER.name)
LIBDIR = "lib/arch"
# Unoptimised and as one file, since what is tested is how the parts fit.
MESON_UNITY = ["--unity=on", "-Dunity_size=1000"]
MESON_QUICK = ["--buildtype=plain", *MESON_UNITY]
CMAKE_QUICK = ["-GNinja", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{done.args}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def once(make: Callable[..., Path]) -> Callable[..., Path]:
    """Like functools.cache, but a thread waits for a result that another is already making."""
    cached = functools.cache(make)
    locks: dict[tuple[str, ...], threading.Lock] = {}

    def wait_or_make(*arguments: str) -> Path:
        with locks.setdefault(arguments, threading.Lock()):
            return cached(*arguments)

    return wait_or_make


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH))


@once
def clone() -> Path:
    run("git", "clone", ROOT, SCRATCH / "clone")
    return SCRATCH / "clone"


@once
def release() -> Path:
    """The release archive, unpacked."""
    build = new_folder()
    run("meson", "setup", build, clone(), "-Dtests=false", "-Dabseil=disabled", "-Dlibbacktrace=disabled")
    run("meson", "dist", "-C", build, "--no-tests")
    [archive] = (build / "meson-dist").glob("*.tar.xz")
    shutil.unpack_archive(archive, SCRATCH)
    return SCRATCH / archive.name.removesuffix(".tar.xz")


def meson_options(kind: str) -> list[str]:
    prefix = SCRATCH / f"meson-{kind}"
    return [*MESON_QUICK, f"--libdir={LIBDIR}", f"--default-library={kind}", f"--prefix={prefix}"]


@once
def wrapped() -> Path:
    """The build of a Meson project that has a static Upshot from a git wrap."""
    folder = new_folder() / "consumer"
    shutil.copytree(CONSUMER, folder)
    (folder / "subprojects").mkdir()
    wrap = f"[wrap-git]\nurl = file://{clone()}\nrevision = HEAD\n[provide]\ndependency_names = upshot\n"
    (folder / "subprojects" / "upshot.wrap").write_text(wrap)
    options = [*meson_options("static"), "--force-fallback-for=upshot", "-Dupshot:abseil=enabled"]
    run("meson", "setup", folder / "build", folder, *options)
    run("ninja", "-C", folder / "build")
    return folder / "build"


@once
def installed(tool: str, kind: str) -> Path:
    """The prefix where "meson" or "cmake" has installed a "shared" library, or a "static" one with Abseil."""
    build, prefix = new_folder(), SCRATCH / f"{tool}-{kind}"
    if (tool, kind) == ("meson", "static"):
        run("meson", "install", "-C", wrapped())  # A subproject is installed too, which saves a build.
    elif tool == "meson":
        run("meson", "setup", build, release(), *meson_options(kind), "-Dtests=false")
        run("meson", "install", "-C", build)
    else:
        options = [f"-DCMAKE_INSTALL_LIBDIR={LIBDIR}", f"-DBUILD_SHARED_LIBS={kind == 'shared'}"]
        options += [f"-DUPSHOT_ABSEIL={kind == 'static'}"]
        run("cmake", "-S", release(), "-B", build, *CMAKE_QUICK, "-DCMAKE_BUILD_TYPE=None", *options)
        run("cmake", "--build", build)
        run("cmake", "--install", build, "--prefix", prefix)
    return prefix


@once
def bare() -> Path:
    """The folder of a shared library that has no Abseil, exceptions or RTTI."""
    build = new_folder()
    options = ["-Dtests=false", "-Dabseil=disabled", "-Dcpp_eh=none", "-Dcpp_rtti=false", "--werror"]
    run("meson", "setup", build, clone(), *MESON_QUICK, *options)
    run("ninja", "-C", build)
    return build / "lib"
