"""python_runs.py DIRECTORY [WORD...]: the runs of scripts/test-python, one on each core."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from check_page import MPI_SETTINGS, ROOT

TESTS = ROOT / "python/tests"
LIMIT_SECONDS = 600

# These run on the oldest NumPy too.
OLD_NUMPY = ["access", "arithmetic", "array", "lifetimes", "reductions"]
OLD_NUMPY += ["dats", "dlpack", "loops", "mat", "opencl", "pairwise"]

# The pages that need Debian's environment; and one whose code tests/forms runs.
DEBIAN_PAGES = ["python-ecosystem.md"]
OTHER_PAGES = ["generators.md"]

PYTEST_TOTALS = re.compile(r"^(\d+ \w+(?:, \d+ \w+)*) in [\d.]+s", re.MULTILINE)
UNITTEST_TOTAL = re.compile(r"^Ran (\d+) tests? in ", re.MULTILINE)


@dataclass
class Run:
    name: str
    environment: str
    arguments: list[str | Path]
    ranks: int = 0
    variables: dict[str, str] = field(default_factory=dict)


def pytest(environment: str, *files: Path, ranks: int = 0, devices: str = "") -> Run:
    # A rank that fails must stop them all, or the others would wait for it.
    module = ["-m", "mpi4py", "-m", "pytest", "-x"] if ranks else ["-m", "pytest"]
    name = files[0].relative_to(TESTS).with_suffix("") if len(files) == 1 else "old NumPy"
    return Run(
        f"{name} on {ranks}" if ranks else str(name),
        environment,
        [*module, "-q", "--tb=short", "--color=no", "-p", "no:cacheprovider", *files],
        ranks,
        {"TEST_DEVICES": devices, "POCL_WORK_GROUP_SPECIALIZATION": "0"},
    )


def forms(device: str, modules: list[str], ranks: int = 0) -> Run:
    name = f"forms {device} on {ranks}" if ranks else f"forms {device}"
    variables = {"TEST_DEVICE": device}
    variables["LD_LIBRARY_PATH"] = str(Path(os.environ["TEST_CUDA_DOUBLE"]).parent)
    return Run(name, "new", [ROOT / "tests/forms/run.py", *modules], ranks, variables)


def pages() -> Iterator[Run]:
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        has_python = re.search(r"^```python$", page.read_text(encoding="utf-8"), re.MULTILINE)
        if has_python and page.name not in OTHER_PAGES:
            only = ["--only", "python"] if page.name == "README.md" else []
            environment = "debian" if page.name in DEBIAN_PAGES else "new"
            yield Run(page.name, environment, [ROOT / "scripts/check_page.py", *only, page])


def runs() -> Iterator[Run]:
    """The slowest come first, and those that compile the same kernels come apart."""
    parallel = ["test_ffcx", "test_loopy"]
    serial = [*parallel, "test_guide", "test_reassembly"]
    yield forms("opencl", [*serial, "test_hexahedra"])
    yield pytest("new", TESTS / "packaging/test_install.py")
    yield forms("host", [*serial, "test_hexahedra"])
    yield forms("opencl,zero_copy=off,strategy=atomics", serial)
    yield forms("cuda", serial)
    yield pytest("torch", TESTS / "with_torch")
    for file in sorted(TESTS.glob("test_*.py")):
        yield pytest("new", file)
    for file in sorted(TESTS.glob("parallel/test_*.py")):
        yield pytest("debian", file, ranks=0 if file.stem == "test_processes" else 3)
    yield from pages()
    yield forms("debug", serial)
    yield forms("debug", parallel, ranks=3)
    old = pytest("debian", *(TESTS / f"test_{name}.py" for name in OLD_NUMPY), devices="debug")
    old.arguments += ["-k", "not loopy"]  # Debian's environment has none
    yield old
    on_cuda = pytest("debian", TESTS / "test_cuda_interface.py")
    yield replace(on_cuda, name="old NumPy on cuda")


def count(output: str, succeeded: bool) -> tuple[int, int]:
    """Passed and failed. One rank's totals count, and a skipped test has failed."""
    passed, failed = int(succeeded), 0
    if totals := PYTEST_TOTALS.search(output):
        numbers = {word: int(n) for n, word in map(str.split, totals[1].split(", "))}
        passed = numbers.pop("passed", 0)
        failed = sum(n for word, n in numbers.items() if not word.startswith(("warn", "deselect")))
    elif succeeded and (total := UNITTEST_TOTAL.search(output)):
        passed = int(total[1])
    return passed, max(failed, not succeeded)


def execute(run: Run, directory: Path, scratch: str) -> tuple[int, int]:
    command = ["timeout", "--verbose", "--kill-after=10", str(LIMIT_SECONDS)]
    command += ["mpiexec", "-n", str(run.ranks)] if run.ranks else []
    variables = {
        **MPI_SETTINGS,
        "FORMS_FOLDER": scratch,  # generated sources last for one run of the script
        "OPENBLAS_NUM_THREADS": "1",
        **os.environ,
        **run.variables,
    }
    del variables["PYTHONPATH"]
    began = time.monotonic()
    done = subprocess.run(
        [*command, directory / run.environment / "bin/python", *run.arguments],
        cwd=ROOT,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = done.stdout.decode(errors="replace")
    passed, failed = count(output, done.returncode == 0)
    verdict = "FAILED" if failed else "ok"
    line = f"{run.name:<46}{verdict:>6}{passed:>6}{time.monotonic() - began:>7.1f} s\n"
    print(output + line if failed else line, end="", flush=True)
    return passed, failed


def main() -> int:
    directory, words = Path(sys.argv[1]), sys.argv[2:]
    chosen = [run for run in runs() if not words or any(word in run.name for word in words)]
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(cores) as pool:
        counts = list(pool.map(lambda run: execute(run, directory, scratch), chosen)) or [(0, 1)]
    passed, failed = (sum(column) for column in zip(*counts))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
