"""A wheel, an sdist and a Git URL each install, and work with no MPI, PETSc, OpenCL or CUDA.

The builds see no pkg-config, CMake, mpicc or nvcc, and so find none of those libraries.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
VERSION = re.search(r"^  version: '(.*)'", (ROOT / "meson.build").read_text(), re.MULTILINE)[1]
HIDDEN = re.compile(r"pkg-?conf|cmake|^mpi|nvcc|meson|patchelf")

USER = """
import importlib.metadata, pathlib, sys
import mirrored

a = mirrored.asarray([1.0, 2.0], context=mirrored.Context("debug"))
assert (2 * a + a).sum() == 9
assert mirrored.__version__ == importlib.metadata.version("mirrored") == sys.argv[1]
loaded = pathlib.Path("/proc/self/maps").read_text()
assert mirrored.get_library().startswith(sys.prefix) and mirrored.get_library() in loaded
assert not any(name in loaded for name in ("libmpi", "libpetsc", "libOpenCL", "libcuda"))
print(mirrored.get_include(), mirrored.get_library(), sep="\\n")
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        pytest.fail(f"{command} ended with:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("install")


@pytest.fixture(scope="module")
def bare(folder):
    """The environment of a machine without those tools. Its builds share their objects."""
    (folder / "bin").mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not HIDDEN.search(tool.name):
            (folder / "bin" / tool.name).symlink_to(tool)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return kept | {
        "PATH": str(folder / "bin"),
        "CC": "ccache cc",
        "CCACHE_DIR": f"{folder}/objects",
    }


@pytest.fixture(scope="module")
def repository(folder, bare):
    """The working tree, with what is not committed yet, as a repository of its own."""
    copy = folder / "source"
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in run("git", "-c", f"safe.directory={ROOT}", *listing, cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *step, cwd=copy, env=bare)
    return copy


def pip(python, *arguments, bare):
    options = ["--disable-pip-version-check", "--python", python]
    run(sys.executable, "-m", "pip", *options, *arguments, env=bare)


@pytest.fixture(scope="module")
def install(folder, bare):
    """Installs into one empty environment, in place of the last; and uses the package."""
    python = folder / "user/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", folder / "user")

    def install_and_use(source):
        pip(python, "uninstall", "--yes", "mirrored", bare=bare)
        quick = "--config-settings=setup-args=-Doptimization=0"
        pip(python, "install", "--no-compile", quick, source, bare=bare)
        return run(python, "-c", USER, VERSION, cwd=folder / "user", env=bare).splitlines()

    return install_and_use


@pytest.fixture(scope="module")
def distributions(folder, repository, bare):
    """The sdist and the wheel."""
    tools = bare | {"PATH": f"{Path(sys.executable).parent}:{bare['PATH']}"}
    options = ["--no-isolation", "--skip-dependency-check", "-Csetup-args=-Doptimization=0"]
    run(sys.executable, "-m", "build", *options, "--outdir", folder, repository, env=tools)
    (wheel,) = folder.glob(f"mirrored-{VERSION}-*.whl")
    return folder / f"mirrored-{VERSION}.tar.gz", wheel


def test_a_wheel_installs_and_serves_c_too(install, distributions, folder, bare):
    include, library = install(distributions[1])
    program = "#include <mirrored/mirrored.h>\nint main(void) { return !*mirrored_version(); }"
    link = ["-xnone", library, f"-Wl,-rpath,{Path(library).parent}"]
    run("cc", f"-I{include}", "-xc", "-", *link, "-o", folder / "c", input=program, env=bare)
    run(folder / "c")


def test_an_sdist_installs(install, distributions):
    with tarfile.open(distributions[0]) as archive:
        assert not [name for name in archive.getnames() if name.endswith((".so", ".o", ".pyc"))]
    install(distributions[0])


def test_a_git_url_installs(install, repository):
    install(f"git+{repository.as_uri()}")


def test_the_wheel_has_only_the_package(distributions):
    with zipfile.ZipFile(distributions[1]) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names} == {"mirrored", f"mirrored-{VERSION}.dist-info"}
    assert "mirrored/py.typed" in names and not [name for name in names if "test" in name]
    assert [name for name in names if "/lib" in name] == ["mirrored/libmirrored.so.0"]
