"""The laws of a declared function, map or scaling, at the points of a goal."""

from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import chain, permutations, product

from ..kernel.algebra import tree
from ..kernel.proofs import law, times, weight
from ..kernel.rules import derive
from ..language.schemas import schema
from ..language.statement import Statement
from ..language.tree import Expr
from ..theories import LAWS
from ..theories.declarations import VECTOR, variables
from .equations import orient
from .facts import Known
from .scene import Scene
from .terms import closed_nodes, deep_atoms

MAX_POINTS = 6
Points = dict[Expr, list[Expr]]  # for each function, where it is looked at


class Role(Enum):
    """What a law is good for, by its form."""

    SIGN = "it speaks of no point"
    AT_A_POINT = "it speaks of one point"
    PAIR = "it compares two points"
    STRONG = "it is marked as strong"
    IN_NORM = "it has a norm that is not squared"


QUADRATIC = (Role.SIGN, Role.AT_A_POINT, Role.PAIR)


def _points_in(title: str) -> list[str]:
    return [label for label, sort in schema(title).variables.items() if sort == VECTOR]


@cache
def role(title: str) -> Role:
    nodes = list(schema(title).show.walk())
    if any(arg.op == "norm" and e.op != "pow" for e in nodes for arg in e.args):
        return Role.IN_NORM
    if LAWS[title].strong:
        return Role.STRONG
    return (Role.SIGN, Role.AT_A_POINT, Role.PAIR)[min(len(_points_in(title)), 2)]


@lru_cache(maxsize=4096)
def laws_of(statement: Statement, subject: Expr) -> list[tuple[str, dict[str, Expr]]]:
    """Each law that is about this name, with values for its variables other than the points."""
    has, found = _strongest(statement.has(subject)), []
    for title, declared in LAWS.items():
        label, sort = next(iter(variables(declared.over).items()), ("", ""))
        needed = {text.partition("(")[0] for text in declared.has}
        if sort == statement.sort(subject) and needed <= {prop.op for prop in has}:
            patterns = schema(title).has
            for chosen in product(*([prop for prop in has if prop.op == pattern.op] for pattern in patterns)):
                pairs = [
                    zip(pattern.args, prop.args, strict=True) for pattern, prop in zip(patterns, chosen, strict=True)
                ]
                found.append((title, {label: subject} | {variable.label: value for variable, value in chain(*pairs)}))
    return found


def _strongest(has: Sequence[Expr]) -> list[Expr]:
    """Without a property such as strongly_convex(-L), where the name also has it without the minus sign."""

    def is_negative(prop: Expr) -> bool:
        return any(arg.op == "neg" for arg in prop.args)

    return [p for p in has if not is_negative(p) or all(is_negative(other) for other in has if other.op == p.op)]


def law_facts(scene: Scene, points: Points, *roles: Role) -> Iterator[Known]:
    for subject, where in points.items():
        for title, values in laws_of(scene.statement, subject):
            if role(title) not in roles:
                continue
            labels = _points_in(title)
            for chosen in permutations(where, len(labels)):
                scene.workshop.budget.spend(0.3)
                given = values | dict(zip(labels, chosen, strict=True))
                proof = scene.use(title, *(given[label] for label in schema(title).variables))
                if proof:
                    fact = derive(scene.context, proof)
                    yield Known(fact.value, fact.sign, proof)


def points_of(scene: Scene, wide: bool) -> Points:
    """Where each function is looked at. A mean is also looked at where its samples are."""
    context, statement = scene.context, scene.statement
    given = [h for h in statement.hypotheses if h.op != "ForAll"]
    nodes = [
        *deep_atoms(*scene.values),
        *closed_nodes([*scene.sources, *given, *(scene.trees if wide else [])], context.indices),
    ]
    found: dict[Expr, dict[Expr, None]] = {}
    for e in nodes:
        if e.op in ("call", "grad"):
            f, x = e.args[0].map(context.normal.index), tree(context.value(e.args[1]))
            for g in (f, *statement.given(f, "mean")):
                found.setdefault(g, {})[x] = None
    for f, points in found.items():
        for mean_of_f in statement.given(f, "mean") if wide else []:
            points |= found[mean_of_f]
    return {f: list(points)[:MAX_POINTS] for f, points in found.items()}


def straighten(scene: Scene) -> None:
    """A function whose least and greatest curvature are the same has an affine gradient."""
    normal, statement = scene.context.normal, scene.statement
    for f, (x, *others) in points_of(scene, wide=False).items():
        for mu, high in product(statement.given(f, "strongly_convex"), statement.given(f, "smooth")):
            for y in others if normal(mu) == normal(high) else []:
                error = Expr("grad", f, y) - Expr("grad", f, x) - mu * (y - x)
                vanishes = times(weight(2), law("interpolation", f, mu, high, x, y))
                orient(scene, law("zero vector", error, given=[vanishes]))
