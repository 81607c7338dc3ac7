"""The dotted name of a logger: the same wherever it is used, and what the `loggers` setting knows it by."""

from __future__ import annotations

from lintfront.logcalls.loggers.values import Logger, Method
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.values import Class, External, Function, Instance, ModuleValue
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Definition, Name, Node, Subscript, last_name

_MAX_STEPS = 10


def receiver_of(call: Call) -> Node:
    """The logger of `log.info(...)`, or the function that stands for one in `note(...)`."""
    return call.callee.owner if isinstance(call.callee, Attribute) else call.callee


def logger_name(receiver: Node, inference: Inference, steps: int = _MAX_STEPS) -> str:
    """That of the package's factory, the project's class, or else the variable where the trail of assignments ends."""
    values = filter(inference.is_something, inference.evaluate(receiver))
    if known := min(filter(None, (_of_value(value, inference) for value in values)), default=None):
        return known
    match receiver if steps else None:
        case Name() as name if variable := scopes.lookup(name.text, name):
            own = f"{_scope_name(name, variable.scope.start, inference)}.{name.text}"
            return _followed(variable.bindings, own, name.module, inference, steps)
        case Attribute(owner=owner, member=member):
            return _of_attribute(owner, member.text, inference, steps)
        case Call(callee=inner) | Subscript(owner=inner):
            return logger_name(inner, inference, steps - 1)
    return f"{inference.program.module_name(receiver.module.path)}.{last_name(receiver) or '*'}"


def _of_value(value: Value, inference: Inference) -> str | None:
    match value:
        case External(path):
            return path.replace("()", "")
        case Instance(definition) | Class(definition) | Function(definition):
            # Without the brackets, the setting would replace the class or the function, and its signatures with it.
            return f"{_qualified(definition, inference)}()"
        case ModuleValue(location):
            return location.name
        case Method(dialect=dialect) | Logger(dialect):
            return dialect.name
    return None


def _of_attribute(owner: Node, member: str, inference: Inference, steps: int) -> str:
    match inference.evaluate(owner):
        case [ModuleValue(location)] if location.file and (module := inference.program.load(location.file)):
            return _followed(scopes.exported(module, member), f"{location.name}.{member}", module, inference, steps)
        case [Instance(definition) | Class(definition)]:
            bases = inference.classes.readable(definition)
            holders = [base for base in bases if _has(base, member)] or bases[-1:] or [definition]
            return f"{_qualified(holders[-1], inference)}.{member}"
    return f"{logger_name(owner, inference, steps - 1).removesuffix('()')}.{member}"


def _followed(bindings: tuple[scopes.Binding, ...], own: str, home: Module, inference: Inference, steps: int) -> str:
    match [binding.origin for binding in bindings] if steps else ():
        case [scopes.Assigned(Name() | Attribute() | Call() as value)]:
            return logger_name(value, inference, steps - 1)
        case [Import(dotted, str(member))] if location := inference.program.locate(dotted, home.path):
            module = inference.program.load(location.file) if location.file else None
            own, exported = f"{location.name}.{member}", scopes.exported(module, member) if module else ()
            return _followed(exported, own, module, inference, steps - 1) if module else own
    return own


def _has(holder: ClassDef, member: str) -> bool:
    return bool(scopes.members(holder, member) or any(scopes.attribute_assignments(holder.module, member, holder.span)))


def _scope_name(use: Node, scope_start: int, inference: Inference) -> str:
    function = search.enclosing_function(use)
    while function and function.span.start != scope_start:
        function = search.enclosing_function(function)
    return _qualified(function, inference) if function else inference.program.module_name(use.module.path)


def _qualified(definition: Definition, inference: Inference) -> str:
    owner = search.enclosing_class(definition)
    outer = _qualified(owner, inference) if owner else inference.program.module_name(definition.module.path)
    return f"{outer}.{definition.name}"


def imported_name(receiver: Node, inference: Inference) -> str | None:
    """The name that ruff gives it: ruff goes by the import statement, and follows no re-export."""
    if isinstance(receiver, Attribute):
        owner = imported_name(receiver.owner, inference)
        return owner and f"{owner}.{receiver.member.text}"
    match scopes.bindings_of(receiver):
        case [scopes.Binding(origin=Import(module, member))]:
            location = inference.program.locate(module, receiver.module.path) if module.startswith(".") else None
            absolute = location.name if location else module
            return None if absolute.startswith(".") else ".".join(filter(None, [absolute, member]))
    return None
