"""Isort's options, as ruff's."""

from __future__ import annotations

from lintfront.migration.old_tools.carried import Carried
from lintfront.migration.old_tools.options import ToolOptions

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
_PROFILES: dict[str, dict[str, object]] = {
    "black": {},
    "django": {"combine-as-imports": True},
    "google": {
        "force-single-line": True,
        "force-sort-within-sections": True,
        "order-by-type": False,
        "single-line-exclusions": "typing",
    },
    "open_stack": {"force-single-line": True, "force-sort-within-sections": True},
    "pycharm": {"force-sort-within-sections": True, "lines-after-imports": 2},
}
_SECTIONS = {
    "FUTURE": "future",
    "STDLIB": "standard-library",
    "THIRDPARTY": "third-party",
    "FIRSTPARTY": "first-party",
    "LOCALFOLDER": "local-folder",
}
# Ruff wraps imports in one way, its formatter's.
_WRAPPING = {"atomic", "ensure-newline-before-comments", "force-grid-wrap", "include-trailing-comma", "use-parentheses"}


def carry_isort(options: ToolOptions, carried: Carried) -> None:
    if (profile := options.values.get("profile")) in tuple(_PROFILES):
        options.values = _PROFILES[str(options.text("profile"))] | options.values
    carried.copy(options, _OPTIONS)
    carried.extend("lint.isort.required-imports", (options.text("add-imports") or "").strip().splitlines())

    sections = options.words("sections")
    own = {name: options.words(f"known-{_spelt(name)}") for name in sections if name not in _SECTIONS}
    if sections and sections != list(_SECTIONS):
        order = [name for name in [*sections, *_SECTIONS] if name in _SECTIONS or own[name]]
        carried.extend("lint.isort.section-order", map(_spelt, order))
    if any(own.values()):
        carried.settings["lint.isort.sections"] = {_spelt(name): names for name, names in own.items() if names}
    carried.extend("lint.isort.no-lines-before", map(_spelt, options.words("no-lines-before")))
    if (default := options.text("default-section")) not in (None, "THIRDPARTY"):
        carried.settings["lint.isort.default-section"] = _spelt(str(default))

    is_like_ruff = profile == "black" or options.values.get("multi-line-output") in (3, "3")
    carried.lose_unread("isort", options, {"line-length", *_WRAPPING, *(["multi-line-output"] * is_like_ruff)})


def _spelt(section: str) -> str:
    return _SECTIONS.get(section) or section.lower().replace("_", "-")
