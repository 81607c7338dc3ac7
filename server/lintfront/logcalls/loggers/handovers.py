"""The calls through which a wrapper or an override hands a message and its values on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lintfront.logcalls.dialects import FILLED, JOINING, STDLIB, varied
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers.tracing import Altered, Carried, Filled, Part, Trace, altered, filled, is_message
from lintfront.logcalls.loggers.values import Evidence, Method
from lintfront.semantics.inferring.values import Function
from lintfront.semantics.source import search, surroundings, syntax
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Assignment, Attribute, Call, FunctionDef, Name, Node, ParameterKind

# What comes of the values in one of these is for the trace to see.
_ASSIGNMENTS = ("assignment", "augmented_assignment")
FILLED_IN = "its messages are filled in"


@dataclass(frozen=True)
class Handover:
    trace: Trace
    call: Call
    position: int
    """Of the message among the call's arguments."""
    message: Part | Filled | Altered
    has_values: bool
    """Whether the values follow the message."""
    is_packed: bool = False
    """Whether they do so as one tuple."""
    is_always_filled: bool = False
    """Whether the message is read as a format even when there are no values."""

    @property
    def is_bare(self) -> bool:
        return self.message is Part.MESSAGE and not self.has_values

    def applied_to(self, method: Method) -> Method:
        """The method as it behaves after what is done to the message on its way here."""
        if isinstance(state := self.message, Filled):
            return filled_method(method, state, is_always=self.is_always_filled)
        return reworded_method(method, self.trace.function, state) if isinstance(state, Altered) else method


def positional_parameters(function: Function) -> list[syntax.Parameter]:
    kinds = (ParameterKind.POSITIONAL_ONLY, ParameterKind.EITHER)
    return [parameter for parameter in function.definition.parameters if parameter.kind in kinds][function.is_bound :]


def starred(function: FunctionDef, kind: ParameterKind) -> str | None:
    return next((parameter.name for parameter in function.parameters if parameter.kind is kind), None)


def parts_given(function: Function, position: int, *, is_packed: bool = False) -> dict[str, Carried]:
    """What the parameters hold, if the function gets a message at this position and the values after it:
    as one tuple if it `is_packed`, or else as `*args`."""
    rest = starred(function.definition, ParameterKind.VARIADIC)
    names = [parameter.name for parameter in positional_parameters(function)[position:]][: 2 if is_packed else 1]
    parts = [Part.MESSAGE, Part.VALUES]
    given: dict[str, Carried] = {name: (part,) for name, part in zip(names, parts, strict=False)}
    if rest and len(names) < len(parts):
        given[rest] = tuple(parts[len(names) :])
    if keywords := starred(function.definition, ParameterKind.KEYWORDS):
        given[keywords] = (Part.KEYWORDS,)
    return given


def follow(trace: Trace, is_target: Callable[[Handover], bool]) -> tuple[list[Handover], Node | None]:
    """The handovers to a target, through any helpers, and the first place that does something else with the values."""
    reached, obstacle = _follow(trace, is_target)
    states = (each for handover in reached for each in handovers_in(handover.call, handover.trace))
    has_values = bool(trace.holders(Part.VALUES)) and not any(_tests_values(each.trace) for each in reached)
    is_always = has_values and all(isinstance(each.message, Filled) for each in states)
    return [replace(each, is_always_filled=is_always) for each in reached if not each.is_bare], obstacle


def _follow(trace: Trace, is_target: Callable[[Handover], bool]) -> tuple[list[Handover], Node | None]:
    nodes = list(trace.function.body.walk())
    every = [handover for call in nodes if isinstance(call, Call) for handover in handovers_in(call, trace)]
    if all(handover.is_bare for handover in every):
        return [], None
    reached, explained, obstacles = [], [], []
    for handover in every:
        if isinstance(handover.message, Filled):
            explained.append(handover.message.place)
        if is_target(handover):
            reached.append(handover)
            explained.append(handover.call)
            if isinstance(handover.message, Altered) and not handover.has_values:
                obstacles.append(handover.message.place)
        elif handover.has_values and (helper := _helper(handover)):
            inner, obstacle = _follow(helper, is_target)
            reached += inner
            explained += [handover.call] if inner else []
            obstacles += [obstacle] if obstacle else []
    assigned = (node.target.text for node in nodes if isinstance(node, Assignment) and isinstance(node.target, Name))
    named = (
        use for name in dict.fromkeys([*trace.holders(Part.VALUES), *assigned]) for use in uses(trace.function, name)
    )
    values = (use for use in named if Part.VALUES in trace.of(use))
    if any(isinstance(each.message, Filled) and each.message.style is Style.PLAIN for each in reached):
        values = (use for use in values if not (use.parent and use.parent.raw.type == "for_statement"))
    stray = (
        use
        for use in values
        if not (_is_tested(use) or search.around(use, *_ASSIGNMENTS) or any(place.contains(use) for place in explained))
    )
    return reached, next(iter(obstacles), None) or next(stray, None)


