"""What importing a module, or a name from one, gives."""

from __future__ import annotations

from lintfront.semantics.inferring.inference import UNKNOWN, Inference, ModuleLookup, Readings, Value, merge
from lintfront.semantics.inferring.values import External, ModuleValue
from lintfront.semantics.project.program import Location
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.imports import Import, star_imports
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Display


class Modules(ModuleLookup):
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._program = inference.program
        self._libraries = inference.libraries

    def imported(self, imported: Import, importer: Module) -> Readings:
        module = self._inference.remember(
            (Modules.imported, imported.module, importer), lambda: self._module(imported.module, importer), importer
        )
        return self._inference.attribute(module, imported.member) if imported.member else module

    def member(self, location: Location, name: str) -> Readings:
        variable = self._inference.remember((location, name), lambda: self._member(location, name))
        return variable or self._submodule(location, name)

    def star_imported(self, name: str, importer: Module) -> Readings:
        """Empty if no star import can bind the name."""

        def find() -> Readings:
            sources = merge(self.imported(Import(dotted), importer) for dotted in reversed(star_imports(importer)))
            return next(filter(None, (self._star_exported(source, name) for source in sources)), ())

        return self._inference.remember((Modules.star_imported, name, importer), find, importer)

    def _module(self, dotted: str, importer: Module) -> Readings:
        if self._libraries.is_modelled(dotted.partition(".")[0]):
            # The library's own repository is checked by the same model as its users.
            found = None if "." in dotted else self._program.find(dotted, importer.path)
            location = found if found and not found.folder else None
        else:
            location = self._program.locate(dotted, importer.path)
        dots = len(dotted) - len(dotted.lstrip("."))
        if dots and (package := self._program.find_relative(dots, importer.path)):
            dotted = f"{package.name}.{dotted[dots:]}"
        return (ModuleValue(location),) if location else self._inference.external(dotted)

    def _member(self, location: Location, name: str) -> Readings:
        dotted = f"{location.name}.{name}"
        if stated := self._libraries.override(location.name, name):
            return (stated,)
        is_library = location.is_installed or self._libraries.is_modelled(location.name)
        if is_library and (known := self._libraries.value_of(dotted)):
            return (known,)
        module = self._program.load(location.file) if location.file else None
        found = self.global_variable(module, name) if module else ()
        # Importing a submodule anywhere replaces whatever a star import bound to its name.
        is_shadowed = module and found and not scopes.exported(module, name) and self._program.submodule(location, name)
        return merge([found, self._submodule(location, name)]) if is_shadowed else found

    def global_variable(self, module: Module, name: str) -> Readings:
        bindings = scopes.exported(module, name)
        return self._inference.of_bindings(bindings, module) if bindings else self.star_imported(name, module)

    def _submodule(self, location: Location, name: str) -> Readings:
        child = self._program.submodule(location, name)
        return (ModuleValue(child),) if child else self._inference.external(f"{location.name}.{name}")

    def _star_exported(self, source: Value, name: str) -> Readings:
        if isinstance(source, External):
            known = self._libraries.value_of(f"{source.path}.{name}")
            return (known,) if known and self._libraries.is_exported(source.path, name) else ()
        file = source.location.file if isinstance(source, ModuleValue) else None
        if not (module := self._program.load(file) if file else None):
            return ()
        listed = _listed_in_all(module)
        if name.startswith("_") if listed is None else name not in listed:
            return ()
        return self.global_variable(module, name) or (UNKNOWN if listed else ())


def _listed_in_all(module: Module) -> set[str | None] | None:
    """The names in `__all__`, if it is one plain list that nothing extends, as `__all__.append(name)` would."""
    extensions = (each for each in search.mentions(module, "__all__") if isinstance(each.parent, Attribute))
    match scopes.exported(module, "__all__"):
        case [scopes.Binding(origin=scopes.Assigned(value=Display() as names))] if not any(extensions):
            listed = {constant_text(item) for item in names.items}
            return None if None in listed else listed
    return None
