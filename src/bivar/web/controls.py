"""The library's advice names the command's flags. On a page it must name the controls."""

import re

# Whole phrases, so that a flag in a user's own text stays as it is.
_PHRASES = {
    r"\(--sheet picks another\)": "(Sheet, in Reading options, picks another)",
    r"Leave out --sheet\.": "Clear Sheet, in Reading options.",
    r" --header (\d+)\.": r" Header line \1, in Reading options.",
    r"^--header is": "Header line is",
    r"; --header changes that": "; Header line, in Reading options, changes that",
    r"add --day-first or --month-first": "set Order of dates, in Reading options",
    r"with --day-first or --month-first": "with Order of dates, in Reading options",
    r"\(see --decimal\)": "(see Decimal mark, in Reading options)",
    r"with --decimal \. or --decimal ,": "in Reading options.",
    r"(add|name it with) --missing(=[-+.e\d]+| TEXT| '.{1,80}'| \".{1,80}\")?(?=[.)])": (
        "add it to Missing markers, in Reading options"
    ),
    r"with --form compare, or fit one with fit_curve": "under Other forms",
    r"with --series or series=True": "with the switch under Checks",
    r"in groups, use --by": "in groups, see Groups",
    r"Write it as --[a-z-]+ VALUE": "Give it in its own field",
}
_FLAG = re.compile(r"--(sheet|header|decimal|day-first|missing)\b")


def in_page_terms(text: str) -> str:
    """A message, or some HTML, with each flag that it advises replaced by its control."""
    if "--" in text:
        for phrase, words in _PHRASES.items():
            text = re.sub(phrase, words, text)
    return text


def advised_option(message: str) -> str | None:
    """The reading option that a message offers as the way out."""
    found = _FLAG.search(message)
    return found[1].replace("-", "_") if found else None
