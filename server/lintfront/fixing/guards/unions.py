"""An annotation becomes a `|` union only if each operand is known to be a type, and nothing inspects it.

`Optional[X]` takes almost any `X`, but `X | None` takes only a type. Before Python 3.14 its value is of another class.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lintfront.fixing.choosing import Harm
from lintfront.fixing.guards.proposal import Proposal
from lintfront.fixing.structure.meanings import Defined, Foreign, Kind, Meanings, Name
from lintfront.fixing.structure.nodes import DECORATED, NEW, RESULT, UNKNOWN
from lintfront.fixing.structure.replay import ImportReplay
from lintfront.fixing.structure.standard import is_standard, is_standard_type
from lintfront.fixing.structure.surroundings import Surroundings

_UNION_OPERATOR, _ONE_KIND_OF_UNION = (3, 10), (3, 14)
_INSPECTING = ("__origin__", "get_origin", "__annotations__", "get_type_hints", "get_annotations", "_GenericAlias")
_INSPECTION = "|".join([*_INSPECTING, r"\.(?:return_)?annotation\b", r"\A(?=[\s\S]*\bfields\()[\s\S]*\.type\b"])


def unions(proposal: Proposal) -> Iterator[Harm]:
    old, new, python, others = proposal.old.usage, proposal.new.usage, proposal.python, proposal.after
    added = [each for each in new.unions - old.unions if any(name in old.type_arguments for name in each.written)]
    if not added or proposal.path.suffix == ".pyi":
        return
    inspectors, outline = list(_inspectors(proposal)), proposal.new.outline
    if not python or python.version < _ONE_KIND_OF_UNION:
        for path in (path for path, knows_both in inspectors if not knows_both):
            yield Harm(f"{others.name(path)} may inspect this annotation, and `|` makes another kind of object")
    for union in sorted(each for each in added if each.is_evaluated or inspectors):
        if python and python.version < _UNION_OPERATOR:
            yield Harm(f"{python.path.name} declares Python {python}, where evaluating this `|` raises TypeError")
        for written, operand in zip(union.written, union.operands, strict=True):
            # What only a type checker imports is missing at run time, however the union is spelled.
            is_absent = operand and operand[0] in outline.typing_names and operand[0] not in outline.bindings
            if operand and not is_absent and not _is_type(others, Name(proposal.path, operand)):
                yield Harm(f"`{'.'.join(written)}` isn't known to be a type, and `|` raises TypeError on anything else")


def _inspectors(proposal: Proposal) -> Iterator[tuple[Path, bool]]:
    """The files that read annotations and are near enough to be given this file's. Do they know of `|` unions?"""
    others, replay, outline = proposal.after, ImportReplay(proposal.after), proposal.new.outline
    using = others.definitions_using(*_INSPECTING, "signature", "fields", like=_INSPECTION)
    direct = {path for path in using if re.search(_INSPECTION, others.structure(path).source.text)}
    knows_both = all("UnionType" in others.structure(path).source.text for path in direct)
    offered = {name[0] for name in (*outline.bodies, *outline.values) if name}
    for path, words in sorted(using.items()):
        steps = others.structure(path).usage.imports if not words.isdisjoint(offered) else ()
        imported = replay.reach(module for step in steps for module in others.modules.along(step.dotted, path))
        if path == proposal.path or proposal.module in imported:
            yield path, knows_both or "UnionType" in others.structure(path).source.text


def _is_type(others: Surroundings, name: Name) -> bool:
    meanings = Meanings(others, into_installed=True)

    def is_known(each: Defined | Foreign) -> bool:
        if isinstance(each, Foreign):
            return is_standard_type(each.dotted)
        kind, path, dotted = each
        has_decorators = (*dotted, DECORATED) in others.structure(path).outline.values
        if kind is not Kind.CLASS or others.modules.is_installed(path) or not has_decorators:
            return kind is Kind.CLASS
        return all(map(_leaves_a_class, meanings.of(Name(path, (*dotted, DECORATED)))))

    return all(map(is_known, meanings.of(name))) or _is_used_as_class(others, name)


def _leaves_a_class(result: Defined | Foreign) -> bool:
    """Of what a class decorator returns. Its own argument can't be followed, and so is a bare `UNKNOWN`."""
    if isinstance(result, Foreign):
        return is_standard(result.dotted) or result.dotted[0] in ("attr", "attrs", NEW) or result.dotted == (UNKNOWN,)
    return result.kind is Kind.CLASS or result.path.match("attr*/*.py")


def _is_used_as_class(others: Surroundings, name: Name) -> bool:
    """For what can't be read: the project derives from it, catches it, or gives it to `isinstance`."""
    meanings, word = Meanings(others), name.dotted[-1]
    meant = meanings.of(name)
    if len(meant) > 1 or RESULT in name.dotted or not meant[0].dotted or not meant[0].dotted[0].isidentifier():
        return False
    use = re.compile(rf"(?:isinstance\(.*,|class \w+\(|except)[\w\s.,(]*?(?<![\w.])((?:\w+\.)*{word})\b(?![.(])")
    uses = ((path, used) for path in others.holding(word) for used in use.findall(others.structure(path).source.text))
    return any(meanings.of(Name(path, tuple(used.split(".")))) == meant for path, used in uses)
