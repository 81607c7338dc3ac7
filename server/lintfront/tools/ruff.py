"""Ruff, run as its command line, because that is what CI runs."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix, Severity
from lintfront.grouping import grouped
from lintfront.index.disk import stamp
from lintfront.text import Edit, Source, Span
from lintfront.tools import process
from lintfront.tools.ruff_arguments import Job, RuffArguments

TIME_LIMIT = 10.0
"""Seconds for a run on one file, which normally takes hundredths."""
SYNTAX_ERROR = "invalid-syntax"
REPORT_ONLY = ("--no-fix", "--no-fix-only", "--output-format=json")

Diagnostic = Mapping[str, Any]
"""An item of ruff's JSON output."""

_ERRORS = {SYNTAX_ERROR, "E902", "F821"}
_SECONDS_PER_FILE = 0.05
_SECONDS_AVOIDED = 60.0

_hung: dict[object, tuple[float, str]] = {}


class RuffCrash(LintfrontError):
    """Ruff died on its input, rather than refusing its config."""


@dataclass(frozen=True)
class Ruff:
    path: Path
    version: str
    mismatch: str | None = None
    """What to tell the user, if this isn't the version that the project pins."""
    refuses: bool = False
    """The pin is a `required-version`, which ruff itself enforces."""
    installable: str | None = None
    """The pinned version, as `==0.14.0`, if installing it into our cache would end the mismatch."""

    def run(
        self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()
    ) -> subprocess.CompletedProcess[bytes]:
        """Raises unless ruff did its job, with or without findings."""
        if self.refuses:
            raise LintfrontError(self.mismatch)
        if files:
            with tempfile.TemporaryDirectory(prefix="lintfront-") as folder:
                listing = Path(folder, "files")
                # The listing is UTF-8 with a name on each line, which not every name fits.
                names = [str(path) for path in files]
                listing.write_text("\n".join(filter(str.isprintable, names)), encoding="utf-8")
                others = [name for name in names if not name.isprintable()]
                done = run_ruff(self.path, [*arguments, f"@{listing}", *others], cwd, file_count=len(files))
        else:
            done = run_ruff(self.path, arguments, cwd, text=text)
        if done.returncode in (0, 1):
            return done
        cause = _cause(done.stderr) or _ending(done.returncode)
        message = " ".join(filter(None, [f"ruff {self.version} failed: {cause}", self.mismatch]))
        raise (LintfrontError if done.returncode == 2 else RuffCrash)(message)

    def json(self, arguments: Sequence[str], cwd: Path, *, text: str = "", files: Sequence[Path] = ()) -> Any:
        done = self.run(arguments, cwd, text=text, files=files)
        try:
            return json.loads(done.stdout)
        except ValueError:
            cause = _cause(done.stderr) or "its output is not JSON"
            raise LintfrontError(f"ruff {self.version} ({self.path}) failed: {cause}") from None

    def documentation(self, code: str, cwd: Path) -> str:
        """Markdown. Raises for a code that this version doesn't have."""
        return replace(self, refuses=False).run(["rule", code], cwd).stdout.decode(errors="replace").strip()


