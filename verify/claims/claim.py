"""A claim."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ..language.errors import InputError, nearest, printable
from ..language.printing import latex, text
from ..language.reading import KEYS, extended, read_statement, require_keys
from ..language.tree import Expr
from .registry import registered

if TYPE_CHECKING:
    from ..constants.derivation import Derivation
    from ..constants.setting import Model
    from ..montecarlo.experiment import Experiment

VERDICTS = ("proved", "refuted", "undefined", "vacuous", "unknown")
FILE_KEYS = (*KEYS, "source", "expect", "note", "witness", "revises", "setting", "extends")


@dataclass(frozen=True)
class Finding:
    """Something to correct in a paper, with its smallest repair."""

    kind: Literal["typo", "unstated assumption", "proof gap", "false as printed"]
    what: str
    repair: str


class Claim:
    """Takes the keys of a claim file (docs/claims.md), and raises `InputError` at a mistake.

    In Python a step may cite a `Claim`, and a claim may carry `experiments`, `findings` and the
    `derivation` of its constants.
    """

    def __init__(
        self,
        name: str = "claim",
        *,
        experiments: Sequence[Experiment] = (),
        derivation: Callable[[], Derivation] | None = None,
        findings: Sequence[Finding] = (),
        **fields: Any,
    ) -> None:
        self.name, self.fields = name, {"name": name, **fields}
        self.experiments, self.derivation, self.findings = tuple(experiments), derivation, tuple(findings)
        self.source, self.note = fields.get("source", ""), fields.get("note", "")
        self.expect, self.witness = fields.get("expect", "proved"), fields.get("witness")
        caller = sys._getframe(1)
        self.place = caller.f_code.co_filename, caller.f_lineno
        try:
            require_keys(fields, FILE_KEYS)
            for key in ("name", "source", "note", "expect"):
                if not isinstance(getattr(self, key), str):
                    raise InputError(f"`{key}` must be text in quotes.", key)
            self.source, self.note = _prose(self.source), _prose(self.note)
            if self.expect not in VERDICTS:
                hint = nearest(self.expect, VERDICTS) or f" They are {', '.join(VERDICTS)}."
                raise InputError(f"`{self.expect}` is not a verdict.{hint}", self.expect, key="expect")
            if "extends" in fields:
                self.fields = extended(_named(self.fields.pop("extends")).fields, self.fields)
            self.statement = read_statement(self.fields, lambda target: _named(target).statement)
            self.revises = _named(fields["revises"]) if "revises" in fields else None
            if "setting" in fields:
                _ = self.model
        except InputError as error:
            error.claim, error.file, error.line = str(name), *self.place
            raise error.with_traceback(None) from None

    @property
    def original(self) -> Claim:
        return self.revises.original if self.revises else self

    @cached_property
    def model(self) -> Model:
        """The claim as formulas in its parameters."""
        from ..constants.setting import Model

        return Model.of(self.statement, self.fields.get("setting", {}))

    def replace(self, **changes: Any) -> Claim:
        """A copy with some keys changed."""
        extras = {"experiments": self.experiments, "derivation": self.derivation, "findings": self.findings}
        return Claim(**{**self.fields, **extras, **changes})

    def variant(self, name: str, **changes: Any) -> Claim:
        """Another claim in the same setting: the declarations, definitions, hypotheses and `show` carry over."""
        shared = {key: value for key, value in self.fields.items() if key in (*KEYS, "source") and key != "steps"}
        return Claim(**{**shared, "name": name, **changes})

    def parts(self, show: Callable[[Expr], str]) -> dict[str, list[str]]:
        """The statement, with each formula written by `show`."""
        s = self.statement
        described = {label: d for label, d in s.declared.items() if d.properties or d.kind == "noise"}
        return {
            "given": [
                f"{show(s.reference(label))}: " + ", ".join(map(show, d.properties or [Expr("noise")]))
                for label, d in described.items()
            ],
            "let": [show(Expr("==", *line)) for d in s.definitions.values() for line in d.lines],
            "assume": list(map(show, s.assume)),
            "show": list(map(show, s.show.args if s.show.op == "and" and s.show.size > 40 else [s.show])),
        }

    def __str__(self) -> str:
        rows = [
            ((key if i == 0 else ""), line) for key, lines in self.parts(text).items() for i, line in enumerate(lines)
        ]
        return "\n".join([printable(self.name), *(f"  {key:<7}{line}" for key, line in rows)])

    def __repr__(self) -> str:
        return f"<Claim {self.name}>"

    def _repr_latex_(self) -> str:
        rows = [
            ((key if i == 0 else ""), line) for key, lines in self.parts(latex).items() for i, line in enumerate(lines)
        ]
        return r"\begin{align*}" + r"\\".join(rf"&\text{{{key}}} && {line}" for key, line in rows) + r"\end{align*}"


def _prose(words: str) -> str:
    r"""In double quotes, the `\b` of `\beta` is an escape. Put back the letters that such escapes took from LaTeX."""
    escapes = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\r": "r", "\n": "n"}
    commands = r"[\a\x08\f\v](?=[a-z])|\t(?=au\b|heta|imes|ilde|frac|ext)|\r(?=ho(?![a-z])|angle|Vert)|\n(?=abla)"

    def restored(match: re.Match[str]) -> str:
        return "\\" + escapes[match[0]]

    def in_mathematics(match: re.Match[str]) -> str:
        return re.sub(r"[\t\r](?=[a-zA-Z])|\n(?=(u|eq?|ot|orm)(?![a-z]))", restored, match[0])

    return printable(re.sub(r"\$[^$]*\$", in_mathematics, re.sub(commands, restored, words)))


def _named(target: Any) -> Claim:
    if isinstance(target, Claim):
        return target
    found: list[Claim] = registered(target) if isinstance(target, str) and "/" in target else []
    if len(found) != 1:
        raise InputError(f"`{target}` is neither an earlier claim of the file nor a result of a paper.", str(target))
    return found[0]
