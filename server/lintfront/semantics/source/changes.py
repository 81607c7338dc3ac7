"""Which statements differ between two versions of a module, and so which facts about it have changed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import COMPOUND_STATEMENTS, Raw, span_of
from lintfront.semantics.tracking import Fact
from lintfront.text import Span, single_edit


@dataclass(frozen=True)
class _Run:
    """Code that only one of the versions has."""

    module: Module
    span: Span

    @cached_property
    def text(self) -> str:
        return self.module.source[self.span]

    @property
    def lines(self) -> str:
        text, (start, end) = self.module.text, self.span
        return text[text.rfind("\n", 0, start) + 1 : text.find("\n", end) + 1 or None]

    @cached_property
    def scopes(self) -> set[str]:
        return {"", *self.module.definitions_around(self.span)}

    def holds(self, fact: Fact) -> bool:
        if fact.search is None or fact.word not in self.text or fact.scope not in self.scopes:
            return False
        return any(True for _ in fact.search(self.module, fact.word, self.span))


class Change:
    """All other statements are the same in both versions, in the same order and under the same headers."""

    def __init__(self, old: Module, new: Module) -> None:
        self._old, self._new = old, new
        self.growth = len(new.text) - len(old.text)
        start, end = single_edit(old.text, new.text).span
        self._edited = [_Run(old, Span(start, end)), _Run(new, Span(start, end + self.growth))]
        # What is blanked out as half typed reaches beyond the edit.
        blanked = [*old.half_typed, *new.half_typed, *(span.shifted(-self.growth) for span in new.half_typed)]
        self._differing = Span(
            min([start, *(span.start for span in blanked)]), max([end, *(span.end for span in blanked)])
        )
        is_garbled = old.root.is_error or new.root.is_error
        whole = [_Run(module, search.whole(module)) for module in (old, new)]
        self._runs = whole if is_garbled else list(self._compare(old.root, new.root))

    @cached_property
    def texts(self) -> list[str]:
        """The statements that went or came, and the edited lines, which may be comments."""
        return [*(run.lines for run in self._edited), *(run.text for run in self._runs)]

    def among(self, facts: Iterable[Fact]) -> set[Fact]:
        """Those of these facts about the module that no longer hold."""
        return {fact for fact in facts for run in self._runs if run.holds(fact)}

    @cached_property
    def statements(self) -> Span:
        """In the old version, the edit and the statements that differ. Code outside has at most moved by `growth`."""
        return self._covering("call")

    @cached_property
    def functions(self) -> Span:
        """The same, with the functions around them."""
        return self._covering("function_definition")

    def _covering(self, node_type: str) -> Span:
        head = tail = len(self._old.text)
        for run in (*self._edited, *self._runs):
            start, end = search.widened(run.module, run.span, node_type)
            head, tail = min(head, start), min(tail, len(run.module.text) - end)
        return Span(head, len(self._old.text) - tail)

    def _compare(self, old_block: Raw, new_block: Raw) -> Iterator[_Run]:
        olds, news = self._without_common_ends(old_block.children, new_block.children)
        if len(olds) == len(news) == 1 and olds[0].type in COMPOUND_STATEMENTS:
            yield from self._compare_insides(olds, news)
            return
        steps = SequenceMatcher(None, _keys(self._old, olds), _keys(self._new, news)).get_opcodes()
        for tag, start, end, new_start, new_end in steps:
            if tag != "equal":
                yield from self._compare_insides(olds[start:end], news[new_start:new_end])

    def _without_common_ends(self, olds: Sequence[Raw], news: Sequence[Raw]) -> tuple[list[Raw], list[Raw]]:
        """Outside the edit, places are enough to go by. After a keystroke, this leaves one statement of each."""
        start, end = self._differing
        head = self._count(olds, news, lambda old, new: old.end_byte == new.end_byte < start)
        tail = self._count(
            olds[head:][::-1], news[head:][::-1], lambda old, new: old.start_byte == new.start_byte - self.growth > end
        )
        return _statements(olds[head : len(olds) - tail]), _statements(news[head : len(news) - tail])

    def _count(self, olds: Sequence[Raw], news: Sequence[Raw], is_in_place: Callable[[Raw, Raw], bool]) -> int:
        """How many statements are the same before one differs."""

        def differs(index: int) -> bool:
            return not (is_in_place(olds[index], news[index]) and _is_alike(olds[index], news[index]))

        pairs = range(min(len(olds), len(news)))
        if self._old.root.has_error or self._new.root.has_error:
            return next(filter(differs, pairs), len(pairs))
        # In valid code, a statement that is in its place shows that those further from the edit are too.
        return bisect_left(pairs, True, key=differs)

    def _compare_insides(self, olds: Sequence[Raw], news: Sequence[Raw]) -> Iterator[_Run]:
        """A compound statement whose headers are the same has changed only inside its blocks."""
        old_frames, new_frames = [_frame(self._old, raw) for raw in olds], [_frame(self._new, raw) for raw in news]
        matcher = SequenceMatcher(None, old_frames, new_frames)
        for tag, start, end, new_start, new_end in matcher.get_opcodes():
            if tag == "equal":
                for old, new in zip(olds[start:end], news[new_start:new_end], strict=True):
                    for blocks in zip(_blocks(old), _blocks(new), strict=True):
                        yield from self._compare(*blocks)
                continue
            for module, statements in ((self._old, olds[start:end]), (self._new, news[new_start:new_end])):
                if statements:
                    yield _Run(module, Span(statements[0].start_byte, statements[-1].end_byte))


def _is_alike(old: Raw, new: Raw) -> bool:
    return old.descendant_count == new.descendant_count and not (old.has_error or new.has_error)


def _statements(children: Sequence[Raw]) -> list[Raw]:
    """With what could not be parsed, since searches find names there too."""
    return [raw for raw in children if raw.type != "comment"]


def _keys(module: Module, statements: Sequence[Raw]) -> list[object]:
    """Equal for statements that are certainly parsed alike."""
    text, code = module.text, module.code
    return [
        object()
        if raw.has_error
        else (text[raw.start_byte : raw.end_byte], code[raw.start_byte : raw.end_byte], raw.descendant_count)
        for raw in statements
    ]


def _frame(module: Module, statement: Raw) -> object:
    """A compound statement without its blocks. That of any other statement equals no other."""
    if statement.type not in COMPOUND_STATEMENTS:
        return object()
    return tuple(
        None if raw.type == "block" else object() if raw.has_error else module.source[span_of(raw)]
        for raw in _pieces(statement)
    )


def _blocks(statement: Raw) -> list[Raw]:
    return [raw for raw in _pieces(statement) if raw.type == "block"]


def _pieces(statement: Raw) -> Iterator[Raw]:
    for child in statement.children:
        if child.type in COMPOUND_STATEMENTS:
            yield from _pieces(child)
        elif child.type != "comment":
            yield child
