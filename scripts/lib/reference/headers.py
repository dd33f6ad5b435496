"""Reads a public header as a list of comments, each with the declarations that it covers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

PIECE = re.compile(
    r"""(?P<comment>/\*.*?\*/)
      | (?P<directive>\#(?:\\\n|[^\n])*)
      | (?P<linkage>MIRRORED_(?:BEGIN|END)_DECLS)
      | (?P<gap>\n[ \t]*\n)
      | (?P<declaration>\w(?:/\*.*?\*/|\{(?:/\*.*?\*/|[^}])*\}|[^;{])*;(?:[ ]*/\*[^\n]*\*/)?)""",
    re.DOTALL | re.VERBOSE,
)
FUNCTION = re.compile(r"MIRRORED_API\s+([^(]*?)\s*(\w+)\((.*)\);", re.DOTALL)
TYPE_NAME = re.compile(r"\(\*(\w+)\)\(|(\w+);$")
CONSTANT = re.compile(r"#define ([A-Z]\w*) +\S")
BRACKETS = re.compile(r"(?:(?:^|\s+)\[[^][]*\])+$")


@dataclass(frozen=True)
class Declaration:
    name: str
    line: int
    code: str
    result: str = ""  # a function's type; empty for a type or a macro
    parameters: tuple[str, ...] = ()


@dataclass
class Entry:
    """With no declarations, it is a section's title or a note."""

    text: str = ""
    brackets: list[str] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)

    @property
    def functions(self) -> list[Declaration]:
        return [declaration for declaration in self.declarations if declaration.result]


@dataclass(frozen=True)
class Header:
    name: str
    source: str
    introduction: str
    entries: list[Entry]

    @property
    def declarations(self) -> list[Declaration]:
        return [declaration for entry in self.entries for declaration in entry.declarations]


def read_comment(comment: str) -> Entry:
    text = re.sub(r"\n \*[ ]?", "\n", comment[2:-2]).strip()
    found = BRACKETS.search(text)
    if not found:
        return Entry(text)
    brackets = [" ".join(words.split()) for words in re.findall(r"\[([^]]*)\]", found[0])]
    return Entry(text[: found.start()], brackets)


def without_export(code: str) -> str:
    """Keeps the later lines' parameters under the first's."""
    macro = "MIRRORED_API "
    return code.removeprefix(macro).replace("\n" + " " * (len(macro) + 4), "\n    ")


def read_declaration(code: str, line: int) -> Declaration:
    bare = re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL).strip()
    if function := FUNCTION.fullmatch(bare):
        names = re.findall(r"(\w+)(?:\[\])?(?:,|$)", function[3])
        parameters = tuple(name for name in names if name != "void")
        return Declaration(function[2], line, without_export(code), function[1], parameters)
    names = re.findall(r"\w+", bare)
    named = TYPE_NAME.search(re.sub(r"\{.*\}", "", bare, flags=re.DOTALL))
    return Declaration((named[1] or named[2]) if named else names[-1], line, code)


def read_header(path: Path) -> Header:
    """A comment covers the declarations that follow it with no blank line."""
    source = path.read_text(encoding="utf-8")
    entries: list[Entry] = []
    is_open = False
    for piece in PIECE.finditer(source):
        line = source.count("\n", 0, piece.start()) + 1
        constant = CONSTANT.match(piece[0])
        if piece["comment"]:
            entries.append(read_comment(piece[0]))
            is_open = len(entries) > 1 or piece.start() > 0
        elif piece["declaration"] or constant:
            if not is_open:
                entries.append(Entry())
            entries[-1].declarations.append(
                Declaration(constant[1], line, piece[0])
                if constant
                else read_declaration(piece[0], line)
            )
            is_open = True
        else:
            is_open = False
    introduction = entries.pop(0).text if source.startswith("/*") else ""
    return Header(path.name, source, introduction, entries)


def exported_names(source: str) -> list[str]:
    """The functions as .ci/check-install finds them, with no help from the code above."""
    heads = re.findall(r"MIRRORED_API [^;(#]*\(", source.replace("\n", " "))
    return re.findall(r"(\w*(?:mirrored_|Mirrored)\w*)\(", " ".join(heads))
