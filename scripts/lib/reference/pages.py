"""The pages: one for each header that declares something, and an index."""

from __future__ import annotations

import re
from pathlib import Path

from . import markdown, words
from .facts import Facts
from .headers import Entry, Header

INDEX = "README.md"
NOTICE = "<!-- Made by scripts/reference from include/mirrored/. Edit the headers, not this. -->"
SECTION = re.compile(r"---- ([^.:;]*)(?:([.:;])\s+(.*))? ----", re.DOTALL)


def page_name(header: Header) -> str:
    return header.name.removesuffix(".h") + ".md"


def find_links(headers: list[Header]) -> dict[str, str]:
    links = {header.name: page_name(header) for header in headers if header.declarations}
    for header in headers:
        for declaration in header.declarations:
            links[declaration.name] = f"{page_name(header)}#{declaration.name.lower()}"
    return links


def write_facts(facts: Facts) -> str:
    return "\n".join(f"- **{name.title()}:** {fact}" for name, fact in facts._asdict().items())


def write_note(text: str, links: dict[str, str]) -> list[str]:
    section = SECTION.fullmatch(text)
    if not section:
        return markdown.blocks(text, links)
    title, mark, rest = section.groups("")
    if mark != ".":
        rest = rest[:1].upper() + rest[1:]
    return [
        "## " + markdown.inline(title, {}),
        *markdown.blocks(rest and rest.removesuffix(".") + ".", links),
    ]


def write_entry(entry: Entry, facts: dict[str, Facts], links: dict[str, str]) -> list[str]:
    if not entry.declarations:
        return write_note(entry.text, links)
    names = [declaration.name for declaration in entry.declarations]
    made = [
        "".join(f'<a id="{name.lower()}"></a>' for name in names),
        "### " + ", ".join(f"`{name}`" for name in names),
        markdown.fenced("\n".join(declaration.code for declaration in entry.declarations), "c"),
        *markdown.blocks(entry.text, links),
    ]
    alike: dict[Facts, list[str]] = {}
    for function in entry.functions:
        alike.setdefault(facts[function.name], []).append(f"`{function.name}`")
    for shared, functions in alike.items():
        if len(alike) > 1:
            made.append(", ".join(functions) + ":")
        made.append(write_facts(shared))
    return made


def write_page(header: Header, facts: dict[str, Facts], links: dict[str, str]) -> list[str]:
    made = [
        f"# `<mirrored/{header.name}>`",
        f"[Index]({INDEX}) · [How to read an entry]({INDEX}#how-to-read-an-entry)",
        *markdown.blocks(header.introduction, links),
    ]
    for entry in header.entries:
        made += write_entry(entry, facts, links)
    return made


def write_words(table: dict[str, str]) -> str:
    rows = [
        [f"`{word}`", meaning.format("P", first="the first parameter").replace("|", r"\|")]
        for word, meaning in table.items()
    ]
    return markdown.table(["Word", "Meaning"], rows)


def write_index(headers: list[Header], count: int, links: dict[str, str]) -> str:
    rows, rules, names = [], [], []
    for header in headers:
        if not header.declarations:
            rules += [f"### `<mirrored/{header.name}>`"]
            rules += markdown.blocks(header.introduction, links)
            continue
        link = f"[`{header.name}`]({page_name(header)})"
        topic = re.split(r"\.\s", header.introduction)[0].removesuffix(".")
        rows.append([link, markdown.inline(topic, {})])
        own = [f"[`{each.name}`]({links[each.name]})" for each in header.declarations]
        names.append(f"**{link}:**\n" + ",\n".join(own))
    template = Path(__file__).with_name("index.md").read_text(encoding="utf-8")
    return template.format(
        count=count,
        headers=markdown.table(["Header", "Topic"], rows),
        rules="\n\n".join(rules),
        ownership=write_words(words.OWNERSHIP),
        errors=write_words(words.ERROR_GROUPS),
        copies=write_words(words.COPIES),
        ranks=write_words(words.RANKS),
        shorthands=write_words(words.SHORTHANDS),
        names="\n\n".join(names),
    ).rstrip()


def write_pages(headers: list[Header], facts: dict[str, Facts]) -> dict[str, str]:
    links = find_links(headers)
    pages = {INDEX: [write_index(headers, len(facts), links)]}
    for header in headers:
        if header.declarations:
            pages[page_name(header)] = write_page(header, facts, links)
    return {name: "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in pages.items()}
