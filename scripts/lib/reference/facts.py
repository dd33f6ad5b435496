"""Turns the words in a comment's brackets into a function's four facts, as Markdown."""

from __future__ import annotations

import re
from typing import NamedTuple

from . import words
from .headers import Declaration, Entry


class Fault(Exception):
    """What is wrong with a comment."""


class Facts(NamedTuple):
    ownership: str
    errors: str
    copies: str
    collective: str


class Codes(NamedTuple):
    """The failures that a type of result can name."""

    prefix: str
    names: list[str]
    remark: str = ""


def join(items: list[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def phrases(field: str) -> list[str]:
    return [phrase.strip() for phrase in field.split(",")]


def say(phrase: str, fact: str, table: dict[str, str], function: Declaration) -> str:
    first = f"`{function.parameters[0]}`" if function.parameters else "the library"
    if phrase in table and "P" not in phrase.split():
        return table[phrase].format(first=first)
    for form, sentence in table.items():
        found = "P" in form.split() and re.fullmatch(form.replace("P", r"([\w ]+)"), phrase)
        if not found:
            continue
        for name in found[1].split():
            if name not in function.parameters:
                raise Fault(f'"{phrase}" names {name}, which is not one of its parameters')
        return sentence.format(join([f"`{name}`" for name in found[1].split()], "and"), first=first)
    raise Fault(f'"{phrase}" is no word for its {fact}; the words are: {", ".join(table)}')


def say_all(field: str, fact: str, table: dict[str, str], function: Declaration) -> str:
    said = [say(phrase, fact, table, function) for phrase in phrases(field)]
    if len(said) > 1 and phrases(field)[-1] == words.AS_ABOVE:
        said[-1] = "See also the description."
    return " ".join(said)


def say_errors(field: str, function: Declaration, codes: Codes | None) -> str:
    if field == words.NEVER_FAILS:
        return "None."
    if field == words.AS_ABOVE:
        return "As described above."
    if not codes:
        raise Fault(f'it returns {function.result}, and so no status such as "{field}"')
    listed = [phrase for phrase in phrases(field) if phrase != words.AS_ABOVE]
    names = " ".join(words.ERROR_GROUPS.get(phrase, phrase) for phrase in listed).split()
    for name in names:
        if name not in codes.names:
            raise Fault(f"there is no {codes.prefix}{name}")
    shown = [f"`{name}`" for name in codes.names if name in names]
    others = ", or as described above" if words.AS_ABOVE in phrases(field) else codes.remark
    return ", ".join(shown) + others + "."


def expand(bracket: str, function: Declaration, codes: dict[str, Codes]) -> Facts:
    fields = [field.strip() for field in words.SHORTHANDS.get(bracket, bracket).split("|")]
    if len(fields) != len(Facts._fields) or not all(fields):
        raise Fault(f"[{bracket}] is not [ownership | errors | copies | ranks], nor short for them")
    ownership, errors, copies, ranks = fields
    return Facts(
        say_all(ownership, "ownership", words.OWNERSHIP, function),
        say_errors(errors, function, codes.get(function.result)),
        say_all(copies, "copies", words.COPIES, function),
        say(ranks, "ranks", words.RANKS, function),
    )


def facts_of(function: Declaration, entry: Entry, codes: dict[str, Codes]) -> Facts:
    """A comment has one pair of brackets for all of its functions, or one for each."""
    count = len(entry.functions)
    if not entry.brackets:
        raise Fault("its comment does not end with [ownership | errors | copies | ranks]")
    if len(entry.brackets) not in (1, count):
        raise Fault(f"its comment has {len(entry.brackets)} brackets for {count} functions")
    index = entry.functions.index(function) % len(entry.brackets)
    return expand(entry.brackets[index], function, codes)
