"""Which of a file's findings an earlier version had already.

The two versions' statements are lined up, as a diff lines up lines. A finding is old if its statement is still there
with the same finding: in place, moved, or edited around the code that the finding marks. Each earlier finding
accounts for at most one of today's.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from functools import partial

from lintfront.findings import Finding
from lintfront.grouping import grouped
from lintfront.migration.gate.statements import Statements, normalized
from lintfront.text import Span

_NUMBER = re.compile(r"\b\d+\b")
_QUOTE = re.compile("[\"']")
_WHOLE_FILE = -1
"""In place of a statement's number."""
_EDITED, _TOUCHED_UP = 0.5, 0.75
"""How alike two statements must be for one to count as such a version of the other."""
UNMISTAKABLE = 20
"""Marked code of this length isn't written twice by chance."""


@dataclass(frozen=True, eq=False)
class Occurrence:
    """A finding, in the terms that two versions can share."""

    finding: Finding
    fault: tuple[str, str]
    """The rule, and its message without line numbers and counts."""
    marked: str
    statements: range

    @classmethod
    def of(cls, finding: Finding, file: Statements) -> Occurrence:
        source, (start, end) = file.source, finding.span
        # A logging call is known by its message, also where only an argument is marked.
        message = finding.extent and _QUOTE.search(source.text, finding.extent.start, start)
        marked = normalized(source.text[message.start() if message else start : end])
        statements = file.touching(finding.span) if finding.span != Span(0, 0) else range(_WHOLE_FILE, 0)
        if not source.line(source.row(start)).strip():
            statements = range(statements.start, statements.stop + 1)  # A blank line lies between two.
        return cls(finding, (finding.code, normalized(_NUMBER.sub("", finding.message))), marked, statements)

    @property
    def first(self) -> int:
        return self.statements.start


Occurrences = Sequence[Occurrence]


