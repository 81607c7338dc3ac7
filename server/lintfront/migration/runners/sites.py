"""Adding a command or a requirement beside another, or removing one, in whichever kind of file it is written.

Each function yields its guesses, the best first. `checked.py` has the readers tell which of them is right.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.ci.sites import Site, Syntax
from lintfront.config_editing import yaml
from lintfront.config_editing.layout import with_lines, without_item, without_lines
from lintfront.text import Edit, Source, Span
from lintfront.tools.documents import read_document

# What may share its lines and yet be copied or deleted with it: a mark, a condition, `cd`, a listing, `|| exit`.
_LEAD = r"[ \t]*(?:[@+-]+[ \t]*)?(?:cd \S+ && |(?:git|find) [^;&]*\| *)?"
_INI_LEAD = r"(?P<key>[\w-]+ *=)?[ \t]*(?:[\w!{},.-]+: +)?(?:- *)?"
_TRAIL = re.compile(r"(?P<kept> *(?:\|\|[^\\{(#]*?|; *\w+ *[<>=!][^#\\]*?|(?:&&|;)? *\\)?)(?:\s+#.*)?\s*")
_GAP = r"(?:[ \t]|\\\r?\n)"
_BEFORE_COMMAND = re.compile(r"(?:^|&&|;|[:=] +|[\"'(])\s*[@+-]*$")
_AFTER_COMMAND = re.compile(rf"{_GAP}*(?:[\r\n]|$|&&|;|\|\||[\"'#)])")
_ONLY_COMMENTS = re.compile(r"(?:[\s|>+\"'-]|#.*)*")
_OPENS_BLOCK = re.compile(r"(?:\b(?:then|else|do)|\{)\s*(?:#.*\s*)*\Z")


def additions(source: Source, site: Site, text: str) -> Iterator[Source]:
    """With the text after what is at the site, in its style. Up to there, the source is the site's own."""
    if site.span is None:
        return
    span, item, is_requirement = site.span, _with_quotes(source, site.span), site.syntax is Syntax.REQUIREMENT
    written = source[Span(item.start, span.start)] + text + source[Span(span.end, item.end)]
    if step := _step(source, site):
        name = re.compile(rf"(?m)^(.{{{source.position(step.start).column}}}name:)[^\r\n]*")
        start = source.line_starts[source.position(step.start).row]
        copy = (
            name.sub(r"\1 Ruff", source[Span(start, span.start)])
            + text
            + name.sub(r"\1 Ruff", source[Span(span.end, step.end)])
        )
        lines = [line for line in copy.splitlines() if not re.match(r"\s*(#|id:)", line)]
        yield with_lines(source, step.end, [""] * (not source.line(source.position(start).row - 1).strip()) + lines)
    if _is_list_item(source, site, item):
        lead = _lead(source, item)
        comma = re.compile(r"[ \t]*,").match(source.text, item.end)
        if lead.strip() or source.text[item.end : source.line_span(source.position(item.end).row).end].split("#")[
            0
        ].strip(" ,"):
            yield source.edited([Edit.insert(item.end, f", {written}")])
        else:
            yield with_lines(source, item.end, [lead + written + "," * bool(comma)]).edited(
                [Edit.insert(item.end, "," * (not comma))]
            )
    elif alone := _alone(source, site, item):
        yield with_lines(source, _with_notes(source, site, item).end, [alone[0] + written + alone[1]])
    if is_requirement and not _is_value(source, site):
        yield source.edited([Edit.insert(item.end, f" {written}")])
    elif _can_be_chained(source, site):
        yield from (source.edited([Edit.insert(span.end, joint + text)]) for joint in (" && ", "; "))


def removals(source: Source, site: Site) -> Iterator[Source]:
    if site.span is None:
        return
    span, item, text = site.span, _with_quotes(source, site.span), source.text
    if site.syntax in (Syntax.HOOK, Syntax.ACTION):
        yield yaml.without_item(read_document(source), site.key)
        return
    if _step(source, site):
        yield yaml.without_item(read_document(source), site.key[:-1])
    if _is_list_item(source, site, item):
        yield without_item(source, item)
    elif _alone(source, site, item) and not (
        _OPENS_BLOCK.search(text, 0, item.start) and re.compile(r".*\s*(fi|else|elif|done|\})\b").match(text, item.end)
    ):
        if site.path.suffix in (".ini", ".cfg") and "=" in (lead := _lead(source, item)):
            yield source.edited(
                [
                    Edit(
                        Span(
                            item.start - len(lead.partition("=")[2]),
                            source.line_span(source.position(item.end).row).end,
                        ),
                        "",
                    )
                ]
            )
        else:
            yield without_lines(source, _with_notes(source, site, item))
    joint = rf"{_GAP}+" if site.syntax is Syntax.REQUIREMENT else rf"{_GAP}*(?:&&|;){_GAP}*"
    for start, end in (item, span):
        if after := re.compile(rf"{joint}(?=[^\s#])").match(text, end):
            yield source.edited([Edit(Span(start, after.end()), "")])
        if before := re.compile(rf"(?<=\S){joint}\Z").search(text, 0, start):
            yield source.edited([Edit(Span(before.start(), end), "")])


