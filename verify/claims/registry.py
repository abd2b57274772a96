"""What installed packages register under the entry point groups `lemmacheck.papers` and `lemmacheck.libraries`.

A library is a paper that is checked only when it is named or cited.
"""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import Any

from ..language.errors import InputError, nearest


@cache
def _entry_points() -> EntryPoints:
    installed = entry_points()
    return EntryPoints((*installed.select(group="lemmacheck.papers"), *installed.select(group="lemmacheck.libraries")))


def names() -> list[str]:
    return sorted(_entry_points().names, reverse=True)


def defaults() -> list[str]:
    """The papers, without the libraries."""
    return [name for name in names() if _entry_points()[name].group == "lemmacheck.papers"]


@cache
def paper(name: str) -> Any:
    """The `Paper` of this name."""
    return _entry_points()[name].load()


@cache
def audit(name: str) -> Sequence[Any]:
    return list(paper(name).audit())


def registered(name: str) -> list[Any]:
    """The claims that `storm`, `storm/lemma-1`, `storm/improved` or `storm/audit` stands for."""
    known: dict[str, Sequence[Any]] = {}
    title = name.partition("/")[0]
    if title in names():
        known |= {claim.name: [claim] for claim in paper(title).claims}
        known |= {title: paper(title).claims, f"{title}/improved": paper(title).improved}
        if name not in known:
            known |= {claim.name: [claim] for claim in audit(title)} | {f"{title}/audit": audit(title)}
    if not known.get(name):
        raise InputError(f"there is no file or result `{name}`.{nearest(name, {*known, *names()} - {name})}")
    return list(known[name])
