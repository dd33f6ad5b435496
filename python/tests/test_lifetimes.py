"""Destruction, exit, threads and forks."""

import gc
import itertools
import os
import select
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mirrored
from mirrored._native import check, create, lib, own


def run_python(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_objects_go_in_any_order(order):
    objects = [mirrored.Context("debug")]
    objects.append(mirrored.asarray([1.0, 2.0], context=objects[0]))
    objects.append(objects[1][1:])
    for index in order:
        assert all(x[-1] == 2 for x in objects[1:] if x is not None)
        objects[index] = None


def test_a_finaliser_in_a_cycle_still_has_its_handles():
    events = []

    class User:
        def __del__(self):
            events.append("used")

    context = mirrored.Context("host")
    handle = own(context._handle, lambda _: events.append("destroyed"))
    user = User()
    user.handle, user.cycle = handle, user
    del user, handle
    gc.collect()
    assert events == ["used", "destroyed"]


AT_EXIT = """
import ctypes, os, sys
import mirrored

if sys.argv[1] == "cuda" and "TEST_CUDA_DOUBLE" in os.environ:
    ctypes.CDLL(os.environ["TEST_CUDA_DOUBLE"])

class Last:
    def __del__(self, write=os.write):
        write(1, b"%d %d" % (self.view[0], self.array._load()[0]))

a = mirrored.asarray([1.0, 2.0], context=mirrored.Context(sys.argv[1]))
b = a + a
last = Last()
with a.read() as last.view:
    last.array, last.cycle = b, last
b += b
"""


def test_exit_with_work_queued_and_a_view_open(device):
    assert run_python(AT_EXIT, device) == "1 4"


FORK = """
import os, warnings
import mirrored

warnings.simplefilter("ignore", DeprecationWarning)
a = mirrored.asarray([1.0] * 100_000, context=mirrored.Context("host"))
a += a
if os.fork() == 0:
    a += a
    os._exit(int(a[-1]))
print(os.waitstatus_to_exitcode(os.wait()[1]), a[-1])
"""


def test_a_forked_child_has_its_own_host_arrays():
    assert run_python(FORK) == "4 2.0\n"


def test_a_long_call_lets_other_threads_run():
    """The kernel waits for a byte, which this thread can send only if it has the GIL."""
    context = mirrored.Context("host")
    (started, announce), (wait, resume) = os.pipe(), os.pipe()
    source = f"""
        extern long write(int, const void *, unsigned long);
        extern int poll(void *, unsigned long, int);
        struct {{ int file; short events, found; }} watch = {{{wait}, {select.POLLIN}, 0}};
        if (write({announce}, "", 1) == 1) x = poll(&watch, 1, 60000);"""
    make, destroy = lib.mirrored_expression_create, lib.mirrored_expression_destroy
    kernel = create("MirroredExpression", make, destroy, context._handle, b"wait", source.encode())
    answered = mirrored.zeros(1, np.int32, context=context)
    check(lib.mirrored_expression_set_array(kernel, b"x", answered._handle, lib.MIRRORED_WRITE))

    def answer():
        if os.read(started, 1):
            os.write(resume, b"!")

    thread = threading.Thread(target=answer)
    thread.start()
    try:
        check(lib.mirrored_expression_run(kernel))
    finally:
        os.close(announce)
        thread.join()
        for file in (started, wait, resume):
            os.close(file)
    assert answered[0] == 1


def test_threads_share_one_array(context):
    total, ones = mirrored.zeros(64), mirrored.asarray(np.ones(64))

    def work(factor):
        for _ in range(20):
            np.add(total, factor * ones, out=total)
            with ones[factor:].read() as x:
                assert x.sum() == 64 - factor

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, 2, 3, 4]))
    assert np.array_equal(total, np.full(64, 200))
