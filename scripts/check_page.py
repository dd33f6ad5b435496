#!/usr/bin/env python3
"""Runs the code on a Markdown page, and compares what it prints with what the page shows.

docs/testing.md says how to mark the blocks.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

FENCE = re.compile(r"( *)(`{3,}|~{3,}) *(\S*).*")
MARK = re.compile(r" *<!-- (file|from|not run): (\S.*?) --> *")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)

# So that a page's plain `mpiexec -n 3` works as root, on few cores, and with no network.
OPEN_MPI = (ROOT / "scripts/lib/open_mpi.env").read_text(encoding="utf-8")
MPI_SETTINGS = dict(re.findall(r"^(\w+)=(.*)", OPEN_MPI, re.MULTILINE), MPIEXEC_TIMEOUT="300")


class PageError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"{line}: {message}")


@dataclass
class Block:
    line: int  # of the opening fence, from 1
    kind: str  # its mark, or else its language
    argument: str  # of its mark
    text: str = ""
    output: str = ""  # what the page shows for a Python block


def parse(page: str) -> list[Block]:
    """Returns the fenced blocks, with each Python block's output folded into it."""
    blocks: list[Block] = []
    lines = page.splitlines()
    rest = enumerate(lines, start=1)
    for number, line in rest:
        if not (fence := FENCE.fullmatch(line)):
            continue
        indent, ticks, language = fence.groups()
        mark = MARK.fullmatch(lines[number - 2]) if number > 1 else None
        block = Block(number, mark[1], mark[2]) if mark else Block(number, language, "")
        for _, inner in rest:
            if inner.strip() == ticks:
                break
            block.text += inner.removeprefix(indent) + "\n"
        else:
            raise PageError(number, "this block never ends")

        if block.kind == "text" and blocks and blocks[-1].kind == "python":
            blocks[-1].output += block.text
        elif mark or block.kind in ("python", "console"):
            blocks.append(block)
        else:
            raise PageError(number, "this block is neither run nor marked; see docs/testing.md")
    return blocks


def shows(shown: str, real: str) -> bool:
    """A line of three dots stands for any lines, and three dots in a line for any of its text."""
    pattern = ""
    for line in shown.rstrip().splitlines():
        if line.strip() == "...":
            pattern += r"(?:.*\n)*"
        else:
            pattern += ".*".join(map(re.escape, line.rstrip().split("..."))) + r"\n"
    text = "".join(line.rstrip() + "\n" for line in real.rstrip().splitlines())
    return re.fullmatch(pattern, text) is not None


def compare(line: int, shown: str, real: str, failure: str) -> None:
    if failure:
        raise PageError(line, f"{failure}\n{real}")
    if not shows(shown, real):
        shown, real = (textwrap.indent(text or "(nothing)\n", "  ") for text in (shown, real))
        raise PageError(line, f"the page shows\n{shown}but the output is\n{real}")


def check_quotation(block: Block) -> None:
    def unindented(text: str) -> str:
        return "".join(line.strip() + "\n" for line in text.splitlines())

    source = ROOT / block.argument
    if not source.is_file():
        raise PageError(block.line, f"there is no file {block.argument}")
    if not shows(f"...\n{unindented(block.text)}...", unindented(source.read_text("utf-8"))):
        raise PageError(block.line, f"these lines are not in {block.argument}")


def check_file_is_used(block: Block, later: list[Block]) -> None:
    """Something that runs later must name it, with its extension or as a module."""
    name = re.compile(rf"{re.escape(block.argument)}|(import|from) {Path(block.argument).stem}\b")
    users = (b for b in later if b.kind in ("console", "python", "file"))
    if not any(name.search(b.text) for b in users if b.argument != block.argument):
        raise PageError(block.line, f"nothing below uses {block.argument}")


def run_commands(block: Block) -> None:
    before, *parts = COMMAND.split(block.text)
    if before or not parts:
        raise PageError(block.line, 'a console block must start with "$ "')
    for command, shown in zip(parts[::2], parts[1::2]):
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        failure = f"`{command}` ended with status {result.returncode}" if result.returncode else ""
        compare(block.line, shown, result.stdout, failure)


def run_python(block: Block, page: Path, names: dict[str, object]) -> None:
    """Redirects the descriptors, and not sys.stdout, to see what C prints too."""
    failure = ""
    with tempfile.TemporaryFile() as output:
        saved = {stream: os.dup(stream.fileno()) for stream in (sys.stdout, sys.stderr)}
        for stream in saved:
            os.dup2(output.fileno(), stream.fileno())
        try:
            exec(compile("\n" * block.line + block.text, page, "exec"), names)
        except (Exception, SystemExit):
            failure = traceback.format_exc()
        finally:
            for stream, descriptor in saved.items():
                stream.flush()
                os.dup2(descriptor, stream.fileno())
                os.close(descriptor)
        output.seek(0)
        compare(block.line, block.output, output.read().decode(errors="replace"), failure)


def run(page: Path, kinds: list[str]) -> int:
    """Works in the current folder. Returns how many blocks ran."""
    blocks = parse(page.read_text("utf-8"))
    names: dict[str, object] = {"__name__": "__main__"}
    for index, block in enumerate(blocks):
        if block.kind == "from":
            check_quotation(block)
        elif block.kind == "file":
            if Path(block.argument).name != block.argument:
                raise PageError(block.line, f"{block.argument} is not a plain file name")
            check_file_is_used(block, blocks[index + 1 :])
            with open(block.argument, "a", encoding="utf-8") as file:
                file.write(block.text)
        elif block.kind == "console" and block.kind in kinds:
            run_commands(block)
        elif block.kind == "python" and block.kind in kinds:
            run_python(block, page, names)
    return sum(block.kind in kinds for block in blocks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["console", "python"], help="run just these blocks")
    parser.add_argument("page", type=Path)
    options = parser.parse_args()
    page = options.page.resolve()

    for name in ("MIRRORED_DEVICE", "MIRRORED_LOG", "MIRRORED_TRACE"):
        os.environ.pop(name, None)
    os.environ.update({**MPI_SETTINGS, **os.environ})
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.path[0] = folder
        Path("examples").symlink_to(ROOT / "examples")
        try:
            count = run(page, [options.only] if options.only else ["console", "python"])
            if count == 0:
                raise PageError(1, "there is nothing to run")
        except PageError as error:
            print(f"{options.page}:{error}", file=sys.stderr)
            return 1
    print(f"{options.page}: {count} of its blocks ran as shown")
    return 0


if __name__ == "__main__":
    sys.exit(main())
