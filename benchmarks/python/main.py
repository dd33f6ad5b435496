"""The time that Python adds to a run of a tiny loop. Prints rows for scripts/bench.

Both sides run the very same loop object, in turns. The C side is a function that is compiled here.
It is on `host`, where a run is shortest and least noisy; Python's part is the same on any device.
"""

import ctypes
import json
import os
import shlex
import subprocess
import tempfile
import time
from itertools import repeat

import numpy as np

import mirrored as mr
from mirrored._native import ffi, lib

ALLOWED = 2e-6  # seconds that Python may add to a run of a prepared loop
IS_SMALL = bool(os.environ.get("MIRRORED_BENCH_SMALL"))
RUNS, ROUNDS = (100, 3) if IS_SMALL else (10_000, 15)
KERNEL = "void axpy(double *y, const double *x, const double *a) { *y += *a * *x; }"
DRIVER = """
int run_many(int (*run)(void *), void *loop, int runs) {
  int status = 0;
  for (int i = 0; i < runs && !status; i++) status = run(loop);
  return status;
}"""


def compile_driver():
    with tempfile.TemporaryDirectory() as folder:
        command = [*shlex.split(os.environ.get("CC", "cc")), "-O2", "-shared", "-fPIC", "-xc", "-"]
        subprocess.run([*command, "-o", f"{folder}/driver.so"], input=DRIVER, text=True, check=True)
        return ctypes.CDLL(f"{folder}/driver.so").run_many


def address(pointer):
    return ctypes.c_void_p(int(ffi.cast("uintptr_t", pointer)))


def seconds_each(side):
    start = time.perf_counter()
    side()
    return (time.perf_counter() - start) / RUNS


def measure():
    """The seconds of a run in each round: from C, from a Parloop and from parloop."""
    mr.set_default_context(mr.Context("host"))
    nodes, kernel = mr.Set(16), mr.Kernel(KERNEL, "axpy")
    y, x, a = mr.Dat(nodes), mr.Dat(nodes, np.arange(16.0)), mr.Global(1, 2.0)
    loop = mr.Parloop(kernel, nodes, y(mr.RW), x(mr.READ), a(mr.READ))
    run_many, run = compile_driver(), address(ffi.addressof(lib, "mirrored_parloop_run"))

    def from_c():
        if run_many(run, address(loop._handle), RUNS):
            raise SystemExit("the loop failed when it was run from C")

    def prepared():
        for _ in repeat(None, RUNS):
            loop()

    def unprepared():
        for _ in repeat(None, RUNS):
            mr.parloop(kernel, nodes, y(mr.RW), x(mr.READ), a(mr.READ))

    sides = from_c, prepared, unprepared
    _warm_up, *rounds = ([seconds_each(side) for side in sides] for _ in range(1 + ROUNDS))
    if not (y.data_ro == 2 * np.arange(16) * RUNS * (1 + ROUNDS) * len(sides)).all():
        raise SystemExit("the loop's result is wrong")
    return zip(*rounds)


def main():
    works = "a prepared loop from Python", "parloop() from Python, with its arguments"
    wanted = [work for work in works if os.environ.get("MIRRORED_BENCH_WORK", "") in work]
    if not wanted or not "host".startswith(os.environ.get("MIRRORED_BENCH_DEVICE", "")):
        return
    c, *from_python = measure()
    peers = [
        {"peer_name": "allowed", "peer": [ALLOWED] * len(c), "target": 1},
        {"peer_name": "a prepared run from C", "peer": c},
    ]
    for work, ours, peer in zip(works, from_python, peers):
        added = [mine - theirs for mine, theirs in zip(ours, c)]
        row = {"record": "row", "work": work, "device": "host", "kind": "time", "ours": added}
        row |= {**peer, "detail": "the time added", "small": IS_SMALL}
        if work in wanted:
            print(json.dumps(row))


if __name__ == "__main__":
    main()