class Rewrite:
    """What became of each statement of a file."""

    def __init__(self, old: Statements, new: Statements) -> None:
        self.old, self.new = old, new
        self.kept = {_WHOLE_FILE: _WHOLE_FILE}
        self.replaced: dict[int, range] = {}
        """For each of the other old statements, the new ones that took the place of it and its neighbours."""
        self.added: set[int] = set()
        for change, start, end, new_start, new_end in SequenceMatcher(None, old.keys, new.keys).get_opcodes():
            before, after = range(start, end), range(new_start, new_end)
            if change == "equal":
                self.kept.update(zip(before, after, strict=True))
            else:
                self.replaced.update(dict.fromkeys(before, after))
                self.added.update(after)

    def may_explain(self, new: Occurrence) -> bool:
        """False if the old version lacks both the statement and the marked code."""
        if new.first not in self.added or len(new.statements) > 1:
            return True
        return any(text == self.new.normalized[new.first] or new.marked in text for text in self.old.normalized)

    def suspects(self, today: Occurrences) -> tuple[Span, ...]:
        """The old statements whose findings may account for these: all but those that are kept, and have none now."""
        faulty, numbers = {number for each in today for number in each.statements}, range(len(self.old.items))
        return tuple(Span(*self.old.spans[n]) for n in numbers if n in self.replaced or self.kept[n] in faulty)

    def unexplained(self, earlier: Occurrences, today: Occurrences) -> Occurrences:
        """Those of today's that the earlier ones don't account for. The surest pairs are taken out first."""
        kept, faulty = self.kept, {(each.finding.code, each.first) for each in today}
        earlier, today = _pair_by_key(
            earlier,
            today,
            lambda old: [(old.fault, old.marked, kept.get(old.first))],
            lambda new: [(new.fault, new.marked, new.first)],
        )
        # A line that was wrapped in another way, or a block of imports that has grown.
        earlier, today = _pair_by_key(
            earlier,
            today,
            lambda old: [(old.fault, kept[number]) for number in old.statements if number in kept],
            lambda new: [(new.fault, number) for number in new.statements],
        )
        moves = partial(self._moved_in_a_block, self), partial(self._moved_alone, self, faulty)
        for is_same in (self._edited_in_place, *moves):
            earlier, today = self._pair_changed(self, earlier, today, is_same)
        return today

    def without_arrivals(self, other: Rewrite, earlier: Occurrences, today: Occurrences) -> Occurrences:
        """Today's, less those that came along with code from another file, whose findings are the earlier ones."""

        def has_arrived(old: Occurrence, new: Occurrence) -> bool:
            # Git sees no rename before the new name is added.
            if (
                not (other.new.items or self.old.items)
                and other.old.normalized[old.first] == self.new.normalized[new.first]
            ):
                return True
            return self._moved_in_a_block(other, old, new) or self._moved_alone(other, set(), old, new)

        stayed = {other.new.normalized[number] for number in other.added}
        departed = [
            old for old in earlier if old.first in other.replaced and other.old.normalized[old.first] not in stayed
        ]
        return self._pair_changed(other, departed, today, has_arrived)[1]

    def _pair_changed(
        self,
        origin: Rewrite,
        earlier: Occurrences,
        today: Occurrences,
        is_same: Callable[[Occurrence, Occurrence], bool],
    ) -> tuple[Occurrences, Occurrences]:
        """Among statements that have left their place in `origin`, and those that are added here."""
        return _pair_by_key(
            earlier,
            today,
            lambda old: [old.fault] if old.first in origin.replaced else [],
            lambda new: [new.fault] if new.first in self.added else [],
            is_same,
        )

    def _edited_in_place(self, old: Occurrence, new: Occurrence) -> bool:
        before, after = self.old.normalized[old.first], self.new.normalized[new.first]
        if before != after and old.marked != new.marked:
            return False
        name = self.old.items[old.first].defined_name
        if name and name == self.new.items[new.first].defined_name:
            return True
        if new.first not in (in_its_place := self.replaced[old.first]):
            return False
        rivals = (text for number in in_its_place if new.marked in (text := self.new.normalized[number]))
        return before == after or get_close_matches(before, rivals, 1, _EDITED) == [after]

    def _moved_in_a_block(self, origin: Rewrite, old: Occurrence, new: Occurrence) -> bool:
        def moved(step: int, likeness: float) -> bool:
            before, after = old.first + step, new.first + step
            is_changed = before in origin.replaced and after in self.added
            return is_changed and _resembles(origin.old.normalized[before], [self.new.normalized[after]], likeness)

        return moved(0, 1) and (moved(-1, _TOUCHED_UP) or moved(1, _TOUCHED_UP))

    def _moved_alone(self, origin: Rewrite, faulty: set[tuple[str, int]], old: Occurrence, new: Occurrence) -> bool:
        """`faulty` has the rule and the statement of each finding that `origin` has today."""
        before, after = origin.old.normalized[old.first], self.new.normalized[new.first]
        if old.marked == new.marked and len(old.marked) >= UNMISTAKABLE:
            is_recognisable = _resembles(before, [after], _EDITED)
        else:
            is_recognisable = before == after and origin is self and not self.old.items[old.first].is_header
        if not is_recognisable:
            return False
        # It hasn't moved if it was mended where it stood.
        sound = (number for number in origin.replaced[old.first] if (old.finding.code, number) not in faulty)
        rivals = {origin.new.normalized[number] for number in sound}.difference(origin.old.normalized)
        return not _resembles(before, rivals, _TOUCHED_UP)


def _resembles(text: str, others: Collection[str], likeness: float) -> bool:
    return text in others or (likeness < 1 and bool(get_close_matches(text, others, 1, likeness)))


def _pair_by_key(
    earlier: Occurrences,
    today: Occurrences,
    old_keys: Callable[[Occurrence], Iterable[Hashable]],
    new_keys: Callable[[Occurrence], Iterable[Hashable]],
    is_same: Callable[[Occurrence, Occurrence], bool] = lambda old, new: True,
) -> tuple[Occurrences, Occurrences]:
    """What is left of each list, once those that share a key have been taken out in pairs."""
    by_key = grouped((key, new) for new in today for key in new_keys(new))
    paired: set[Occurrence] = set()
    for old in earlier:
        candidates = (new for key in old_keys(old) for new in by_key.get(key, ()) if new not in paired)
        if partner := next((new for new in candidates if is_same(old, new)), None):
            paired |= {old, partner}
    return [old for old in earlier if old not in paired], [new for new in today if new not in paired]
