"""Phrases that the rules' messages share."""


def counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def quoted(code: str, limit: int = 40) -> str:
    """A piece of the user's code, short enough for one line."""
    line = " ".join(code.split())
    return f"`{line if len(line) <= limit else line[: limit - 1] + '…'}`"
