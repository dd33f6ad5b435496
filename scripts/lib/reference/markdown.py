"""Comments as Markdown that renders as they were written."""

from __future__ import annotations

import re
import textwrap
from itertools import groupby

# An underscore inside a word means nothing. The last two would start a list or a rule.
SPECIAL = re.compile(r"[\\`*\[\]<>&|#~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= |$)")
NAME = re.compile(r"(\b\w+(?:\.h)?\b)")


def escape(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        is_list = text[: found.start()].isdigit()
        return found[0] if found[0] in ".)" and not is_list else "\\" + found[0]

    return SPECIAL.sub(replace, text)


def inline(text: str, links: dict[str, str]) -> str:
    """One line, in which each name in `links` leads to its address."""
    pieces, plain = [], ""
    for piece in NAME.split(" ".join(text.split())):
        if piece in links:
            pieces += [re.sub("!$", r"\\!", escape(plain)), f"[`{piece}`]({links[piece]})"]
            plain = ""
        else:
            plain += piece
    return "".join(pieces) + escape(plain)


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3] + [len(run) + 1 for run in re.findall("`+", text)])
    return f"{fence}{language}\n{text}\n{fence}"


def blocks(text: str, links: dict[str, str]) -> list[str]:
    """Indented lines keep their layout, and the others flow."""
    made = []
    for kind, lines in groupby(
        text.splitlines(), lambda line: line[:1].isspace() if line else None
    ):
        run = "\n".join(lines)
        if kind is not None:
            made.append(fenced(textwrap.dedent(run), "text") if kind else inline(run, links))
    return made


def table(titles: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [titles, *rows]]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])
