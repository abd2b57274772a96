"""A paper of claims, and the claims that belong together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .claim import Claim
from .registry import audit, names, paper


@dataclass(frozen=True)
class Paper:
    """What a package registers under the entry point group `lemmacheck.papers`.

    `audit` gives the displayed lines of the proofs. It is called only when `PAPER/audit` is wanted.
    """

    title: str
    summary: str
    results: Sequence[Claim]
    improved: Sequence[Claim] = ()
    audit: Callable[[], Sequence[Claim]] = tuple

    @property
    def claims(self) -> list[Claim]:
        return [*self.results, *self.improved]


def home(claim: Claim) -> str | None:
    """The paper that a claim is part of."""
    title = claim.name.partition("/")[0]
    return title if title in names() and (claim in paper(title).claims or claim in audit(title)) else None


def family(claim: Claim, among: Sequence[Claim] = ()) -> list[Claim]:
    """The result that a claim goes back to, and all that revise it: in its paper, or `among` these."""
    others = [*(paper(title).claims if (title := home(claim)) else []), *among, claim]
    return list(dict.fromkeys([claim.original, *(other for other in others if other.original is claim.original)]))
