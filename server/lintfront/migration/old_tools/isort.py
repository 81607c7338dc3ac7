"""How isort and reorder-python-imports sort, as ruff's settings."""

from __future__ import annotations

from collections.abc import Mapping

from lintfront.migration.old_tools.catalog import ISORT, REORDERER, OldTool, pairs
from lintfront.migration.old_tools.options import Carried, ToolOptions

_LISTS = (
    "known-first-party known-third-party known-local-folder extra-standard-library force-to-top forced-separate "
    "single-line-exclusions classes constants variables"
)
_FLAGS = (
    "combine-as-imports force-single-line force-sort-within-sections case-sensitive order-by-type from-first "
    "length-sort length-sort-straight no-sections split-on-trailing-comma"
)
_SAME = {**dict.fromkeys(_LISTS.split(), list), **dict.fromkeys(_FLAGS.split(), bool)}
_OPTIONS: dict[str, tuple[str, type]] = {
    **{name: (f"lint.isort.{name}", kind) for name, kind in _SAME.items()},
    "known-standard-library": ("lint.isort.extra-standard-library", list),
    "lines-after-imports": ("lint.isort.lines-after-imports", int),
    "lines-between-types": ("lint.isort.lines-between-types", int),
    "src-paths": ("src", list),
}
_ONE_PER_LINE = "force-single-line=1 force-sort-within-sections=1 lexicographical=1"
_HANGING = "multi-line-output=3"
_PROFILES = {
    "black": f"{_HANGING} line-length=88",
    "django": "combine-as-imports=1 multi-line-output=5",
    "pycharm": f"{_HANGING} lines-after-imports=2 force-grid-wrap=2",
    "google": f"{_ONE_PER_LINE} order-by-type=0 line-length=1000 "
    "single-line-exclusions=collections.abc,six.moves,typing,typing_extensions",
    "open_stack": _ONE_PER_LINE,
    "plone": f"{_HANGING} line-length=88 force-single-line=1 force-alphabetical-sort=1",
    "attrs": f"{_HANGING} lines-after-imports=2 lines-between-types=1",
    "hug": f"{_HANGING} line-length=100",
    "wemake": f"{_HANGING} line-length=80",
    "appnexus": f"{_HANGING} line-length=88 force-sort-within-sections=1 order-by-type=0 reverse-relative=1 "
    "sections=FUTURE,STDLIB,THIRDPARTY,FIRSTPARTY,APPLICATION,LOCALFOLDER no-lines-before=LOCALFOLDER",
}
_SECTIONS = {
    "FUTURE": "future",
    "STDLIB": "standard-library",
    "THIRDPARTY": "third-party",
    "FIRSTPARTY": "first-party",
    "LOCALFOLDER": "local-folder",
}
_ALPHABETICAL = {"no-sections": True, "from-first": True, "lines-between-types": 1, "order-by-type": False}
# Ruff wraps imports in one way, its formatter's.
_WRAPPING = {"atomic", "ensure-newline-before-comments", "include-trailing-comma", "use-parentheses"}


def apply_profile(options: ToolOptions) -> None:
    if (profile := str(options.values.get("profile")).strip("\"'")) in _PROFILES:
        options.values = dict(pairs(_PROFILES[profile])) | options.values
        del options.values["profile"]


def carry_sorting(tools: Mapping[OldTool, ToolOptions], carried: Carried) -> None:
    if REORDERER in tools:
        carried.settings |= {"lint.isort.force-single-line": True, "lint.isort.order-by-type": False}
    if not (options := tools.get(ISORT)):
        return
    carried.copy(options, _OPTIONS)
    if options.number("force-grid-wrap"):
        carried.lost.append("isort's `force-grid-wrap`")
    carried.extend("lint.isort.required-imports", (options.text("add-imports") or "").strip().splitlines())

    if options.flag("reverse-relative"):
        carried.settings["lint.isort.relative-imports-order"] = "closest-to-furthest"
    if options.flag("force-alphabetical-sort"):
        carried.settings |= {f"lint.isort.{name}": value for name, value in _ALPHABETICAL.items()}

    sections = options.words("sections")
    own = {name: options.words(f"known-{_spelt(name)}") for name in sections if name not in _SECTIONS}
    if sections and sections != list(_SECTIONS):
        order = [name for name in sections if name in _SECTIONS or own[name]]
        carried.extend("lint.isort.section-order", map(_spelt, order))
    if any(own.values()):
        carried.settings["lint.isort.sections"] = {_spelt(name): names for name, names in own.items() if names}
    carried.extend("lint.isort.no-lines-before", map(_spelt, options.words("no-lines-before")))
    if (default := options.text("default-section")) not in (None, "THIRDPARTY"):
        carried.settings["lint.isort.default-section"] = _spelt(str(default))

    wrapping = options.text("multi-line-output") or "0"
    if wrapping not in ("3", "VERTICAL_HANGING_INDENT") and not options.flag("force-single-line"):
        carried.lost.append(f"isort's `multi-line-output = {wrapping}`: ruff wraps a long import as its formatter does")
    options.words(*_WRAPPING)


def _spelt(section: str) -> str:
    return _SECTIONS.get(section) or section.lower().replace("_", "-")
