"""Running ruff wherever the old tools run, or saying which lines would do that."""

from __future__ import annotations

import ast
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial

from packaging.version import Version

from lintfront.ci.decision import Decider
from lintfront.ci.readers.commands import FILES, UNKNOWN, Command
from lintfront.ci.sites import SHELLS, Site, Syntax
from lintfront.config_editing import toml, yaml
from lintfront.config_editing.layout import Uncertain
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.old_tools.catalog import BLACK, ISORT, NAMES, OldTool
from lintfront.migration.old_tools.handover import enforced_jobs
from lintfront.migration.old_tools.inventory import Use, all_uses, hook_config, selection_of
from lintfront.migration.old_tools.options import parse_arguments
from lintfront.migration.runners.sites import Spot, ask_to_lock, block_of, requirements_of, try_edits
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.text import Source
from lintfront.tools.documents import read_document
from lintfront.tools.ruff_arguments import Job

_CHECK, _FORMAT_CHECK, _FORMAT, _SORT = "check", "format --check", "format", "check --select I --fix"
_ACTION = "astral-sh/ruff-action@v3"
_HOOKS = "https://github.com/astral-sh/ruff-pre-commit"
# Of several requirements of ruff in a file, the readers give only the tightest. So an edit is tried with this name.
_STAND_IN = "ruff-on-trial"
_WORD = re.compile(r"""(?:\$?\((?:[^()]|\([^()]*\))*\)|\{+[^{}]*\}+|`[^`]*`|"[^"]*"|'[^']*'|[^\s\\])+""")


@dataclass(frozen=True)
class Counterpart:
    """The command of ruff's that goes beside one of an old tool's."""

    use: Use
    invocation: Command
    """The tool's, or else the one that picks its hook by name."""
    kind: str
    has_paths: bool
    """The old command's. Without them, ruff's config alone chooses the files."""
    version: str

    @property
    def site(self) -> Site:
        return self.invocation.site

    @property
    def installs_itself(self) -> bool:
        return self.site.syntax is Syntax.ACTION or self.use.is_hook or bool(self._installer)

    @property
    def instruction(self) -> str:
        place = self.site.describe(self.use.codebase.root)
        return f"After {place}, with ruff=={self.version} installed, add: {self._text()}"

    def can_run(self, is_required: bool) -> bool:
        """Would CI have ruff there? Where it isn't seen to install the old tool, any requirement of ruff has to do."""
        name, installed = self.use.tool.name, {each.name for each in self.invocation.requirements}
        if self.site.syntax is Syntax.TOX and re.search(rf"list_externals\s*=[^=]*\b{name}\b", self.site.source.text):
            return False
        is_installed = "ruff" in installed if name in installed else is_required
        return is_installed or self.installs_itself or not self.invocation.enforcement

    def guesses(self, source: Source) -> Iterator[Source]:
        if self.site.syntax is not Syntax.ACTION:
            yield from Spot(self.site, source).additions(self._text())
        elif not self.use.is_hook and isinstance(index := self.site.key[-1], int):
            paths = " ".join(self._known_paths) or "."
            inputs = {"version": self.version, "args": f"{self.kind} --force-exclude", "src": paths}
            yield yaml.with_item(read_document(source), self.site.key[:-1], {"uses": _ACTION, "with": inputs}, index)

    def _text(self) -> str:
        syntax, span = self.site.syntax, self.site.span
        text = self.site.source[span] if span and syntax is not Syntax.ACTION else ""
        if syntax is Syntax.PYTHON and (tree := syntax_tree(text)) and tree.body:
            call = next(node for node in ast.walk(tree) if isinstance(node, ast.Call))
            nodes = [call.func], call.args, call.keywords
            (name,), words, keywords = ([ast.get_source_segment(text, x) or "" for x in each] for each in nodes)
            return f"{name}({', '.join([*self._respelt(words, toml.quoted), *keywords])})"
        if syntax is Syntax.WORDS:
            words = [each.rstrip(",") for each in _WORD.findall(text.strip("[]"))]
            return f"[{', '.join(self._respelt(words, toml.quoted))}]"
        return " ".join(self._respelt(_WORD.findall(text), lambda word: word if "*" in word else shlex.quote(word)))

    def _respelt(self, written: Sequence[str], quote: Callable[[str], str]) -> list[str]:
        """With the old command's launcher and, if they can be told from its options, its words for the paths."""
        use, plain = self.use, [each.strip("\"'") for each in written]
        if use.is_hook:
            old, new = selection_of(self.invocation), _hook_ids(self.version)[self.kind.startswith("format")]
            return [each.replace(old, new) if old == bare else each for each, bare in zip(written, plain, strict=True)]
        head, paths = [*map(quote, self._installer or [*self._launcher, "ruff"])], [*map(quote, self._known_paths)]
        program = re.compile(rf"(?<![\w-]){re.escape(self.invocation.program)}(?=[\"']?$)")
        if (at := next((at for at, each in enumerate(written) if program.search(each)), None)) is not None:
            head = head if self._installer else [*written[:at], program.sub("ruff", written[at])]
            own = parse_arguments(use.tool, plain[at + 1 :])
            if self.has_paths and own.values.keys() == use.given.values.keys() and use.paths == use.given.paths:
                paths = [written[plain.index(each, at + 1)] for each in own.paths]
        return [*head, *map(quote, [*self.kind.split(), "--force-exclude"]), *paths]

    @property
    def _known_paths(self) -> list[str]:
        return self.use.paths if self.has_paths and {FILES, UNKNOWN}.isdisjoint("".join(self.use.paths)) else []

    @property
    def _launcher(self) -> list[str]:
        """As `poetry run` or `python -m`."""
        outer = next((each.words for each in self.invocation.callers if each.site == self.site), ())
        return [each for each in outer[: -len(self.invocation.words)] if UNKNOWN not in each]

    @property
    def _installer(self) -> list[str]:
        """For a launcher that also installs."""
        if "pipx" in self._launcher:
            return ["pipx", "run", f"ruff=={self.version}"]
        return ["uvx", f"ruff@{self.version}"] if re.search("uvx|uv tool|--with", " ".join(self._launcher)) else []