@dataclass(frozen=True)
class RuffCommand:
    """One way in which CI runs ruff. It works on any file it is given: whether CI would is decided elsewhere."""

    ruff: Ruff
    arguments: RuffArguments
    cwd: Path
    obeys_excludes: bool = False
    """For a command that isn't CI's, so that nothing else has decided."""

    @property
    def words(self) -> list[str]:
        arguments = self.arguments.without("--force-exclude", "--no-force-exclude")
        excluding = "--force-exclude" if self.obeys_excludes else "--no-force-exclude"
        return [arguments.job.subcommand, *arguments.words, "--no-cache", excluding]

    def adding(self, name: str, value: str | None = None) -> RuffCommand:
        return replace(self, arguments=self.arguments.adding(name, value))

    def selecting(self, codes: Sequence[str]) -> RuffCommand:
        return replace(self, arguments=self.arguments.selecting(codes))

    def check(self, source: Source) -> list[Finding]:
        words = [*self.words, *REPORT_ONLY, *_stdin(source)]
        return [to_finding(source, found) for found in self.ruff.json(words, self.cwd, text=source.saved_text)]

    def start_ahead(self, source: Source) -> None:
        """The next `check`, or `format` of the whole file, finds ruff waiting with its config read."""
        words = [*self.words, *(REPORT_ONLY if self.arguments.job is Job.LINT else ()), *_stdin(source)]
        if not self.ruff.refuses:
            process.start_ahead(self.ruff.path, words, cwd=self.cwd, env=_environment())

    def check_files(self, paths: Sequence[Path]) -> dict[Path, list[Diagnostic] | RuffCrash]:
        """Many saved files in one run. A file that crashes ruff costs only itself."""
        try:
            output = self.ruff.json([*self.words, *REPORT_ONLY], self.cwd, files=paths) if paths else []
        except RuffCrash as crash:
            if len(paths) == 1:
                return {paths[0]: crash}
            # Unless ruff crashes on anything, in which case this raises.
            self.check(Source(paths[0], ""))
            half = len(paths) // 2
            return self.check_files(paths[:half]) | self.check_files(paths[half:])
        by_file = grouped((found["filename"], found) for found in output)
        return {path: by_file.get(reported_name(path), []) for path in paths}

    def fix(self, source: Source, *, unsafe: bool = False) -> Source:
        words = ["--fix-only", "--unsafe-fixes" if unsafe else "--no-unsafe-fixes", "--quiet"]
        return self._rewrite(source, words)

    def format(self, source: Source, span: Span | None = None) -> Source:
        """Code that doesn't parse comes back as it is: the linter reports that."""
        words = []
        if span and (source.is_notebook or source.path.suffix == ".md"):
            return source  # Ruff has no ranges there.
        if span:
            start, end = (f"{row + 1}:{column + 1}" for row, column in map(source.position, span))
            words = [f"--range={start}-{end}"]
        try:
            formatted = self._rewrite(source, words)
        except LintfrontError as error:
            if re.search(r"Failed to parse .*\d+:\d+: ", str(error)):
                return source
            raise
        # Given a range, ruff indents a statement that follows a `;` as if it began its line.
        before, after = (len(re.findall(r";(?! \S| *[\r\n#])", each.text)) for each in (source, formatted))
        return source if span and after > before else formatted

    def target_python(self, path: Path) -> tuple[int, int]:
        # The formatter's, since the linter's is "none" where the default applies.
        if found := re.search(r"(?m)^formatter\.\w*target_version = (?:Py3|3\.)(\d+)", self._settings(path)):
            return 3, int(found[1])
        raise LintfrontError(f"ruff {self.ruff.version} does not say which Python it writes {path} for")

    def enabled_rules(self, path: Path) -> dict[str, str]:
        """Each rule's code and name, before any per-file ignore."""
        items = _shown_list(self._settings(path), "linter.rules.enabled")
        return {code or name: name for name, _, code in (item.removesuffix(")").partition(" (") for item in items)}

    def included_globs(self, path: Path) -> list[str]:
        """The kinds of file that ruff takes when it walks a folder."""
        shown, names = self._settings(path), ("file_resolver.include", "file_resolver.extend_include")
        return [item.strip('"') for name in names for item in _shown_list(shown, name)]

    def _settings(self, path: Path) -> str:
        """What ruff makes of a file's config, its version's defaults included. The file has to exist."""
        options = self.arguments.without("--force-exclude", "--no-force-exclude").words
        words = ["check", *options, "--no-force-exclude", "--show-settings"]
        return self.ruff.run(words, self.cwd, files=[path]).stdout.decode(errors="replace")

    def _rewrite(self, source: Source, words: list[str]) -> Source:
        done = self.ruff.run([*self.words, *words, *_stdin(source)], self.cwd, text=source.saved_text)
        if done.returncode and not done.stdout:
            raise LintfrontError(f"ruff {self.ruff.version} failed: {_cause(done.stderr) or 'it gave no output'}")
        return source.with_saved_text(done.stdout.decode())