def handovers_in(call: Call, trace: Trace) -> Iterator[Handover]:
    """One for each state that the message may be in."""
    arguments = [a for a in call.arguments if a.is_positional or a.keyword in ("msg", "args")]
    for position, argument in enumerate(arguments):
        carried = trace.of(argument.value)
        if not (is_message(carried) or altered(carried)):
            continue
        holder = argument if argument.stars else next(iter(arguments[position + 1 :]), None)
        values = trace.of(holder.value) if holder else ()
        if change := altered([*carried, *values]):
            are_intact = values == (Part.VALUES,) and Part.VALUES not in carried and not filled(carried)
            has_values = are_intact and not any(isinstance(c, Altered) and c.changes_placeholders for c in carried)
            yield Handover(trace, call, position, change, has_values, is_packed=bool(holder and not holder.stars))
            return
        # After `if args: msg, args = msg % args, ()`, only a message without values is still as it came.
        is_emptied = Part.NONE in values and _tests_values(trace)
        for state in carried:
            if isinstance(state, Filled):
                is_filled_twice = set(values) == {Part.VALUES}
                yield Handover(trace, call, position, Altered(call) if is_filled_twice else state, has_values=False)
            elif state is Part.MESSAGE:
                has_values = Part.VALUES in values and not is_emptied
                yield Handover(trace, call, position, state, has_values, is_packed=bool(holder and not holder.stars))
        return


def filled_method(method: Method, filling: Filled, *, is_always: bool) -> Method:
    """The method as it behaves where the project's own code fills the values in."""
    evidence = Evidence(FILLED_IN, filling.place)
    if filling.style is Style.PLAIN:
        return Method(method.name, JOINING, method.signature, evidence, is_exact=False)
    is_caught = any(surroundings.errors_caught_around(filling.place))
    outcome = STDLIB.on_failure if filling.is_lazy else "the call raises into the caller"
    dialect = varied(
        FILLED[filling.style],
        always_formats=is_always,
        formats_at_once=not filling.is_lazy,
        unpacks_mapping=filling.takes_mapping,
        on_failure=FILLED[filling.style].on_failure if is_caught else outcome,
    )
    signature = replace(method.signature, keywords=None) if filling.takes_keywords else method.signature
    return Method(method.name, dialect, signature, evidence, is_exact=False)


def reworded_method(method: Method, function: FunctionDef, change: Altered) -> Method:
    """The method as it behaves where the function changes the message, and leaves the values to the logger."""
    place, cause = change.place, Evidence(f"{title(function)} changes the message", change.place)
    # A function that gets only the message has nothing to fill its fields with.
    is_alone = isinstance(place, Call) and len(place.arguments) == 1 and syntax.last_name(place.callee) not in dir(str)
    return replace(method, dialect=varied(method.dialect, fills_own_fields=not is_alone)).doubted(cause)


def title(function: FunctionDef) -> str:
    return f"{function.owner.name}.{function.name}()" if function.owner else f"{function.name}()"


def taken_keywords(function: FunctionDef, name: str) -> frozenset[str] | None:
    """The keywords that a function takes out of this dict before it hands that on. None if it may take any."""
    taken, is_handed_on = set(), False
    for use in uses(function, name):
        parent = use.parent
        outer = parent and parent.parent
        is_returned = isinstance(parent, syntax.Display) and parent in function.results
        if is_unpacked(use) or _is_processed(use) or is_returned:
            is_handed_on = True
        elif isinstance(parent, Attribute) and isinstance(outer, Call) and parent.member.text == "pop":
            taken.add(constant_text(outer.arguments[0].value) if outer.arguments else None)
        elif isinstance(parent, syntax.Subscript) and outer and outer.raw.type == "delete_statement":
            taken.add(constant_text(parent.indices[0]))
        elif not _is_only_looked_at(use):
            return None
    return frozenset(filter(None, taken)) if is_handed_on and None not in taken else None


def uses(function: FunctionDef, name: str) -> list[Name]:
    return [use for use in search.mentions(function.module, name, function.body.span) if isinstance(use, Name)]


def is_unpacked(use: Node) -> bool:
    """Whether it is the `**keywords` of a call."""
    call = use.parent and use.parent.parent
    return isinstance(call, Call) and any(argument.stars == 2 and argument.value == use for argument in call.arguments)


def _helper(handover: Handover) -> Trace | None:
    match handover.trace.inference.evaluate(handover.call.callee):
        case [Function() as function]:
            return handover.trace.into(function, handover.call)
    return None


def _tests_values(trace: Trace) -> bool:
    return any(_is_tested(use) for name in trace.holders(Part.VALUES) for use in uses(trace.function, name))


def _is_tested(use: Node) -> bool:
    """Whether it only decides if there is anything to fill in."""
    parent = use.parent
    if isinstance(parent, Call) and parent.callee.text == "len":
        return _is_tested(parent.parent if isinstance(parent.parent, syntax.Comparison) else parent)
    if isinstance(parent, syntax.ShortCircuit):
        return all(isinstance(branch, Name) for branch in parent.branches) and _is_tested(parent)
    is_condition = parent is not None and parent.raw.type in ("if_statement", "elif_clause", "not_operator")
    return is_condition or (isinstance(parent, syntax.Conditional) and use not in parent.branches)


def _is_processed(use: Node) -> bool:
    """Whether it is one of the two in `msg, kwargs = self.process(msg, kwargs)`."""
    parent = use.parent
    statement = parent and parent.parent
    call = statement.value if isinstance(statement, Assignment) else parent
    return isinstance(call, Call) and syntax.last_name(call.callee) == "process"


def _is_only_looked_at(keywords: Node) -> bool:
    """Setting an item takes none out either."""
    parent = keywords.parent
    is_lookup = isinstance(parent, Attribute) and parent.member.text in ("get", "setdefault", "update")
    return is_lookup or isinstance(parent, syntax.Subscript | syntax.Comparison) or _is_tested(keywords)