def counterparts(codebase: Codebase, decider: Decider, version: str, *, formats: bool) -> list[Counterpart]:
    """One of each kind for the commands that stand together, beside the one that takes the most files."""
    uses = [use for use in all_uses(codebase, decider) if not use.taken.isdisjoint(codebase.files)]
    uses = sorted([use for use in uses if not use.is_advisory] or uses, key=lambda use: -len(use.taken))
    groups: dict[tuple[str, object], list[tuple[Use, Command]]] = defaultdict(list)
    for use in uses:
        assert use.invocation
        if each := next(filter(selection_of, use.invocation.callers), None) if use.is_hook else use.invocation:
            for kind in _kinds(use, {other.tool for other in uses}, formats):
                groups[kind, (block_of(each.site), each.cwd, each.enforcement)].append((use, each))
    found: dict[object, Counterpart] = {}
    for (kind, _), group in groups.items():
        use, invocation = group[0]
        wanted = set().union(*(each.checked for each, _ in group))
        # CI also takes on the files that only hooks checked.
        alike = [each for each in uses if each.tool.job is use.tool.job and use.is_enforced]
        hooked = {path for each in alike if each.is_hook for path in each.checked if path.is_relative_to(use.cwd)}
        wanted |= hooked.difference(*(each.taken for each in alike if each.is_enforced))
        # Without a shell, a glob would reach ruff as it is written.
        has_paths = wanted <= use.taken and (invocation.site.syntax in SHELLS or "*" not in "".join(use.paths))
        # A task that is run in several ways is written once.
        found.setdefault((invocation.site, kind), Counterpart(use, invocation, kind, has_paths, version))
    return sorted(found.values(), key=lambda each: (each.site.from_the_end(), each.kind == _CHECK))


def _kinds(use: Use, tools: Set[OldTool], formats: bool) -> list[str]:
    """A job that no old tool had goes with the other one."""
    writes = not {"i", "in-place"}.isdisjoint(use.given.values)
    if use.tool in (ISORT, BLACK) and use.invocation and use.invocation.site.syntax is not Syntax.ACTION:
        writes = not use.is_hook and {"check", "check-only", "c", "diff"}.isdisjoint(use.given.values)
    if use.tool.is_formatter:
        is_only_job = all(tool.job is Job.FORMAT for tool in tools)
        return [_FORMAT] * formats if writes else [_FORMAT_CHECK] * formats + [_CHECK] * is_only_job
    if writes or use.tool.job is Job.FORMAT:
        return [_SORT] * (use.tool is ISORT)
    return [_CHECK] + [_FORMAT_CHECK] * (formats and not any(tool.is_formatter for tool in tools))


