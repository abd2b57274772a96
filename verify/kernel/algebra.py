"""Rational functions with rational coefficients, over atoms that are trees.

Whoever divides must know that the divisor is not zero. Then no denominator is ever zero,
and equal normal forms have equal values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ..language.errors import Rejected, require
from ..language.tree import ONE, ZERO, Expr, term

Monomial = tuple[tuple[int, int], ...]  # the key of each atom, in order, with its exponent
Polynomial = dict[Monomial, Any]
MAX_PRODUCT, MAX_EXPONENT, MAX_BITS = 400_000, 10_000, 200_000
ATOMS: dict[int, Expr] = {}
_UNIT: Polynomial = {(): fmpq(1)}


@lru_cache(maxsize=1 << 16)
def _times(a: Monomial, b: Monomial) -> Monomial:
    exponents = dict(a)
    for key, n in b:
        exponents[key] = exponents.get(key, 0) + n
        require(abs(exponents[key]) <= MAX_EXPONENT, "an exponent is too large")
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def _add(p: Polynomial, q: Polynomial) -> Polynomial:
    result = dict(p)
    for m, c in q.items():
        result[m] = c = result[m] + c if m in result else c
        if not c:
            del result[m]
    return result


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    if p is _UNIT or q is _UNIT:
        return q if p is _UNIT else p
    require(len(p) * len(q) <= MAX_PRODUCT, "a product is too large")
    if len(q) == 1:  # then no two products are alike
        ((b, y),) = q.items()
        return {_times(a, b) if b else a: x * y for a, x in p.items()}
    result: Polynomial = {}
    for a, x in p.items():
        for b, y in q.items():
            m = _times(a, b) if a and b else a or b
            result[m] = result[m] + x * y if m in result else x * y
    return {m: c for m, c in result.items() if c}


def _lowest(p: Polynomial) -> Monomial:
    """The monomial that divides out of every term, leaving no negative exponent."""
    least: dict[int, int] = {}
    count: dict[int, int] = {}
    for m in p:
        for key, n in m:
            least[key], count[key] = min(n, least.get(key, n)), count.get(key, 0) + 1
    return tuple((key, n) for key, n in sorted(least.items()) if n < 0 or count[key] == len(p))


def _over(p: Polynomial, m: Monomial, c: Any = 1) -> Polynomial:
    return _multiply(p, {tuple((key, -n) for key, n in m): 1 / fmpq(c)}) if m or c != 1 else p


def _to_flint(*polynomials: Polynomial) -> tuple[list[Any], Callable[[Any], Polynomial]]:
    keys = sorted({key for p in polynomials for m in p for key, _ in m})
    ring = fmpq_mpoly_ctx.get(("x", max(1, len(keys))), "lex")

    def dense(m: Monomial) -> tuple[int, ...]:
        exponents = dict(m)
        return tuple([exponents.get(key, 0) for key in keys]) or (0,)

    def back(p: Any) -> Polynomial:
        return {tuple((key, int(n)) for key, n in zip(keys, m, strict=False) if n): c for m, c in p.terms()}

    return [ring.from_dict({dense(m): c for m, c in p.items()}) for p in polynomials], back


class Frac:
    """`num/den` in lowest terms. Monomial denominators are negative exponents of `num`."""

    __slots__ = ("_hash", "_keys", "den", "num")

    def __init__(self, num: Polynomial, den: Polynomial = _UNIT) -> None:
        if not den:
            raise Rejected("division by zero")
        if den is not _UNIT and num:
            lowest = _lowest(den)
            num, den = _over(num, lowest), _over(den, lowest)
            if len(den) > 1 and len(num) > 1:
                shift = _lowest(num)
                (p, q), back = _to_flint(_over(num, shift), den)
                if not (common := p.gcd(q)).is_constant():
                    num, den = _multiply(back(p / common), {shift: fmpq(1)}), back(q / common)
            lead = den[max(den)]
            num, den = _over(num, (), lead), _over(den, (), lead)
        self.num, self.den = num, den if len(den) > 1 and num else _UNIT
        self._hash: int | None = None
        self._keys: frozenset[int] | None = None

    @staticmethod
    def of(value: Frac | Fraction | int) -> Frac:
        if isinstance(value, Frac):
            return value
        return Frac({(): fmpq(value.numerator, value.denominator)} if value else {})

    @staticmethod
    def atom(e: Expr) -> Frac:
        require(ATOMS.setdefault(e.key, e) is e, "two trees have one digest")
        return Frac({((e.key, 1),): fmpq(1)})

    def __bool__(self) -> bool:
        return bool(self.num)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Frac) and self.num == other.num and self.den == other.den)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((frozenset((m, int(c.p), int(c.q)) for m, c in self.num.items()), len(self.den)))
        return self._hash

    def __add__(self, value: Frac | Fraction | int) -> Frac:
        other = Frac.of(value)
        if not self or not other:
            return self or other
        if self.den == other.den:
            return Frac(_add(self.num, other.num), self.den)
        return Frac(
            _add(_multiply(self.num, other.den), _multiply(other.num, self.den)), _multiply(self.den, other.den)
        )

    def __neg__(self) -> Frac:
        result = Frac({m: -c for m, c in self.num.items()})
        result.den = self.den
        return result

    def __sub__(self, other: Frac | Fraction | int) -> Frac:
        return self + -other

    def __mul__(self, value: Frac | Fraction | int) -> Frac:
        other = Frac.of(value)
        return Frac(_multiply(self.num, other.num), _multiply(self.den, other.den))

    def __truediv__(self, value: Frac | Fraction | int) -> Frac:
        other = Frac.of(value)
        return Frac(_multiply(self.num, other.den), _multiply(self.den, other.num))

    def __pow__(self, n: int) -> Frac:
        bits = max((c.height_bits() for c in (*self.num.values(), *self.den.values())), default=0)
        require(abs(n) <= MAX_EXPONENT and abs(n) * bits <= MAX_BITS, "a power is too large")
        if n < 0:
            return Frac.of(1) / self**-n
        if n < 2:
            return self if n else Frac.of(1)
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half

    @property
    def keys(self) -> frozenset[int]:
        if self._keys is None:
            self._keys = frozenset([key for p in (self.num, self.den) for m in p for key, _ in m])
        return self._keys

    @property
    def atoms(self) -> list[Expr]:
        return [ATOMS[key] for key in sorted(self.keys)]

    @property
    def constant(self) -> Fraction | None:
        return None if self.keys else self.constant_term

    @property
    def constant_term(self) -> Fraction:
        """Of the numerator."""
        c = self.num.get((), fmpq(0))
        return Fraction(int(c.p), int(c.q))

    @property
    def denominator(self) -> Frac:
        """The whole denominator, monomials included."""
        return Frac(_over(self.den, tuple(pair for pair in _lowest(self.num) if pair[1] < 0)))

    @property
    def is_polynomial(self) -> bool:
        return self.den is _UNIT and all(n > 0 for m in self.num for _, n in m)

    def split(self, inside: Callable[[Expr], bool]) -> dict[Monomial, Frac]:
        """The coefficient of each monomial in the atoms that are `inside`."""
        chosen = {key for key in self.keys if inside(ATOMS[key])}
        require(not any(key in chosen for m in self.den for key, _ in m), "a denominator cannot be taken out")
        parts: dict[Monomial, Polynomial] = {}
        for m, c in self.num.items():
            parts.setdefault(tuple(p for p in m if p[0] in chosen), {})[tuple(p for p in m if p[0] not in chosen)] = c
        return {m: Frac(parts[m], self.den) for m in sorted(parts)}

    def substitute(self, atom: Expr, value: Frac) -> Frac:
        """Replace an atom, but not where it stands inside another."""
        if atom.key not in self.keys:
            return self

        def put(p: Polynomial) -> Frac:
            return total(c * value ** (m[0][1] if m else 0) for m, c in Frac(p).split(lambda a: a is atom).items())

        return put(self.num) / put(self.den)


def total(parts: Iterable[Frac]) -> Frac:
    """Terms without a denominator are gathered in place, so that a long sum takes linear time."""
    plain: Polynomial = {}
    rest = Frac({})
    for part in parts:
        if part.den is _UNIT:
            for m, c in part.num.items():
                plain[m] = plain[m] + c if m in plain else c
        else:
            rest += part
    return rest + Frac({m: c for m, c in plain.items() if c})


def monomial(m: Monomial) -> Frac:
    return Frac({m: fmpq(1)})


@lru_cache(maxsize=1 << 14)
def factors(p: Frac) -> tuple[Fraction, tuple[tuple[Frac, int], ...]]:
    """A constant and powers of irreducible polynomials, each in one fixed scaling, whose product is `p`."""
    if not p:
        return Fraction(0), ()
    shift = _lowest(p.num)
    found, content = [(monomial(((key, 1),)), n) for key, n in shift], fmpq(1)
    polynomials, back = _to_flint(_over(p.num, shift), p.den)
    for sign, polynomial in zip((1, -1), polynomials, strict=True):
        c, parts = polynomial.factor()
        content *= c**sign
        found += [(Frac(back(part)), sign * int(n)) for part, n in parts]
    return Fraction(int(content.p), int(content.q)), tuple(sorted(found, key=lambda pair: tree(pair[0]).key))


def _balanced(op: str, parts: list[Expr]) -> Expr:
    half = (len(parts) + 1) // 2
    return parts[0] if len(parts) == 1 else Expr(op, _balanced(op, parts[:half]), _balanced(op, parts[half:]))


def _powers(m: Monomial, sign: int) -> Iterator[Expr]:
    for key, n in m:
        if n * sign > 0:  # the square of a norm would be read back as another atom
            yield from [ATOMS[key]] * abs(n) if abs(n) == 1 or ATOMS[key].op == "norm" else [ATOMS[key] ** abs(n)]


def _sum(p: Mapping[Monomial, Any]) -> Expr:
    terms = []
    for m in sorted(p):
        coefficient = [] if p[m] == 1 else [term(Fraction(str(p[m])))]
        top = _balanced("mul", [*coefficient, *_powers(m, 1)] or [ONE])
        terms.append(top / _balanced("mul", bottom) if (bottom := list(_powers(m, -1))) else top)
    return _balanced("add", terms or [ZERO])


@lru_cache(maxsize=1 << 16)
def tree(p: Frac) -> Expr:
    """The one tree that stands for a normal form."""
    return _sum(p.num) if p.den is _UNIT else _sum(p.num) / _sum(p.den)
