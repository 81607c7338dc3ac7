"""Findings for programs: ruff's JSON, GitHub's annotations, GitLab's code quality report and SARIF."""

from __future__ import annotations

import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from lintfront.cli.reports import Report
from lintfront.cli.terminal import printable, relative
from lintfront.findings import Severity
from lintfront.text import Position
from lintfront.workspace.rules import find_rule, summary

_JSON = dict[str, object]


def as_json(reports: Sequence[Report]) -> str:
    return json.dumps([_json_item(report) for report in reports], indent=2)


def as_github(reports: Sequence[Report]) -> str:
    return "\n".join(map(_annotation, reports))


def as_gitlab(reports: Sequence[Report]) -> str:
    """A fingerprint leaves out the line, so that a finding that only moves isn't new to a merge request."""
    seen, items = Counter[tuple[str, ...]](), []
    for report in reports:
        name = _from_the_top(report.path)
        seen[same := (name, report.code, report.message)] += 1
        # A notebook is shown as JSON, in which a cell's rows mean nothing.
        begin, end = (1, 1) if report.cell else (report.start.row + 1, report.end.row + 1)
        item = {
            "check_name": report.code,
            "description": f"{report.place}: " * bool(report.cell) + f"{report.code}: {report.message}",
            "severity": "info" if report.severity is Severity.HINT else "major",
            "fingerprint": hashlib.sha256(ascii((*same, seen[same])).encode()).hexdigest(),
            "location": {"path": name, "lines": {"begin": begin, "end": end}},
        }
        items.append(item)
    return json.dumps(items, indent=2)


def as_sarif(reports: Sequence[Report]) -> str:
    from importlib.metadata import version

    rules = {report.code: _sarif_rule(report) for report in reports}
    driver = {"name": "lintfront", "version": version("lintfront"), "rules": [rules[code] for code in sorted(rules)]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": [*map(_sarif_result, reports)]}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


FORMATS = {"json": as_json, "github": as_github, "gitlab": as_gitlab, "sarif": as_sarif}


def json_place(report: Report) -> _JSON:
    return {"filename": str(report.path), "cell": report.cell, **_json_range(report.start, report.end)}


def _json_item(report: Report) -> _JSON:
    fix = report.fix and {
        "applicability": report.fix.applicability,
        "message": report.fix.title,
        "edits": [{"content": text, **_json_range(start, end)} for start, end, text in report.fix.edits],
    }
    return {
        **json_place(report),
        "code": report.code,
        "name": report.name,
        "message": report.message,
        "severity": report.severity,
        "fix": fix,
        "url": report.url,
    }


def _json_range(start: Position, end: Position) -> _JSON:
    return {
        key: {"row": position.row + 1, "column": position.column + 1}
        for key, position in (("location", start), ("end_location", end))
    }


def _from_the_top(path: Path) -> str:
    """Of the repository that the command runs in, which is how CI services name files."""
    top = next((each for each in (Path.cwd(), *Path.cwd().parents) if os.path.lexists(each / ".git")), None)
    return (path.relative_to(top) if top and path.is_relative_to(top) else Path(relative(path))).as_posix()


def _annotation(report: Report) -> str:
    start, end, name = report.start, report.end, _from_the_top(report.path)
    properties: _JSON = {"title": f"lintfront ({report.code})", "file": name}
    if not report.cell:  # GitHub shows a notebook's JSON, in which a cell's rows mean nothing.
        properties |= {"line": start.row + 1, "endLine": end.row + 1}
    if not report.cell and start.row == end.row:  # It rejects columns on several lines.
        properties |= {"col": start.column + 1, "endColumn": end.column + 1}
    listed = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    level = "notice" if report.level is Severity.HINT else report.level
    return f"::{level} {listed}::{_escape(f'{name}:{report.place}: {report.code} {report.message}')}"


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _sarif_rule(report: Report) -> _JSON:
    rule = find_rule(report.code)
    text = _sarif_text(summary(rule) if rule else f"{report.name} ({report.code})")
    return {
        "id": report.code,
        "name": report.name,
        "shortDescription": {"text": report.name},
        # GitHub's code scanning requires both of these.
        "fullDescription": text,
        "help": text | {"markdown": rule.documentation} if rule else _sarif_text(report.url or report.message),
    } | ({"helpUri": report.url} if report.url else {})


def _sarif_result(report: Report) -> _JSON:
    path = Path(relative(report.path))
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")}
    # In a notebook, a region would be one of its JSON.
    region = {"startLine": 1} if report.cell else _region(report.start, report.end)
    result: _JSON = {
        "ruleId": report.code,
        "level": "note" if report.level is Severity.HINT else report.level,
        "message": _sarif_text(f"{report.place}: {report.message}" if report.cell else report.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if (fix := report.fix) and not report.cell:
        edits = [{"deletedRegion": _region(it.start, it.end), "insertedContent": {"text": it.text}} for it in fix.edits]
        change = {"artifactLocation": artifact, "replacements": edits}
        result["fixes"] = [{"description": _sarif_text(fix.title), "artifactChanges": [change]}]
    return result


def _sarif_text(text: str) -> _JSON:
    """A single brace would start a placeholder."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _region(start: Position, end: Position) -> _JSON:
    return {
        "startLine": start.row + 1,
        "startColumn": start.column + 1,
        "endLine": end.row + 1,
        "endColumn": end.column + 1,
    }