def add_ruff(codebase: Codebase, edits: ConfigEdits, version: str, *, formats: bool) -> None:
    """To the hooks, the requirements, and then the commands: one that CI couldn't run is left to a person."""
    _add_hooks(codebase, edits, version, formats)
    find = partial(counterparts, codebase, version=version, formats=formats)
    needy = {name for each in find(edits.decider) if not each.installs_itself for name in each.use.tool.packages}
    _require_ruff(codebase, edits, needy, version)
    is_required = bool(requirements_of(codebase, ["ruff"], edits.decider))
    if needy and not is_required:
        edits.notes.append(f"No list of requirements has ruff, so install ruff=={version} as you do the old tools.")
    for each in find(edits.decider):
        guesses = each.guesses(edits.current(each.site.source)) if each.can_run(is_required) else ()
        if not try_edits(edits, guesses, partial(_runs_like, each.invocation), adds=True):
            edits.manual.append(each.instruction)


def _add_hooks(codebase: Codebase, edits: ConfigEdits, version: str, formats: bool) -> None:
    """Without `--fix`, which would apply held-back fixes."""
    config, names = hook_config(codebase, edits.decider.files), _hook_ids(version)[: 1 + formats]
    repository = {"repo": _HOOKS, "rev": f"v{version}", "hooks": [{"id": name} for name in names]}
    if config and config.path.parent == codebase.root:
        try:
            edits.record(yaml.with_item(read_document(config), ("repos",), repository))
        except Uncertain:
            edits.manual.append(f"Add {' and '.join(names)} to the hooks in {codebase.name(config.path)}.")


def _hook_ids(version: str) -> tuple[str, str]:
    """Of ruff's own hooks, to lint and to format."""
    return "ruff-check" if Version(version) >= Version("0.12") else "ruff", "ruff-format"


def _require_ruff(codebase: Codebase, edits: ConfigEdits, names: Collection[str], version: str) -> None:
    """In each list that has one of the names, beside the first: in a job, it has to be there by then."""
    firsts = {block_of(site): site for site in requirements_of(codebase, names, edits.decider)}
    done = {block_of(site) for site in requirements_of(codebase, ["ruff"], edits.decider)}
    on_trial = partial(requirements_of, codebase, [_STAND_IN])
    for site in sorted((site for block, site in firsts.items() if block not in done), key=Site.from_the_end):
        source = edits.current(site.source)
        guesses = Spot(site, source).additions(f"{_STAND_IN}=={version}")
        if "--hash" not in source.text and try_edits(edits, guesses, on_trial, adds=True):
            edits.record(source.with_text(edits.current(source).text.replace(_STAND_IN, "ruff")))
            ask_to_lock(codebase, edits, site)
        else:
            edits.manual.append(f"Add ruff=={version} beside the requirement in {site.describe(codebase.root)}.")


def _runs_like(old: Command, decider: Decider) -> list[Command]:
    """Of ruff, in the same folder and as binding."""
    ruffs = (each for each in decider.invocations(NAMES) if each.program in ("ruff", old.program))
    return [each for each in ruffs if each.cwd == old.cwd and each.enforcement >= old.enforcement]


def require_ci(codebase: Codebase, edits: ConfigEdits) -> None:
    """Leaves the lines to add as to-dos. Where the project has no CI that can be read, that is only noted."""
    decider, invocations = edits.decider, edits.decider.invocations(NAMES)
    if not any(each.enforcement for each in invocations):
        edits.warnings += ["No CI job is seen to run ruff."] * (not enforced_jobs(decider))
        return
    # A config shows which jobs are meant.
    configs = set(filter(None, (decider.configs.nearest(path.parent) for path in codebase.files)))
    formats = any(each.value("format") and each.value("format", "exclude") != ["*"] for each in configs)
    lints = any(each.value("lint", "select") for each in configs)
    sample = next(iter(codebase.files), codebase.root / "any.py")
    enforced, version = enforced_jobs(decider), decider.main_command(Job.LINT, sample).ruff.version
    lacking = {*[Job.LINT] * (lints or not enforced), *[Job.FORMAT] * formats} - enforced
    found = counterparts(codebase, decider, version, formats=formats) if lacking else []
    missing = [each for each in found if each.use.is_enforced and each.use.tool.job in lacking]
    edits.manual += [each.instruction for each in missing]
    if not enforced and not missing:
        is_hook = any(each.program == "ruff" and each.site.syntax is Syntax.HOOK for each in invocations)
        way = "pre-commit.ci does, give the hooks a `ci:` key" if is_hook else "one does, use Lintfront's `ci` setting"
        step = f"pip install ruff=={version} && ruff check ." + " && ruff format --check ." * formats
        edits.manual.append(f"No CI job is seen to run ruff. If {way}. Otherwise add the step: {step}")
