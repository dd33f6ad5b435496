"""The generator of the API reference, on small headers. `scripts/lint reference` runs this."""

import tempfile
import unittest
from pathlib import Path

from reference import markdown
from reference.__main__ import run

STATUS = """/* Statuses. */

/* What a call returns. */
typedef enum {
  MIRRORED_OK = 0,
  MIRRORED_ERROR_ARGUMENT, /* with a } and a ; in its comment */
  MIRRORED_ERROR_BUSY,
} MirroredStatus;
"""
MAKE = "MIRRORED_API MirroredStatus mirrored_make(int *from, int **thing);\n"
SIZE = "MIRRORED_API size_t mirrored_size(const int *thing);\n"
FACTS = "[makes thing, keeps from | BUSY ARGUMENT | from to host | collective]"


class Reference(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name)
        self.headers = self.root / "include/mirrored"
        self.page = self.root / "docs/reference/thing.md"
        self.headers.mkdir(parents=True)
        (self.headers / "status.h").write_text(STATUS)

    def faults(self, body: str, writes: bool = True) -> list[str]:
        (self.headers / "thing.h").write_text("/* Things. */\n\n" + body)
        return run(self.root, writes)

    def test_the_four_facts_are_spelt_out(self) -> None:
        self.assertEqual(self.faults(f"/* Makes a[i].\n * {FACTS} */\n{MAKE}"), [])
        self.assertIn(
            "Makes a\\[i\\].\n\n"
            "- **Ownership:** What it puts in `thing` is new, and yours to destroy. "
            "Keeps `from` alive by a reference of its own.\n"
            "- **Errors:** `ARGUMENT`, `BUSY`.\n"
            "- **Copies:** What is stale of `from` goes to the host.\n"
            "- **Collective:** Yes.\n",
            self.page.read_text(),
        )

    def test_each_function_of_a_group_may_have_its_own(self) -> None:
        self.assertEqual(self.faults(f"/* Two. {FACTS} [query] */\n{MAKE}{SIZE}"), [])
        _, first, second = self.page.read_text().split("**Ownership:**")
        self.assertIn("**Collective:** Yes.\n\n`mirrored_size`:", first)
        self.assertIn("**Collective:** No.", second)

    def test_a_comment_that_falls_short_is_refused_by_name(self) -> None:
        cases = [
            (MAKE, "thing.h:3: mirrored_make: no comment"),
            ("typedef struct Thing Thing;\n", "Thing: no comment"),
            (f"/* One. [query] */\n{SIZE}\n{MAKE}", "mirrored_make: no comment"),
            (f"/* {FACTS} */\n{MAKE}", "no comment describes"),
            (f"/* Makes. */\n{MAKE}", "does not end with [ownership"),
            (f"/* Makes. [makes thing | BUSY | local] */\n{MAKE}", "is not [ownership"),
            (f"/* Makes. [makes thing | | no copy | local] */\n{MAKE}", "is not [ownership"),
            (f"/* Makes. {FACTS.replace('BUSY', 'LATE')} */\n{MAKE}", "no MIRRORED_ERROR_LATE"),
            (f"/* Makes. {FACTS.replace('thing', 'other')} */\n{MAKE}", "names other, which"),
            (f"/* Makes. {FACTS.replace('collective', 'often')} */\n{MAKE}", '"often" is no word'),
            (f"/* Size. [setter] */\n{SIZE}", "it returns size_t"),
            (f"/* Makes. {FACTS} [query] */\n{MAKE}", "2 brackets for 1"),
            (f"/* Hidden. [query] */\nextern {SIZE}", "mirrored_size: the reference and the check"),
        ]
        for body, message in cases:
            with self.subTest(message):
                (fault,) = self.faults(body)
                self.assertIn(message, fault)
                self.assertFalse(self.page.exists())

    def test_the_check_finds_pages_that_are_missing_changed_or_left_over(self) -> None:
        old, new = f"/* Old. [query] */\n{SIZE}", f"/* New. [query] */\n{SIZE}"
        self.assertEqual(len(self.faults(old, writes=False)), 3)
        self.assertEqual(self.faults(old), [])
        self.assertEqual(self.faults(old, writes=False), [])
        self.page.with_name("gone.md").write_text("A page with no header.")
        self.assertEqual(
            [fault.split(":")[0] for fault in self.faults(new, writes=False)],
            ["docs/reference/gone.md", "docs/reference/thing.md"],
        )
        self.assertIn("Old.", self.page.read_text())
        self.assertEqual(self.faults(new) + self.faults(new, writes=False), [])

    def test_comments_are_text(self) -> None:
        cases = {
            "*a* _b_ c_d `e` <f> [g](h) &amp; $i$ ~j~ k|l \\": (
                r"\*a\* \_b\_ c_d \`e\` \<f\> \[g\](h) \&amp; \$i\$ \~j\~ k\|l " + "\\\\"
            ),
            "# a": r"\# a",
            "- a": r"\- a",
            "1. It is 2. Or 3.": r"1\. It is 2. Or 3.",
            "!known_name()": r"\![`known_name`](there)()",
        }
        for text, expected in cases.items():
            self.assertEqual(markdown.inline(text, {"known_name": "there"}), expected)
        self.assertEqual(
            markdown.blocks("a\nb\n  ```\n  *c*\nd\n\ne", {}),
            ["a b", "````text\n```\n*c*\n````", "d", "e"],
        )
