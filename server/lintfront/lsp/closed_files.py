"""Findings for files that are not open: published by a workspace check, then kept true as those files change."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.lsp.client import Client
from lintfront.lsp.diagnostics import diagnostic
from lintfront.lsp.documents import Document
from lintfront.lsp.files import Files
from lintfront.lsp.progress import ShowProgress
from lintfront.lsp.workers import Workers
from lintfront.text import Source
from lintfront.workspace import Cancellation, Checked, Workspace, checking, signature

_FILES_PER_STEP = 50


class ClosedFiles:
    def __init__(self, client: Client, files: Files, workspace: Workspace, workers: Workers) -> None:
        self._client = client
        self._files = files
        self._workspace = workspace
        self._workers = workers
        self._covered: dict[Path, object] = {}
        """The files of the last workspace check, with their signatures on disk as last seen."""
        self._projects: list[object] = []
        self._shown: dict[Path, str] = {}
        """The files that have findings on screen, with the URI that those were published under."""

    async def check_all(self, report: ShowProgress) -> tuple[int, int]:
        """Returns how many files were checked, and how many findings they have."""
        self._covered, self._projects = await self._workers.on_request(lambda _: self._survey())
        paths = sorted(self._covered)
        self._clear(self._shown.keys() - self._covered)
        found = 0
        for start in range(0, len(paths), _FILES_PER_STEP):
            report(start, len(paths))
            found += await self._check(paths[start : start + _FILES_PER_STEP])
        return len(paths), found

    def news(self) -> set[Path]:
        """For a worker: the files to check again since the last call. After a config change, all on screen."""
        covered = self._covered
        if not covered:
            return set()
        changed = {path: now for path, seen in covered.items() if (now := signature(path)) != seen}
        covered.update(changed)
        before, self._projects = self._projects, self._current_projects()
        if before != self._projects:
            return {*changed, *self._shown.copy()}
        return {*changed, *map(self._files.editor_path, self._workspace.take_outdated())}

    def recheck(self, paths: Collection[Path]) -> None:
        """These were closed, or changed on disk."""
        if covered := [path for path in paths if path in self._covered and not self._files.at(path)]:
            self._workers.spawn(self._check(covered))

    def opened(self, document: Document) -> None:
        """Its own findings replace these, unless the editor spells its URI in another way."""
        if self._shown.get(document.path) == document.uri:
            del self._shown[document.path]
        self._clear([document.path])

    def keep_only_folders(self) -> None:
        folders = self._files.folders
        self._covered = {path: seen for path, seen in self._covered.items() if any(map(path.is_relative_to, folders))}
        self._clear(self._shown.keys() - self._covered)

    def _survey(self) -> tuple[dict[Path, object], list[object]]:
        projects = self._current_projects()
        paths = [self._files.editor_path(path) for each in self._files.folders for path in self._workspace.files(each)]
        return {path: signature(path) for path in paths}, projects

    def _current_projects(self) -> list[object]:
        """They are replaced whenever a config or a setting changes."""
        return [self._workspace.project(folder) for folder in self._files.folders]

    def _clear(self, paths: Iterable[Path]) -> None:
        for path in list(paths):
            if uri := self._shown.pop(path, None):
                self._client.clear(uri)

    async def _check(self, paths: Sequence[Path]) -> int:
        def check(cancel: Cancellation) -> list[tuple[Source, Checked]]:
            return list(checking.check_files(self._workspace, [path for path in paths if path.exists()], cancel))

        try:
            results = await self._workers.on_request(check)
        except LintfrontError as error:
            self._client.complain("workspace check", [str(error)])
            results = []
        with_findings = set()
        for source, checked in results:
            document = self._files.closed(source)
            self._client.complain((document.path, "closed"), checked.problems, checked.warnings)
            if checked.findings and not self._files.opened_as(document.path):
                diagnostics = [diagnostic(found, document, self._files, self._client.can) for found in checked.findings]
                self._client.publish(document.uri, None, diagnostics)
                self._shown[document.path] = document.uri
                with_findings.add(document.path)
        self._clear(set(paths) - with_findings)
        return sum(len(checked.findings) for _, checked in results)
