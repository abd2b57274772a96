"""Which scalar facts bear on the sign of a value. Fewer facts make a quicker search, so the nearest come first."""

from collections.abc import Iterable, Sequence

from ..kernel.algebra import ATOMS, Frac
from ..kernel.normal import Normal
from ..language.tree import Expr
from .facts import Known, linked
from .terms import ANALYTIC, deep_atoms, is_moment

FEW = 12  # among more facts than this, the nearest are tried first


def neighbourhoods(
    normal: Normal, values: Sequence[Frac], moments: Iterable[Expr], facts: Sequence[Known]
) -> Iterable[tuple[Known, ...]]:
    """Growing sets of the facts that speak only of parameters, and of the `moments` that count as numbers."""
    allowed = set(moments)
    keys = {a.key for a in deep_atoms(*values) if not is_moment(a, normal)}
    keys |= {key for value in values for key in value.keys}
    outer = [
        a for value in (*values, *(f.value for f in facts)) for a in value.atoms if a.op in ANALYTIC or a in allowed
    ]
    for atom in reversed(deep_atoms(*map(Frac.atom, dict.fromkeys(outer)))):  # what stands under a root is a number too
        inside = [normal(arg) for arg in atom.args] if atom.op in ANALYTIC else []
        if atom.op == "norm" and atom in allowed:
            inside = [normal(atom**2)]
        allowed.update(a for value in inside for a in value.atoms)
        if atom.key in keys:
            keys.update(key for value in inside for key in value.keys)
    lengths = {a for f in facts for a in f.value.atoms if a.op == "norm"}
    allowed |= {a for a in lengths if set(normal(a**2).atoms) <= allowed}
    facts = [f for f in facts if all(a in allowed or not is_moment(a, normal) for a in f.value.atoms)]

    timed = {key for key in keys if ATOMS[key].op != "name"}
    next_door = keys.union(*(f.value.keys for f in facts if f.value.keys & timed and len(f.value.keys - keys) == 1))
    with_names = next_door | {key for f in facts for key in f.value.keys if ATOMS[key].op == "name"}
    everything = linked(keys, (f.value.keys for f in facts))
    every = [f for f in facts if f.value.keys <= everything]
    rings = [keys, next_door, with_names, everything] if len(every) > FEW else [everything]
    return dict.fromkeys(tuple(f for f in every if f.value.keys <= ring) for ring in rings)
