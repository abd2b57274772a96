"""What a report holds, for the templates to lay out: papers, families of results, and entries."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from platform import python_version
from typing import Any

from ..claims import papers, registry
from ..claims.claim import VERDICTS, Claim, Finding
from ..constants.derivation import Derivation
from ..explain.results import Result
from ..language.symbolic import from_sympy
from . import figures, typesetting

KINDS = ("false as printed", "unstated assumption", "proof gap", "typo")


@dataclass(eq=False)
class Entry:
    """A claim with its result. `against` is the claim from which its statement differs in the marked places."""

    claim: Claim
    result: Result
    anchor: str
    against: Claim | None

    @property
    def short(self) -> str:
        return self.claim.name.partition("/")[2] or self.claim.name

    @property
    def role(self) -> str:
        """What a revision's name adds to the name of the result that it goes back to."""
        return self.claim.name.removeprefix(f"{self.claim.original.name}-") if self.claim.revises else "as stated"

    @property
    def remark(self) -> str:
        return self.claim.note or " ".join(finding.what for finding in self.claim.findings[:1])

    @cached_property
    def statement(self) -> dict[str, list[typesetting.Line]]:
        return typesetting.statement(self.claim, self.against)

    @cached_property
    def derivation(self) -> Derivation | None:
        return self.claim.derivation() if self.claim.derivation else None

    @cached_property
    def steps(self) -> list[tuple[list[str], Any, list[str]]]:
        pairs = zip(self.claim.statement.steps, self.result.steps, strict=True)
        return [
            (typesetting.pieces(step.formula), found, [c.statement.name for c in step.citations])
            for step, found in pairs
        ]

    @cached_property
    def evidence(self) -> str | None:
        return figures.evidence(self.result.simulations)

    @cached_property
    def counterexample(self) -> str | None:
        return figures.counterexample(self.claim, self.result)

    @property
    def closest(self) -> float | None:
        """The greatest share of the bound that a simulation used."""
        return max((s.used for s in self.result.simulations if s.used is not None), default=None)


@dataclass
class Lineage:
    """A result, and those that repair or improve it."""

    members: list[Entry]

    @cached_property
    def derived(self) -> list[Entry]:
        """The members with a derivation of their own."""
        return list({entry.claim.derivation: entry for entry in reversed(self.members) if entry.derivation}.values())[
            ::-1
        ]

    @cached_property
    def constants(self) -> list[dict[str, Any]]:
        """For each constant its printed value, and then its value in each derivation, as LaTeX."""
        rows: dict[str, dict[str, Any]] = {}
        for column, derivation in enumerate(filter(None, (entry.derivation for entry in self.derived))):
            for c in derivation.constants:
                row = rows.setdefault(c.name, {"name": c.name, "printed": None, "values": [None] * len(self.derived)})
                row["values"][column] = typesetting.pieces(from_sympy(derivation.at(c.value))), derivation.agrees(c)
                row["printed"] = row["printed"] or (
                    c.printed is not None and typesetting.pieces(from_sympy(derivation.at(c.printed)))
                )
        return list(rows.values())


@dataclass
class Part:
    """A paper, or the claims that belong to none."""

    title: str
    summary: str
    families: list[Lineage]
    audit: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        return [entry for family in self.families for entry in family.members]

    @property
    def errata(self) -> list[tuple[Finding, Entry]]:
        found: dict[Finding, Entry] = {}
        for entry in (*self.entries, *self.audit):
            found |= {finding: entry for finding in entry.claim.findings if finding not in found}
        return sorted(found.items(), key=lambda pair: KINDS.index(pair[0].kind))

    @property
    def count(self) -> str:
        verdicts = Counter(family.members[0].result.verdict for family in self.families)
        return ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in VERDICTS if verdicts[verdict])

    def _uses(self, entry: Entry) -> Iterator[Entry]:
        """A cited variant that is no entry, such as a lemma's step, stands for nothing in the picture."""
        cited = entry.claim.statement.cited
        return (other for other in self.entries if other.claim.name in cited)

    @property
    def graph(self) -> dict[str, Any] | None:
        """Results that cite nothing on the left; those that rest on them to their right, a row for each."""
        edges = [(used, entry) for entry in self.entries for used in self._uses(entry)]
        depth = dict.fromkeys(self.entries, 0)
        for used, entry in edges * 3:
            depth[entry] = max(depth[entry], depth[used] + 1)
        for family in self.families:
            depth |= {
                entry: max(map(depth.__getitem__, family.members))
                for entry in family.members
                if not depth[entry] and entry is family.members[0]
            }
        columns = [
            [entry for entry in self.entries if depth[entry] == n] for n in range(max(depth.values(), default=0) + 1)
        ]
        height = max(map(len, columns))
        places = {
            entry: (n, (row + 0.5) * height / len(column))
            for n, column in enumerate(columns)
            for row, entry in enumerate(column)
        }
        return {"places": places, "edges": edges, "width": len(columns), "height": height} if edges else None


@dataclass
class Contents:
    parts: list[Part]
    command: str
    seed: int

    @property
    def entries(self) -> list[Entry]:
        """Those of every part, with its audit."""
        return [entry for part in self.parts for entry in (*part.entries, *part.audit)]

    @property
    def versions(self) -> str:
        names = ("lemmacheck", "python-flint", "clarabel", "numpy", "scipy", "sympy", "numba")
        return ", ".join([*(f"{name} {version(name)}" for name in names), f"Python {python_version()}"])

    @staticmethod
    def of(results: Mapping[Claim, Result], command: Sequence[str], seed: int) -> Contents:
        anchors: Counter[str] = Counter()

        def entry(claim: Claim) -> Entry:
            anchors[slug := re.sub(r"[^a-z0-9]+", "-", claim.name.lower()).strip("-")[:60]] += 1
            repair = next(
                (other for other in results if other.revises is claim and results[claim].verdict == "refuted"), None
            )
            return Entry(
                claim,
                results[claim],
                f"r-{slug}" + (f"--{anchors[slug]}" if anchors[slug] > 1 else ""),
                claim.revises or repair,
            )

        grouped: dict[str | None, list[Claim]] = {}
        for claim in results:
            grouped.setdefault(papers.home(claim), []).append(claim)
        parts = []
        for name, claims in grouped.items():
            paper = registry.paper(name) if name else None
            audit = [claim for claim in claims if paper and claim not in paper.claims]
            families: dict[Claim, list[Entry]] = {}
            for claim in (claim for claim in claims if claim not in audit):
                families.setdefault(claim.original, []).append(entry(claim))
            title, summary = (paper.title, paper.summary) if paper else ("Claims", "")
            parts.append(Part(title, summary, list(map(Lineage, families.values())), list(map(entry, audit))))
        return Contents(parts, shlex.join(command), seed)
