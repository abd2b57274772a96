"""Facts about norms that are not squared."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations

from ..kernel.algebra import Frac, factors, monomial, tree
from ..kernel.proofs import Proof, law, plus, times
from ..language.tree import Expr
from .facts import Known, size
from .scene import Scene
from .terms import deep_atoms, is_moment


def norms_in(*values: Frac) -> list[Expr]:
    return [a for a in deep_atoms(*values) if a.op == "norm"]


def triangles(scene: Scene, targets: list[Expr], others: list[Expr]) -> Iterator[Proof | None]:
    """Triangle inequalities, wherever one normed vector is a combination of up to three others, or of all."""
    normal = scene.context.normal
    coordinates = {e: normal(e.args[0]).split(lambda a: normal.statement.varies(a)) for e in (*targets, *others)}
    for target in targets:
        rest = [e for e in coordinates if e is not target]
        few = [chosen for count in (1, 2, 3) for chosen in combinations(rest[:12], count)]
        for chosen in [*few, *([tuple(rest)] if len(rest) > 3 else [])]:
            support = [m for e in (target, *chosen) for m in coordinates[e]]
            if all(support.count(m) > 1 for m in support) and (
                weights := _solve([coordinates[e] for e in chosen], coordinates[target])
            ):
                scene.workshop.budget.spend(2)
                partial = None
                for c, e in zip(weights, chosen, strict=True):
                    part = tree(c) * e.args[0]
                    yield scene.use("homogeneity", tree(c), e.args[0]) or scene.use("homogeneity", tree(-c), -e.args[0])
                    yield law("triangle inequality", partial, part) if partial else None
                    partial = partial + part if partial else part


def _solve(
    columns: list[dict[tuple[tuple[int, int], ...], Frac]], target: dict[tuple[tuple[int, int], ...], Frac]
) -> list[Frac] | None:
    """The one way to combine the columns into the target, if it uses them all."""
    rows = [
        [column.get(m, Frac.of(0)) for column in (*columns, target)]
        for m in dict.fromkeys(m for c in (*columns, target) for m in c)
    ]
    for j in range(len(columns)):
        if not (live := [i for i in range(j, len(rows)) if rows[i][j]]):
            return None
        pivot = rows.pop(min(live, key=lambda i: size(rows[i][j])))
        pivot = [entry / pivot[j] for entry in pivot]
        rows = [[entry - row[j] * p for entry, p in zip(row, pivot, strict=True)] for row in rows]
        rows.insert(j, pivot)
    weights = [row[-1] for row in rows]
    return weights[: len(columns)] if all(weights[: len(columns)]) and not any(weights[len(columns) :]) else None


def products(scene: Scene, facts: Sequence[Known], norms: list[Expr]) -> Iterator[Known | None]:
    """Cauchy-Schwarz between the normed vectors, and products of the facts that are linear in norms."""
    for u, v in combinations(norms[:6], 2):
        yield scene.known(law("Cauchy-Schwarz", u.args[0], v.args[0]))
        yield scene.known(law("Cauchy-Schwarz", u.args[0], -v.args[0]))
    linear = [
        f
        for f in facts
        if f.sign != "==" and linear_in_norms(f.value, scene) and all(a in norms for a in norms_in(f.value))
    ]
    for a, b in combinations_with_replacement(sorted(linear, key=lambda f: size(f.value))[:14], 2):
        yield Known(a.value * b.value, ">" if a.sign == b.sign == ">" else ">=", times(a.proof, b.proof))


def linear_in_norms(p: Frac, scene: Scene) -> bool:
    moments = [a for a in p.atoms if is_moment(a, scene.context.normal)]
    if not moments or any(a.op != "norm" or a.key in p.denominator.keys for a in moments):
        return False
    return all(sum(n for _, n in m) <= 1 for m in p.split(moments.__contains__))


def sides(p: Frac, scene: Scene) -> tuple[Frac, Frac]:
    """`p` as a difference of two sums, by the signs that its coefficients take."""
    parts = p.split(lambda a: a.op in ("norm", "root") and a.key not in p.denominator.keys)
    domain, positive = list(scene.domains(list(parts.values())))[-1], Frac.of(0)
    points = domain.core.points
    signs = {m: points is None or points.allows(domain.reduced(c)) for m, c in parts.items()}
    radical_signs = {sign for m, sign in signs.items() if m}
    if () in signs and len(radical_signs) == 1:  # the rest stands against the roots, whatever it seems to be
        signs[()] = not radical_signs.pop()
    for m, c in parts.items():
        if signs[m]:
            positive += c * monomial(m)
    return positive, positive - p


def about_norm(scene: Scene, atom: Expr, _: list[Expr]) -> None:
    v = scene.context.value(atom.args[0])
    scene.add(law("norm sign", *atom.args))
    scene.add(law("norm", *atom.args))
    common = Frac.of(1)
    for factor, n in factors(v)[1]:
        common *= factor**n if not any(map(scene.statement.varies, factor.atoms)) else 1
    for c in (common, -common) if common.constant is None else ():
        if scene.context.outer is None and (proof := scene.use("homogeneity", tree(c), tree(v / c))):
            lead = scene.context.value(Expr("norm", tree(c) * tree(v / c)))
            if lead == Frac.atom(atom):
                scene.rewrite(Expr("==", atom, tree(c) * Expr("norm", tree(v / c))), proof)
            return


def about_largest_entry(scene: Scene, atom: Expr, _: list[Expr]) -> None:
    (s,) = atom.args
    for a, b in permutations([s, -s]):
        scene.add(plus(law("largest entry", s), law("maximum bound", a, b)))
    scene.add(plus(*(plus(law("largest entry", s), law("maximum bound", a, b)) for a, b in permutations([s, -s]))))
