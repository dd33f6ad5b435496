"""count_tests.py TESTLOG.json: prints "N passed, N failed" for a run of `meson test`.

Check and unittest programs count as the cases that they report, any other test as one. A test
that was skipped counts as failed, and so does a run with no tests.
"""

import json
import re
import sys
from pathlib import Path

CHECK_TOTALS = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)$", re.MULTILINE)
UNITTEST_TOTALS = re.compile(r"^Ran (\d+) tests? in .*\n\n(?:OK|FAILED)(.*)$", re.MULTILINE)


def count(test):
    """Returns the numbers of passed and of failed cases in one entry of the log."""
    output = "\n".join(test.get(stream) or "" for stream in ("stdout", "stderr"))
    cases = failed = 0
    for checks, failures, errors in CHECK_TOTALS.findall(output):
        cases += int(checks)
        failed += int(failures) + int(errors)
    for ran, details in UNITTEST_TOTALS.findall(output):
        cases += int(ran)
        failed += sum(int(number) for number in re.findall(r"=(\d+)", details))
    if test["result"] == "EXPECTEDFAIL":
        return 1, 0
    if test["result"] != "OK":
        return max(cases - failed, 0), max(failed, 1)
    return max(max(cases, 1) - failed, 0), failed


def main():
    log = Path(sys.argv[1])
    lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
    counts = [count(json.loads(line)) for line in lines] or [(0, 1)]
    passed, failed = (sum(column) for column in zip(*counts))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
