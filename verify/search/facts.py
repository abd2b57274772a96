"""Facts with their proofs, and small tools for rational functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from ..kernel import proofs
from ..kernel.algebra import Frac, Monomial, tree
from ..kernel.context import Context
from ..kernel.proofs import POSITIVE_ONE, Proof
from ..kernel.rules import derive
from ..language.tree import ZERO, Expr

Item = TypeVar("Item")
Wrap = Callable[[Proof], Proof]


@dataclass(frozen=True)
class Known:
    """`value` is ">=", ">" or "==" to zero, by this proof."""

    value: Frac
    sign: str
    proof: Proof

    @staticmethod
    def derived(context: Context, proof: Proof) -> Known:
        fact = derive(context, proof)
        return Known(
            fact.value, fact.sign, proof if proof.rule == "fact" and not proof.premises else proofs.apart(proof)
        )


UNITY = Known(Frac.of(1), ">", POSITIVE_ONE)


def square_of(p: Frac) -> Proof:
    return proofs.square(tree(p))


def as_fact(p: Frac, sign: str, proof: Proof) -> Proof:
    """Turn a proof of a goal into a fact. `p` must be a polynomial, to be read back as itself."""
    return proofs.shown(Expr(sign, tree(p), ZERO), proof)


@lru_cache(maxsize=1 << 16)
def coefficients(p: Frac, x: Expr) -> dict[int, Frac]:
    """The coefficient of each power of an atom that is not in the denominator."""
    return {m[0][1] if m else 0: c for m, c in p.split(lambda a: a is x).items()}


def by_terms(p: Frac, chosen: Callable[[Expr], bool]) -> dict[Monomial, Frac]:
    """The coefficient of each monomial in the chosen atoms, where those in the denominator count as numbers."""
    below = p.denominator.keys
    return p.split(lambda a: a.key not in below and chosen(a))


def divide(p: Frac, divisor: Frac, x: Expr) -> tuple[Frac, Frac]:
    """Quotient and remainder, as polynomials in one atom."""
    degree = max(by := coefficients(divisor, x))
    quotient = Frac.of(0)
    while p and (top := max(terms := coefficients(p, x))) >= degree:
        part = terms[top] / by[degree] * Frac.atom(x) ** (top - degree)
        quotient, p = quotient + part, p - part * divisor
    return quotient, p


def size(p: Frac) -> int:
    return sum(1 + len(m) for m in p.num) + 3 * (len(p.den) - 1)


def raised(proof: Proof, n: int) -> list[Proof]:
    """The factors of a fact's n-th power."""
    return [proof if n > 0 else proofs.inverse(proof)] * abs(n)


def linked(start: Iterable[Item], groups: Iterable[Set[Item]]) -> set[Item]:
    """All that is reached from the start through groups that overlap."""
    reached, waiting = set(start), list(groups)
    while touching := [group for group in waiting if not reached.isdisjoint(group)]:
        waiting = [group for group in waiting if reached.isdisjoint(group)]
        reached.update(*touching)
    return reached


@lru_cache(maxsize=1 << 16)
def formulas_in(proof: Proof) -> frozenset[Expr]:
    """The known formulas that a proof names."""
    own = proof.terms[:1] if proof.rule in ("fact", "sum", "rewrite") else ()
    return frozenset(own).union(*map(formulas_in, proof.premises))