def block_of(site: Site) -> object:
    """The same for the steps of a job, the items of a list, or the lines of a recipe, a section or a function."""
    if "steps" in site.key:
        return site.path, site.key[: site.key.index("steps")]
    if site.key:
        return site.path, site.key[:-1] if isinstance(
            site.key[-1], int
        ) or site.syntax is Syntax.REQUIREMENT else site.key
    lines = [
        site.source.line(row)
        for row in range(site.source.position(site.span.start).row + 1 if site.span else site.line)
    ]
    depth = [len(line) - len(line.lstrip()) if line.strip() else len(lines[-1]) for line in lines]
    top = len(lines) - 1 if site.path.suffix in (".ini", ".cfg") else 0
    return (
        site.path,
        max((row for row, each in enumerate(depth) if each < depth[-1]), default=top),
        tuple(re.findall(r"^\s+(\S+): ", lines[-1])),
    )


def _lead(source: Source, span: Span) -> str:
    return source.text[source.line_starts[source.position(span.start).row] : span.start]


def _with_quotes(source: Source, span: Span) -> Span:
    """A requirement's may also hold its markers."""
    opening = source.text[span.start - 1 : span.start]
    closing = opening in ("'", '"') and re.compile(rf"(?:;[^{opening}\r\n]*)?{opening}").match(source.text, span.end)
    return Span(span.start - 1, closing.end()) if closing else span


def _alone(source: Source, site: Site, item: Span) -> tuple[str, str] | None:
    """What would stand before and after a copy on a line of its own. None unless it has its lines to itself."""
    row, last = (source.position(offset).row for offset in item)
    lead = re.fullmatch(_INI_LEAD if site.path.suffix in (".ini", ".cfg") else _LEAD, _lead(source, item))
    trail = _TRAIL.fullmatch(source.text, item.end, source.line_span(last).end)
    if not lead or not trail or (row and source.line(row - 1).endswith("\\") and not trail["kept"].endswith("\\")):
        return None
    key = lead.groupdict().get("key")
    indent = re.match(r"[ \t]+(?=\S)|", source.line(last + 1))
    return ((indent and indent[0]) or "    ") + lead[0].removeprefix(key).lstrip() if key else lead[0], trail[
        "kept"
    ].rstrip()


def _with_notes(source: Source, site: Site, item: Span) -> Span:
    """In a compiled list, a requirement's hashes and `# via` follow it."""
    notes = re.compile(r".*(?:\n[ \t]+(?:#|--hash).*)*").match(source.text, item.end)
    return Span(item.start, notes.end()) if notes and site.path.suffix == ".txt" else item


def _is_list_item(source: Source, site: Site, item: Span) -> bool:
    """In brackets, with commas."""
    if site.path.suffix == ".py":
        return item != site.span
    if not site.key or not isinstance(site.key[-1], int) or not _is_value(source, site):
        return False
    return source.text.startswith("[", read_document(source).span(site.key[:-1]).start)


def _is_value(source: Source, site: Site) -> bool:
    """Is it all that its value in a YAML or TOML document says?"""
    if not site.key or not site.span:
        return False
    whole = yaml.extent(read_document(source), site.key)
    around = (Span(whole.start, site.span.start), Span(_with_quotes(source, site.span).end, whole.end))
    return all(_ONLY_COMMENTS.fullmatch(source[each]) for each in around)


def _step(source: Source, site: Site) -> Span | None:
    """The workflow's step that runs this command and nothing else."""
    is_run = site.key[-3:-2] == ("steps",) and site.key[-1] == "run" and site.syntax is not Syntax.REQUIREMENT
    return yaml.extent(read_document(source), site.key[:-1]) if is_run and _is_value(source, site) else None


def _can_be_chained(source: Source, site: Site) -> bool:
    """Only a shell knows `&&`, and most of the runners that TOML configures start none."""
    has_shell = site.syntax in (Syntax.SHELL, Syntax.MAKE, Syntax.JUST) and site.path.name != "Pipfile"
    if site.path.suffix == ".toml" and not {"hatch", "taskipy", "pixi", "shell"}.intersection(site.key):
        return False
    return bool(
        has_shell
        and site.span
        and _BEFORE_COMMAND.search(_lead(source, site.span))
        and _AFTER_COMMAND.match(source.text, site.span.end)
    )
