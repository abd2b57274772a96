"""The data behind the sliders: the trees that were checked, as nested lists for the page's script to evaluate."""

import shlex
from typing import Any

from ..claims import papers
from ..constants.derivation import Derivation
from ..constants.setting import evaluate
from ..language.printing import latex, latex_name, text
from ..language.symbolic import from_sympy
from ..language.tree import Expr
from .contents import Entry, Lineage


def tree(e: Expr) -> Any:
    """A number, a name, or an operation followed by its arguments."""
    if e.op == "num":
        return max(-1e308, min(1e308, evaluate(e, {})))
    return e.label if e.op == "name" else [e.op, *map(tree, e.args)]


def _member(entry: Entry) -> dict[str, Any]:
    claim, model, derivation = entry.claim, entry.claim.model, entry.derivation or Derivation({}, [])
    known = {*model.inputs, *model.choices, *model.derived}
    extras: dict[str, Any] = {}  # the symbols of the derivation that the claim lacks, with their defaults
    for name, symbol in sorted(derivation.symbols.items(), key=lambda pair: (pair[1] in derivation.choices, pair[0])):
        if name not in known:
            extras[name] = tree(from_sympy(derivation.choices.get(symbol, 1)))
    constants = [
        {
            "name": c.name,
            "value": tree(from_sympy(c.value)),
            "printed": None if c.printed is None else tree(from_sympy(c.printed)),
        }
        for c in derivation.constants
    ]
    labels = {
        name: latex(model.opaque[name]) if name in model.opaque else latex_name(name)
        for name in (*model.inputs, *model.choices, *model.derived, *extras)
    }
    return {
        "name": claim.name,
        "role": entry.role,
        "verdict": entry.result.verdict,
        "anchor": entry.anchor,
        "target": shlex.quote(claim.name if papers.home(claim) else f"{claim.place[0]}::{claim.name}"),
        "labels": labels,
        "inputs": model.inputs,
        "opaque": list(model.opaque),
        "whole": model.whole,
        "choices": {
            name: {"side": c.side, "limits": [[tree(e), why] for e, why in c.limits]}
            for name, c in model.choices.items()
        },
        "derived": {name: tree(e) for name, e in model.derived.items()},
        "extras": extras,
        "constants": constants,
        "conditions": [[text(written), tree(e)] for written, e in model.conditions],
        "bound": tree(model.bound),
        "terms": [[text(written), tree(e)] for written, e in model.terms],
        "goal": model.target and tree(model.target),
    }


def data(families: list[Lineage]) -> list[list[dict[str, Any]]]:
    return [list(map(_member, family.members)) for family in families]