def run_ruff(
    path: Path, arguments: Sequence[str], cwd: Path, *, text: str = "", file_count: int = 0
) -> subprocess.CompletedProcess[bytes]:
    try:
        stdin = text.encode()
    except UnicodeEncodeError as error:
        raise LintfrontError("ruff cannot read this text: it holds half of a surrogate pair") from error
    # An unsaved file's folder may not exist yet.
    cwd = next(folder for folder in (cwd, *cwd.parents) if folder.is_dir())
    time_limit = TIME_LIMIT + file_count * _SECONDS_PER_FILE
    # Otherwise a ruff that hangs would make every save, and every file of a run, wait out the limit again.
    binary = (path, stamp(path))
    if binary in _hung and time.monotonic() < _hung[binary][0]:
        raise process.TimedOut(_hung[binary][1])
    try:
        return process.run(path, arguments, cwd=cwd, env=_environment(), stdin=stdin, time_limit=time_limit)
    except process.TimedOut as error:
        _hung[binary] = time.monotonic() + _SECONDS_AVOIDED, str(error)
        raise


def reported_name(path: Path) -> str:
    """As ruff's JSON spells it, which differs for a name that isn't UTF-8."""
    return os.fsencode(path).decode(errors="replace")


def to_finding(source: Source, found: Diagnostic) -> Finding:
    # By version, a syntax error has no code, and its message has a prefix.
    code = found["code"] or found.get("name") or SYNTAX_ERROR
    message = found["message"].removeprefix("SyntaxError: ")
    url, noqa_row, fix = found.get("url"), found.get("noqa_row") or 0, found.get("fix")
    cell, fixes = found.get("cell"), []
    # Ruff doesn't say which cell each edit is in.
    if fix and (len(source.cells) < 2 or len(fix["edits"]) < 2):
        edits = [Edit(_span(source, edit, cell), edit["content"] or "") for edit in fix["edits"]]
        # "display-only" in some versions.
        applicability = Applicability(fix["applicability"].replace("-", "").lower())
        fixes.append(Fix.of(fix["message"] or f"Fix {code}", applicability, edits))
    can_be_silenced = noqa_row and code != SYNTAX_ERROR
    return Finding(
        code=code,
        name=found.get("name") or (url.rstrip("/").rpartition("/")[2] if url else code),
        message=message,
        span=_span(source, found, cell),
        severity=Severity.ERROR if code in _ERRORS else Severity.WARNING,
        fixes=tuple(fixes),
        url=url,
        noqa_row=source.row(source.cell_offset(cell, noqa_row - 1, 0)) if can_be_silenced else None,
    )


def _environment() -> dict[str, str]:
    # RUFF_OUTPUT_FILE would send the answer elsewhere, and the others would colour the messages.
    unset = ("RUFF_OUTPUT_FILE", "RUFF_OUTPUT_FORMAT", "FORCE_COLOR", "CLICOLOR_FORCE")
    return {name: value for name, value in os.environ.items() if name not in unset}


def _span(source: Source, located: Diagnostic, cell: int | None) -> Span:
    start, end = (located[key] or {"row": 1, "column": 1} for key in ("location", "end_location"))
    return Span(*(source.cell_offset(cell, place["row"] - 1, place["column"] - 1) for place in (start, end)))


def _shown_list(settings: str, name: str) -> list[str]:
    found = re.search(rf"(?m)^{re.escape(name)} = \[\r?\n((?:\t.*\n)*)", settings)
    return [line.strip().removesuffix(",") for line in found[1].splitlines()] if found else []


def _stdin(source: Source) -> list[str]:
    return [f"--stdin-filename={source.path}", "-"]


def _ending(code: int) -> str:
    return f"killed by {signal.Signals(-code).name}" if -code in set(signal.Signals) else f"exit code {code}"


def _cause(stderr: bytes) -> str:
    """Ruff's complaint on one line, without its warnings or the excerpt of the config that it draws."""
    text = stderr.decode(errors="replace").rpartition("ruff failed")[2].partition("\nFor more information")[0]
    lines = [line.strip().removeprefix("Cause: ").removeprefix("error: ") for line in text.splitlines()]
    cause = ": ".join(line for line in lines if line and not re.match(r"\d*\s*\||warning: ", line))
    return cause if len(cause) <= 500 else f"{cause[:500]}..."
