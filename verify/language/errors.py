"""What can go wrong: a mistake in the input, a proof that does not check, or a fault of this program."""

import os
import traceback
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from difflib import get_close_matches


@dataclass
class InputError(Exception):
    """Input that cannot be read: the cause, and as much of the place as is known."""

    cause: str
    text: str = ""
    span: tuple[int, int] | None = None
    key: str = ""
    claim: str = ""
    file: str = ""
    line: int = 0

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return InputError, astuple(self)

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.line else self.file
        place = [file, self.claim and f"claim '{self.claim}'", self.key and f"in {self.key}"]
        lines = [": ".join(filter(None, [", ".join(filter(None, place)), self.cause]))]
        if self.text:
            start, end = self.span or (0, len(self.text))
            skip = max(0, start - 70)
            shown = "".join(c if c.isprintable() else " " for c in self.text[skip : start + 90])
            carets = "^" * max(1, min(end - start, 90))
            lines += [f"    {shown}", f"    {' ' * (start - skip)}{carets}"]
        return printable("\n".join(lines))


class Fault(Exception):
    """An internal error. It says nothing about the claim."""

    @staticmethod
    def of(error: Exception) -> "Fault":
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Fault(f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}, line {place.lineno})")

    def __str__(self) -> str:
        return (
            f"Internal error: {self.args[0]}. This is a fault of lemmacheck or of its installation, not of the claim."
        )


def printable(text: str) -> str:
    """Without the control characters that could steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests what was meant, if the word is a likely slip for one that is known."""
    options = sorted(known)
    same = [option for option in options if option.lower() == word.lower()]
    close = same or get_close_matches(word, options, n=1, cutoff=0.66)
    return f" Did you mean `{close[0]}`?" if close else ""


class Rejected(Exception):
    """A proof or an instance does not check."""


def require(condition: object, why: str) -> None:
    if not condition:
        raise Rejected(why)
