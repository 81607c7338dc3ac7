"""`check --unchecked`: the logging calls that can't be checked, by cause."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from click import style

from lintfront.cli.machine_output import json_place
from lintfront.cli.reports import Note, Report
from lintfront.cli.terminal import count, printable, relative


def as_text(calls: Sequence[Report], *, lists_calls: bool) -> Iterator[str]:
    causes = _by_cause(calls)
    for cause, group in causes:
        place = style(printable(f"{relative(cause.path)}:{cause.place}"), bold=True)
        yield f"{place}: {printable(cause.message)} ({count(len(group), 'call')})"
        for call in group if lists_calls else ():
            yield printable(f"    {relative(call.path)}:{call.place}")
    if calls:
        yield f"{count(len(calls), 'logging call')} can't be checked in full, for {count(len(causes), 'cause')}."
    else:
        yield "Every logging call that was found can be checked."


def as_json(calls: Sequence[Report]) -> str:
    causes = [
        {
            "reason": cause.message,
            "filename": str(cause.path),
            "cell": cause.cell,
            "row": cause.start.row + 1,
            "calls": [*map(json_place, group)],
        }
        for cause, group in _by_cause(calls)
    ]
    return json.dumps(causes, indent=2)


def _by_cause(calls: Sequence[Report]) -> list[tuple[Note, list[Report]]]:
    """The cause that costs the most calls comes first."""
    groups = defaultdict(list)
    for call in calls:
        groups[call.notes[0]].append(call)
    return sorted(groups.items(), key=lambda item: -len(item[1]))
