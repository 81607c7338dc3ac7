"""What becomes of a logging method under the project's patches."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.dialects import METHOD_NAMES, STDLIB, STRUCTLOG, varied
from lintfront.logcalls.loggers.members import Members
from lintfront.logcalls.loggers.patches import Patches, Replacement
from lintfront.logcalls.loggers.values import NOT_LOGGING, Logger, Method, MissingMethod, Opaque, unchecked
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Instance


def family_of(reading: Value) -> str:
    match reading:
        case Method(dialect=dialect) | MissingMethod(logger=Logger(dialect=dialect)):
            return dialect.family
    return ""


def patched(reading: Value, patches: Patches, inference: Inference) -> Readings:
    """A patch may not have run yet, so the method as the library has it stays one of the readings."""
    if not (isinstance(reading, Method | MissingMethod) and (family := family_of(reading))):
        return (reading,)
    if obstacles := patches.obstacles(family):
        return obstacles
    logger = reading.logger if isinstance(reading, MissingMethod) else Logger(reading.dialect, reading.evidence)
    assert logger
    custom = [_replaced(reading.name, each, logger, inference) for each in patches.replacements(family, reading.name)]
    if family == STDLIB.family and not logger.dialect.is_adapter:
        custom += [_from_stand_in(reading, stand_in, inference) for stand_in in patches.stand_ins()]
    if isinstance(reading, Method):
        return merge([[_as_set_up(reading, patches)], *custom])
    present = tuple(value for value in merge(custom) if not isinstance(value, MissingMethod))
    return present or patches.additions(family, reading.name) or (reading,)


def _as_set_up(method: Method, patches: Patches) -> Method:
    dialect = method.dialect
    if dialect.family == STRUCTLOG.family and not patches.passes_keywords_as_extra():
        dialect = varied(dialect, keywords_are_extra=False, reserved_extras=frozenset())
    if dialect.drops_extra and patches.may_merge_extra(is_exact=method.is_exact):
        dialect = varied(dialect, drops_extra=False)
    return replace(method, dialect=dialect)


def _replaced(name: str, replacement: Replacement, logger: Logger, inference: Inference) -> Readings:
    readings = Members(inference).as_method(replacement.value, logger)
    unknown = unchecked(f"`{name}` is set to something that isn't followed", replacement.place)
    return tuple(v if isinstance(v, Method) or (isinstance(v, Opaque) and v.cause) else unknown for v in readings)


def _from_stand_in(reading: Method | MissingMethod, stand_in: Value, inference: Inference) -> Readings:
    """What a class given to `setLoggerClass`, or the logger of a replaced `getLogger`, makes of the method."""
    is_wrapper = isinstance(reading, Method) and reading.signature != reading.dialect.methods.get(reading.name)
    name = "info" if is_wrapper else reading.name
    found = merge(map(Members(inference).as_method, stand_in.attribute(name, inference)))
    if is_wrapper:
        # It has a signature of its own, so the class matters only if it takes messages in another way.
        found = tuple(value for value in found if family_of(value) != STDLIB.family)
    if not isinstance(stand_in, Instance):
        return found
    unknown = unchecked(f"{stand_in.definition.name} has its own `{name}`", stand_in.definition)
    return tuple(unknown if value == NOT_LOGGING and name in METHOD_NAMES else value for value in found)
