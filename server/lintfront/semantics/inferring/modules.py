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
        return self._inference.remember((location, name), lambda: self._member(location, name)) or self._submodule(
            location, name
        )

    def star_imported(self, name: str, importer: Module) -> Readings:
        """Empty if no star import can bind the name."""
        return self._inference.remember(
            (Modules.star_imported, name, importer), lambda: self._star_imported(name, importer), importer
        )

    def _module(self, dotted: str, importer: Module) -> Readings:
        names = dotted.lstrip(".").split(".")
        if dots := len(dotted) - len(dotted.lstrip(".")):
            location = self._program.find_relative(dots, importer.path)
            dotted = f"{location.name}.{dotted[dots:]}" if location else dotted
        else:
            package = names.pop(0)
            location = self._program.find(package, importer.path)
            if self._libraries.is_modelled(package):
                # The library's own repository is checked by the same model as its users.
                location = location if location and location.file and not location.folder else None
            else:
                location = location or self._program.find_elsewhere(package)
        for name in filter(None, names):
            location = location and self._program.submodule(location, name)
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

    def _star_imported(self, name: str, importer: Module) -> Readings:
        sources = merge(self.imported(Import(dotted), importer) for dotted in reversed(star_imports(importer)))
        return next(filter(None, (self._star_exported(source, name) for source in sources)), ())

    def _star_exported(self, source: Value, name: str) -> Readings:
        if isinstance(source, External):
            known = self._libraries.value_of(f"{source.path}.{name}")
            return (known,) if known and self._libraries.is_exported(source.path, name) else ()
        module = (
            self._program.load(source.location.file)
            if isinstance(source, ModuleValue) and source.location.file
            else None
        )
        if module is None:
            return ()
        listed = _listed_in_all(module)
        if name.startswith("_") if listed is None else name not in listed:
            return ()
        return self.global_variable(module, name) or (UNKNOWN if listed else ())


def _is_extended(module: Module) -> bool:
    """As by `__all__.append(name)`."""
    return any(isinstance(mention.parent, Attribute) for mention in search.mentions(module, "__all__"))


def _listed_in_all(module: Module) -> set[str | None] | None:
    """The names in `__all__`, if it is one plain list."""
    match scopes.exported(module, "__all__"):
        case [scopes.Binding(origin=scopes.Assigned(value=Display() as names))] if not _is_extended(module):
            listed = {constant_text(item) for item in names.items}
            return None if None in listed else listed
    return None
