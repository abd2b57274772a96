"""Draw instances that meet a claim's hypotheses, boundaries included."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from ..language.evaluating import Indices, time_of
from ..language.statement import Statement
from ..language.tree import BINDERS, Expr, clauses, number
from ..models.batched import Array
from ..theories import RANDOM
from .engine import room
from .population import Enumerated, Gene, Population, Shape, TooLarge

_HORIZONS = [1, 2, 3, 0, 4, 1, 2, 12, -1, 6, 2, 3, 40, 1, 5, -2]
_ROWS = 512
Instances = list[tuple[Expr, Indices]]


def shapes(statement: Statement, rng: np.random.Generator) -> Iterator[Shape]:
    """Simple shapes first. Whole numbers also take values next to those that the hypotheses name."""
    random, has_vectors = (
        statement.names(*RANDOM),
        set(statement.declared) - set(statement.names("scalars", "integers")),
    )
    integers = statement.names("integers")
    about = [h for h in statement.hypotheses if any(statement.kind(e) == "integers" for e in h.walk())]
    named = sorted(
        {int(n) + i for h in about for e in h.walk() if (n := number(e)) and 4 < abs(n) < 2000 for i in (0, 1)}
    )
    horizons = [*_HORIZONS[:2], *named[:6], *_HORIZONS[2:]]
    for turn in count():
        values = {
            label: int(rng.choice(horizons[: turn + 3]) if i else horizons[turn % len(horizons)])
            for i, label in enumerate(integers)
        }
        longest = max(values.values(), default=1)
        early = turn < 3 and bool(integers)
        dimension = 1 if not has_vectors or early else [1, 2, 1, 2, 1, 2, 3][turn % 7]
        outcomes = 1 if not random or longest > 6 else 3 if turn % 3 == 2 and longest < 4 and not early else 2
        bent = turn > 1 and not early and rng.random() < 0.5
        yield Shape(
            dimension,
            outcomes,
            values,
            bent,
            turn > 5 and rng.random() < 0.3,
            dimension == 2 and (turn < 4 or rng.random() < 0.7),
        )


def far_shapes(statement: Statement) -> Iterator[Shape]:
    """Shapes in which a wrong factor shows: extreme numbers, dependent noise, many dimensions, and long runs.

    Where a horizon costs nothing to reach, many are tried, since a claim may fail only in a narrow range.
    """
    has_vectors = bool(set(statement.declared) - set(statement.names("scalars", "integers")))
    outcomes, integers = 2 if statement.names(*RANDOM) else 1, statement.names("integers")

    def at(horizon: int) -> dict[str, int]:
        return dict.fromkeys(integers, horizon)

    for horizon in (1, 2, 3):
        yield Shape(1, outcomes, at(horizon), bent=horizon == 3, extreme=True)
    if any(statement.declared[label].indexed for label in statement.names("noise")):
        yield from (Shape(1, 2, at(horizon), varying=horizon == 3, echoing=True) for horizon in (2, 3, 4))
    for dimension in (4, 16, 100, 900) if has_vectors else ():
        yield Shape(dimension, outcomes, at(2))
    for horizon in (8, 12) if outcomes > 1 and integers else ():
        yield Shape(1, 2, at(horizon))
    is_closed_form = not statement.recursions and all(e.op not in BINDERS for e in statement.reach(statement.show))
    horizons = [round(1.3**k) for k in range(8, 29)] if is_closed_form else [64, 400, 1999]
    for horizon in horizons if integers else ():
        yield Shape(1, 1, at(horizon))
        yield from (Shape(1, 1, {**at(1), label: horizon}) for label in integers if len(integers) > 1)


def draw(statement: Statement, shape: Shape, rng: np.random.Generator) -> Population | None:
    """Admissible instances of a shape, or None if none were found."""
    steps = max([1, *shape.integers.values()])
    rows = max(32, min(_ROWS, 4 * _ROWS // shape.outcomes ** min(steps + 1, 8)))
    rows = min(rows, max(16, 20_000 // shape.dimension), 96 if shape.is_long else rows)
    try:
        population = repair(Population(statement, shape, rows, rng))
        chosen = np.flatnonzero(Enumerated(population).admissible())
    except TooLarge:
        return None
    return population.rows(chosen) if len(chosen) else None


def repair(population: Population, boundary: float = 0.25) -> Population:
    """Move each instance into each hypothesis in turn, and this share of them onto its boundary."""
    tasks = sorted(_tasks(population.rows(np.arange(1))), key=lambda task: 99 if task[0][0][1] else len(task[1]))
    rng, run = population.rng, Enumerated(population)
    for share in (boundary, 0.0):
        settled: dict[Gene, int] = {}
        for instances, used in tasks:
            sign = instances[0][0].op
            wanted = ~_met(run, instances)
            if sign in ("<=", ">="):
                wanted |= rng.random(population.size) < share / (3 if len(used) == 1 else 1)
            pivots = [gene for gene in used if gene[2] in ("number", "entry", "shift slope", "shift height")]
            rank = {
                g: (sign != "==" and g[2] != "number", settled.get(g, 0), -time_of(g[:2]), rng.random()) for g in pivots
            }
            for pivot, enough in zip(sorted(pivots, key=rank.__getitem__), (0.02, 0.4, 0.8), strict=False):
                if wanted.mean() > enough:
                    population = _move(population, instances, pivot, np.flatnonzero(wanted), 2 * boundary)
                    run = Enumerated(population)
                    wanted = ~_met(run, instances)
            for gene in used:
                settled[gene] = settled.get(gene, 0) + (len(used) > 1)
    return population


def _tasks(one: Population) -> Iterator[tuple[Instances, list[Gene]]]:
    """Each hypothesis with the genes that it reads; index by index where it is about a declared sequence."""

    def genes(instances: Instances) -> list[Gene]:
        _met(run := Enumerated(one), instances)
        return list(run.used)

    for clause in (clause for formula in one.statement.assume for clause in clauses(formula)):
        if instances := list(islice(Enumerated(one).instances(clause, {}), 4 if one.shape.is_long else None)):
            used = genes(instances)
            if any(
                gene[1] is not None and one.statement.declared[gene[0]].kind in ("scalars", "vectors") for gene in used
            ):
                yield from (([instance], genes([instance])) for instance in instances)
            else:
                yield instances, used


def _met(run: Enumerated, instances: Instances) -> Array:
    result: Array = np.all([run.holds(*instance) for instance in instances], axis=0)
    return result


def _boundary(part: Population, instances: Instances, pivot: Gene) -> Array:
    """The value of one gene at which a hypothesis is an equality, by Newton's method; else NaN."""
    shape, sign, run = part.genes[pivot].shape, instances[0][0].op, Enumerated(part)

    def residual(x: Array) -> Array:
        nonlocal run
        run = run.changed(pivot, x.reshape(shape))
        gaps = np.vstack(
            [run.each_instance(run.value(r.args[0], at) - run.value(r.args[1], at)) for r, at in instances]
        )
        return (gaps[:8] if sign == "==" else room(sign, gaps).min(axis=0, keepdims=True)).T

    x, h = part.genes[pivot].reshape(part.size, -1), 2.0**-24
    for _ in range(10):
        value = np.nan_to_num(residual(x), posinf=0, neginf=0)
        slopes = np.stack([(residual(x + h * e) - value) / h for e in np.eye(x.shape[1])], axis=1)
        slopes = np.clip(np.nan_to_num(slopes), -1e30, 1e30)
        gram = np.swapaxes(slopes, 1, 2) @ slopes
        gram += np.eye(gram.shape[1]) * (1e-12 * gram.max(axis=(1, 2), keepdims=True) + 1e-30)
        step = (slopes @ np.linalg.solve(gram, value[..., None]))[..., 0]
        x = np.clip(x - step, -1e6, 1e6)
        converged = (np.abs(step) < 1e-9).all(axis=1, keepdims=True)
        if converged.mean() > 0.85:
            break
    return np.where(converged, np.where(np.abs(x) < 1e-4, 0, x), np.nan).reshape(shape)


def _move(population: Population, instances: Instances, pivot: Gene, rows: Array, staying: float) -> Population:
    """Bring some rows to the boundary. Those that came from outside go on inside, but for a share."""
    part, rng, sign = population.rows(rows), population.rng, instances[0][0].op
    start, run = part.genes[pivot], Enumerated(part)
    column = (len(rows), *[1] * (start.ndim - 1))

    def met(gene: Array) -> Array:
        nonlocal run
        return _met(run := run.changed(pivot, gene), instances).reshape(column)

    edge = _boundary(part, instances, pivot)
    best = np.where(met(edge), edge, start)
    if sign in ("<", ">") or (sign != "==" and staying):
        factor = rng.choice([1 / 2, 1 / 2, 3 / 4, 1 / 4, 9 / 10, 1 / 10, 2 / 3, 19 / 20], column)
        inside = ~met(start) & (rng.random(column) >= staying * (sign in ("<=", ">=")))
        for option in (edge + factor, edge - factor, 2 * edge - start, edge / factor, edge * factor):
            best = np.where(inside & met(option), option, best)
    gene = population.genes[pivot].copy()
    gene[rows] = best
    return population.changed({pivot: gene})
