"""Write out recursions and the ends of sums, until a goal speaks of one step."""

from enum import IntEnum
from fractions import Fraction

from ..kernel.algebra import tree
from ..kernel.proofs import NOTHING, times, weight
from ..language.time import Time
from ..language.tree import INDEX, Expr, body_at, bound, eq, ge, term
from .averages import Average
from .exponentials import power_of_sum
from .facts import Known
from .scene import Scene
from .terms import Reference, deep_atoms, references

SHORT = 4  # a recursion or sum of this many steps is written out
_LAWS = {"Sum": ("empty sum", "last term"), "Product": ("empty product", "last factor")}


class Reach(IntEnum):
    """How far back a recursion is unfolded."""

    NONE = 0
    OWN = 1  # to its own lowest index in sight
    ANY = 2  # to the lowest index of any recursion in the goal
    BEYOND = 3  # one step further


def range_terms(e: Expr) -> tuple[Expr, Expr, Expr]:
    """A sum or product as the laws take it: a sequence, and its two ends."""
    return body_at(e, INDEX), e.args[1], e.args[2]


def unfold(scene: Scene, reach: Reach) -> None:
    """Outermost term first, and again after each change."""
    if scene.context.outer is not None:
        return
    recursions, done = scene.statement.recursions, set[Expr]()
    first = [Time.of(e.args[0]) for e in deep_atoms(*scene.values) if e.op == "at" and e.label in recursions]
    for _ in range(60):
        atoms = [e for e in deep_atoms(*scene.values) if e not in done]
        seen = {r for e in (*atoms, *scene.sources) for r in references(e)}
        for e in reversed(atoms):
            if e.op in _LAWS:
                if _unfold_range(scene, e, atoms) or (reach and _unfold_summand(scene, e, atoms)):
                    break
            elif e.op == "pow" and reach and _lower_power(scene, e, atoms):
                break
            elif e.op != "at":
                done.add(e)
            elif e.label in recursions and reach and _is_due(scene, e, reach, seen, first) and scene.unfold(e):
                done.add(e)
                break
        else:
            break


def _unfold_range(scene: Scene, e: Expr, atoms: list[Expr]) -> bool:
    """Take off the last term of a range that is short, or longer than another in sight."""
    empty, last = _LAWS[e.op]
    _, low, high = e.args
    length = Time.of(high).plus(Time.of(low), -1)
    is_short = not length.terms and length.offset < SHORT
    is_longer = any(o.op == e.op and o.args[1] is low and Time.of(o.args[2]).before(Time.of(high)) for o in atoms)
    if scene.rewrite_by(empty, *range_terms(e)) or sum_of_powers(scene, e):
        return True
    return (is_short or is_longer) and scene.rewrite_by(last, *range_terms(e))


def _unfold_summand(scene: Scene, e: Expr, atoms: list[Expr]) -> bool:
    """Write a summand through another of the same range, where their powers or products end one step apart."""

    def has_end(a: Expr) -> bool:
        return a.op == "Sum" and any(b.op in ("pow", "Product") and a.label in b.free for b in a.args[0].walk())

    others = [a for a in atoms if a is not e and a.args[1:] == e.args[1:] and has_end(a)] if has_end(e) else []
    if not others or e.free - scene.context.indices:
        return False
    average, body = Average.opened(e, scene.context)
    hints = tuple(Average.opened(a, scene.context)[1] for a in others)
    inner = Scene(average.inside(scene.context), ge(body), scene.workshop, hints)
    unfold(inner, Reach.OWN)
    if (value := inner.context.value(body)) == scene.context.normal(body):
        return False
    scene.rewrite(*average.applied(eq(body, tree(value)), inner.close(NOTHING)))
    return True


def _lower_power(scene: Scene, e: Expr, atoms: list[Expr]) -> bool:
    """Write q^(n + 1) through q^n, if that is in sight."""
    base, exponent = e.args
    for other in atoms:
        step = (
            scene.context.value(exponent - other.args[1]).constant if other.op == "pow" and other.args[0] is base else 0
        )
        if step and 0 < step <= SHORT and (proof := power_of_sum(scene, base, other.args[1], term(step))):
            scene.rewrite(eq(e, other * base ** term(step)), proof)
            return True
    return False


def _is_due(scene: Scene, member: Expr, reach: Reach, seen: set[Reference], first: list[Time]) -> bool:
    time = Time.of(member.args[0])
    if not time.terms:
        return time.offset - scene.statement.recursions[member.label].last <= SHORT
    if reach == Reach.OWN:
        return any(other.before(time) for label, other in seen if label == member.label)
    return any(other.plus(Time(-1 if reach == Reach.BEYOND else 0)).before(time) for other in first)


def sum_of_powers(scene: Scene, e: Expr) -> bool:
    """Rewrite the sum of t^k to its closed form, which telescoping gives from those of lower powers."""
    if e.op != "Sum" or scene.context.outer is not None:
        return False
    t, normal = bound(e.label), scene.context.normal
    degree = next((k for k in range(5) if normal(e.args[0]) == normal(t**k)), None)
    if degree is None:
        return False
    for k in range(degree + 1):
        atom = Expr("Sum", t**k, *e.args[1:], label=e.label)
        if any(a.op == "Sum" for a in scene.context.value(atom).atoms):
            if not (proof := scene.use("telescoping", INDEX ** (k + 1), *e.args[1:])):
                return False
            value = scene.context.value(atom) - Known.derived(scene.context, proof).value / (k + 1)
            scene.rewrite(eq(atom, tree(value)), times(weight(Fraction(1, k + 1)), proof))
    return True
