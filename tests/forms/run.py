"""run.py TEST...: runs unittest's modules, classes or cases on $TEST_DEVICE, and on every rank."""

import io
import os
import sys
import unittest

from support import RANK, RANKS


def main():
    # One rank's totals count. A rank that fails must stop at once, or the others would wait for it.
    report = io.StringIO() if RANK else sys.stderr
    runner = unittest.TextTestRunner(report, verbosity=2, failfast=RANKS > 1)
    result = runner.run(unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:]))
    if not result.wasSuccessful() or result.skipped or not result.testsRun:
        if RANK:
            print(f"rank {RANK}:", report.getvalue(), file=sys.stderr, flush=True)
        os._exit(1)


if __name__ == "__main__":
    main()
