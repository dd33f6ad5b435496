"""The runner of the manual's code passes a true page, and fails on each kind of drift."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUNNER = Path(__file__).resolve().parents[2] / "scripts/check_page.py"

PAGE = """\
<!-- file: sum.sh -->
```sh
a=20
```
<!-- file: sum.sh -->
```sh
echo "sum $((a + 22)), in process $$"; echo more; echo done
```
```console
$ sh \\
  sum.sh
sum 42, in process ...
...
done
$ test -f examples/first.c
```
1. In a list:
   ```python
   x = 6
   ```
```python
import os
os.write(1, b"%d\\n" % (x * 7))
```
```text
42
```
<!-- from: examples/first.c -->
```c
int main(int argc, char **argv) {
...
mirrored_context_destroy(context);
```
<!-- not run: it would fail -->
```console
$ false
```
"""

# Each edit of that page, and what the runner must then say.
DRIFTS = [
    ("a=20", "a=21", ":9: the page shows"),
    ("...\ndone", "done", ":9: the page shows"),
    ("test -f", "ls", "(nothing)"),
    ("test -f", "test -d", "ended with status 1"),
    ("test -f", "false | test -f", "ended with status 1"),
    ("$ sh", "sh", 'must start with "$ "'),
    ("x = 6", "x = 7", ":21: the page shows"),
    ("x = 6", "print(x := 6)", "(nothing)"),
    ("x = 6", "y = 6", 'page.md", line 23'),
    ("x = 6", "raise SystemExit(0)", "SystemExit"),
    ("destroy(context)", "free(context)", "not in examples/first.c"),
    ("from: examples/first.c", "from: examples/none.c", "no file examples/none.c"),
    ("<!-- from: examples/first.c -->\n", "", ":28: this block is neither run nor marked"),
    ("not run: it would fail", "not run", "`false` ended with status 1"),
    ("sum.sh -->\n```sh\na", "other.sh -->\n```sh\na", "nothing below uses other.sh"),
    ("file: sum.sh", "file: examples/sum.sh", "not a plain file name"),
    ("false\n```\n", "false\n", "never ends"),
    (PAGE, "Only prose.\n", "nothing to run"),
]


def check(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text(text)
        command = [sys.executable, "-S", RUNNER, *options, page]
        return subprocess.run(command, capture_output=True, text=True)


class CheckPage(unittest.TestCase):
    def test_a_true_page_passes(self):
        result = check(PAGE)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn("3 of its blocks ran", result.stdout)

    def test_each_drift_fails_and_is_named(self):
        for old, new, message in DRIFTS:
            with self.subTest(old=old, new=new):
                result = check(PAGE.replace(old, new))
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)

    def test_only_runs_one_kind_of_block(self):
        bad_python = PAGE.replace("x = 6", "x = 7")
        self.assertEqual(check(bad_python, "--only", "console").returncode, 0)
        self.assertEqual(check(bad_python, "--only", "python").returncode, 1)


if __name__ == "__main__":
    unittest.main()
