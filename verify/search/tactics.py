"""Ways to attack a formula, from the cheapest to the dearest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain

from ..kernel.algebra import Frac, tree
from ..kernel.axioms import arguments, eq, ge, gt
from ..kernel.citation import instance
from ..kernel.context import Context
from ..kernel.definedness import FOREVER
from ..kernel.normal import POINT
from ..kernel.rules import check, inductive
from ..language.errors import Rejected
from ..language.statement import Citation
from ..language.tree import ZERO, Expr, body_at, bound, clauses, fresh, gap, name, substitute, term
from .analysis import analyse
from .direct import Direct
from .facts import Proof, coefficients, mean, size
from .geometry import points_of, straighten
from .guesses import invariants, lemmas_for
from .scene import Scene, Workshop
from .sums import add_sums
from .terms import deep_atoms, has_sum, index_of, references

QUICK, ONE_STEP, FULL = range(3)  # signs and linear facts; also functions and unfolding; also induction on T
Hints = tuple[Expr, ...]
Attempt = Callable[[], Proof | None]
WORK, GLANCE = 2500, 400


def _reads_horizon(formula: Expr) -> bool:
    return any(label and time.terms for label, time in references(formula))


class Prover:
    def __init__(self, workshop: Workshop, looks_false: Callable[[Expr], bool]) -> None:
        self.workshop, self.budget, self.looks_false = workshop, workshop.budget, looks_false
        self.citations: tuple[Citation, ...] = ()  # of the step at hand
        self.work: float = WORK  # for one attempt
        self._nested = False

    @contextmanager
    def limited(self, work: float) -> Iterator[None]:
        self.work = work
        try:
            yield
        finally:
            self.work = WORK

    def prove(self, context: Context, goal: Expr, effort: int, hints: Hints = ()) -> Proof | None:
        """A proof that the kernel has checked."""
        if goal in context.facts and goal.op != "ForAll":
            return Expr("fact", goal)
        single = self._citing if self.citations else self._relation
        attempts = self._each if clauses(goal) != [goal] else self._for_all if goal.op == "ForAll" else single
        for attempt in attempts(context, goal, effort, hints):
            try:
                if proof := attempt():
                    check(context, proof, goal)
                    return proof
            except Rejected:
                continue
        return None

    def _each(self, context: Context, goal: Expr, effort: int, hints: Hints) -> Iterator[Attempt]:
        def in_turn() -> Proof | None:
            scene, proofs = Scene(context, goal, self.workshop, start=False), []
            for clause in clauses(goal):
                if (proof := self.prove(scene.context, clause, effort, hints)) is None:
                    return None
                if clause.op == "ForAll":
                    proofs.append(proof)
                else:
                    scene.have(clause, proof)
                    proofs.append(Expr("fact", clause))
            return scene.close(Expr("each", *proofs))

        yield in_turn
        if goal.op == "ForAll":
            yield from self._for_all(context, goal, effort, hints)

    # ForAll

    def _for_all(self, context: Context, goal: Expr, effort: int, hints: Hints) -> Iterator[Attempt]:
        label = fresh(goal.label.strip("@#") or "t", context.indices)
        inner, body = inductive(context, goal, label)
        n, (_, low, high), step = bound(label), goal.args, min(effort, ONE_STEP)

        def wrap(proof: Proof | None) -> Proof | None:
            return proof and Expr("induction", proof, label=label)

        def parts(formula: Expr) -> Hints:
            return (*hints, *(part for part in clauses(formula) if part.op != "ForAll"))

        def at_any_index() -> Proof | None:
            return wrap(self.prove(inner, body, step, hints))

        def from_the_start() -> Proof | None:
            return wrap(self._at_end(inner, body, n, low, 1, step, hints, parts(body_at(goal, n - 1))))

        def from_the_end() -> Proof | None:
            return wrap(self._at_end(inner, body, n, high, -1, step, hints, parts(substitute(body, {high: high - 1}))))

        attempts = [at_any_index, *[from_the_start] * bool(references(goal.args[0]))]
        attempts = attempts[::-1] if has_sum(body) else attempts
        if high is not FOREVER and effort and len(attempts) > 1:
            attempts.insert(0 if high.op == "bound" and high in body.walk() else 2, from_the_end)
        longer = self._on_horizon(context, goal) if effort == FULL else iter(())
        if _reads_horizon(goal):
            yield from longer
        yield from attempts
        yield from longer

    def _at_end(
        self, context: Context, goal: Expr, n: Expr, end: Expr, side: int, effort: int, hints: Hints, later: Hints
    ) -> Proof | None:
        """Take `n == end` apart from the rest, where `side*(n - end)` is known not to be negative."""
        distance = (n - end) * side
        scene = Scene(context.assuming(ge(-distance)), eq(n, end), self.workshop, start=False)
        above, below = scene.shows(ge(n, end)), scene.shows(ge(end, n))
        if not (above and below):
            return None
        scene.rewrite(eq(n, end), Expr("antisymmetry", above, below))
        first = self.prove(scene.context, goal, effort, hints)
        rest = first and self.prove(context.assuming(gt(distance)), goal, effort, later)
        return first and rest and Expr("cases", distance, rest, scene.close(first))

    # One relation

    def _citing(self, context: Context, goal: Expr, effort: int, hints: Hints) -> Iterator[Attempt]:
        """Add the conclusion of each cited claim whose hypotheses can be shown here."""

        def attempt() -> Proof | None:
            scene, citations, self.citations = Scene(context, goal, self.workshop, start=False), self.citations, ()
            try:
                for citation in citations:
                    with suppress(Rejected):
                        self._cite(scene, citation)
                same = (
                    f
                    for f in scene.context.facts[len(context.facts) :]
                    if f.op != "ForAll" and scene.context.read(f) == scene.context.read(goal)
                )
                proof = next((Expr("fact", f) for f in same), None) or self.prove(scene.context, goal, effort, hints)
                return proof and scene.close(proof)
            finally:
                self.citations = citations

        yield attempt

    def _cite(self, scene: Scene, citation: Citation) -> None:
        title, expand = citation.statement.name, scene.statement.expand
        values = Expr("terms", *(expand(citation.values[label]) for label in citation.statement.declared))
        time = Expr("terms", *([citation.time] if citation.time else []))
        needed, conclusion = instance(scene.context, title, values.args, time.args)
        if premises := self.prove(scene.context, Expr("and", *needed), ONE_STEP):
            scene.enter(
                lambda then: Expr("cite", values, time, premises, then, label=title), scene.context.having(conclusion)
            )

    def _relation(self, context: Context, goal: Expr, effort: int, hints: Hints) -> Iterator[Attempt]:
        top = effort == FULL or not context.indices
        timed = any(time.terms for _, time in references(goal)) or goal.args == (ZERO, ZERO)
        seen: set[object] = set()

        def direct(depth: int, functions: bool, wide: bool, sums: bool = False, series: bool = False) -> Proof | None:
            with self.budget.at_most(WORK if effort else WORK / 5):
                scene = self.scene(context, goal, hints, depth, wide, sums, series)
                points = points_of(scene, wide) if effort else {}
                if (
                    key := (
                        functions and bool(points),
                        scene.target,
                        frozenset(f.value for f in scene.facts),
                        repr([(f.key, [x.key for x in xs]) for f, xs in points.items()]),
                    )
                ) not in seen:
                    seen.add(key)
                    with self.budget.at_most(self.work):
                        search = Direct(scene, points, functions)
                        proof = search.prove() or self._in_cases(scene, search.doubts, effort, hints)
                        return proof and scene.close(proof)
            return None

        has_functions = bool(context.normal.statement.names("functions", "samples", "maps"))
        recursive = any(e.op == "at" and e.label in context.normal.statement.recursions for e in goal.walk())
        first = [lambda: direct(0, not recursive and bool(effort), False)]
        if top and timed and effort:
            first.insert(not has_sum(goal) or effort < FULL, lambda: direct(0, True, False, sums=True))
        yield from first
        lemmas = (
            chain(self._with_lemma(context, goal), self._on_horizon(context, goal))
            if effort == FULL and timed
            else iter(())
        )
        if has_sum(goal):
            yield from lemmas
        if recursive:
            yield lambda: direct(1, bool(effort), False)
            yield lambda: direct(2, bool(effort), False)
        if not effort:
            yield from [lambda: direct(3, False, False)] * recursive
            return
        yield from self._under_expectation(context, goal, effort, hints)
        if has_functions or timed or any(fact.op == "ForAll" for fact in context.facts):
            yield lambda: direct(2, True, True)
        if any(e.op in ("exp", "log") for e in goal.walk()) and not timed:
            yield lambda: direct(0, False, False, series=True)
        if has_functions:
            yield from self._with_infimum(context, goal, hints)
        yield from lemmas
        if recursive:
            yield lambda: direct(3, True, True)

    def scene(
        self,
        context: Context,
        goal: Expr,
        hints: Hints,
        depth: int,
        wide: bool,
        sums: bool = False,
        series: bool = False,
    ) -> Scene:
        scene = Scene(context, goal, self.workshop, hints)
        scene.unfold(depth)
        if sums:
            scene.gather(wide, partial_sums=True)
            analyse(scene, self._aside)
            add_sums(scene)
        scene.gather(wide)
        straighten(scene)
        analyse(scene, self._aside, series, wide)
        return scene

    def _aside(self, scene: Scene, lemma: Expr) -> Proof | None:
        """A quick side condition, which may not ask for further ones."""
        if self._nested:
            return None
        self._nested = True
        try:
            label = fresh("j", scene.context.indices)
            proof = self.prove(*inductive(scene.context, lemma, label), QUICK)
            return proof and Expr("induction", proof, label=label)
        finally:
            self._nested = False

    def _in_cases(self, scene: Scene, doubts: list[Frac], effort: int, hints: Hints) -> Proof | None:
        """Split on a denominator that may vanish, or on which argument of a maximum is the larger."""
        context = scene.context
        linked = [value for e in scene.trees if (value := context.value(gap(e))).keys & scene.target.keys]
        maxima = [context.value(a.args[0] - a.args[1]) for a in deep_atoms(scene.target, *linked) if a.op == "max"]
        for value in (*sorted(doubts, key=size)[:1], *maxima):
            case = tree(-value if scene.shows(ge(tree(-value))) else value)
            if gt(case) in context.facts or ge(-case) in context.facts:
                continue
            other = context.assuming(ge(-case))
            edge = Scene(other, scene.goal, self.workshop, start=False)
            if lower := scene.shows(ge(case)):
                edge.have(eq(case), Expr("antisymmetry", lower, Expr("fact", ge(-case))))
            second = self.prove(edge.context, scene.goal, min(effort, ONE_STEP), hints)
            first = second and self.prove(context.assuming(gt(case)), scene.goal, min(effort, ONE_STEP), hints)
            return first and second and Expr("cases", case, first, edge.close(second))
        return None

    def _under_expectation(self, context: Context, goal: Expr, effort: int, hints: Hints) -> Iterator[Attempt]:
        """Prove the relation given the past, or at each outcome, and take its expectation."""
        clock = context.normal.clock
        outer = [e for e in goal.walk() if e.op == "E" and len(e.args) == 1]
        if not outer or clock.random(goal) or context.outer is not None or has_sum(goal):
            return

        def through_mean(inner: Expr) -> Proof | None:
            return (proof := self.prove(context, inner, effort, hints)) and mean(Expr("shown", inner, proof), None)

        drawn = {time for e in outer for time in clock.times(e.args[0]) if time.terms}
        latest = [index_of(time) for time in drawn if not any(time.before(other) for other in drawn)]
        for time in (*sorted(latest, key=lambda e: e.key)[:1], None):
            inner = substitute(goal, {e: Expr("E", e.args[0], time) if time else e.args[0] for e in outer})
            if context.normal.mean(context.value(gap(inner)), None) == context.value(gap(goal)):
                yield partial(through_mean, inner)

    def _with_infimum(self, context: Context, goal: Expr, hints: Hints) -> Iterator[Attempt]:
        """Bound an infimum from above after one more gradient step, or from below at every point."""
        statement = context.normal.statement
        label = fresh(POINT + "y", context.indices)

        def extended(f: Expr) -> Proof | None:
            scene = self.scene(context, goal, hints, 1, False)
            points = points_of(scene, False)
            for x in points.get(f, [])[:3]:
                lemma = ge(Expr("inf", f), Expr("call", f, x))
                if not scene.context.value(Expr("grad", f, x)):
                    scene.add((proof := everywhere(scene.context, lemma, f)) and Expr("shown", lemma, proof))
                for limit in arguments(statement, f, "smooth")[:1]:
                    if scene.context.value(Expr("grad", f, x)) and (positive := scene.shows(gt(limit))):
                        scene.have(gt(limit), positive)
                        points[f].append(x - Expr("grad", f, x) / limit)
                for mu in arguments(statement, f, "strongly_convex")[:1]:
                    lemma = ge(Expr("norm", Expr("grad", f, x)) ** 2, mu * 2 * (Expr("call", f, x) - Expr("inf", f)))
                    scene.add((proof := everywhere(scene.context, lemma, f)) and Expr("shown", lemma, proof))
            proof = Direct(scene, points).prove()
            return proof and scene.close(proof)

        def everywhere(context: Context, relation: Expr, f: Expr) -> Proof | None:
            value, infimum = context.value(gap(relation)), Expr("inf", f)
            if (
                relation.op not in (">=", "<=")
                or infimum.key in value.denominator.keys
                or set(by := coefficients(value, infimum)) != {0, 1}
            ):
                return None
            a, b = tree(by[1]), tree(by[0])
            scene = self.scene(context.binding(label), ge(a * Expr("call", f, bound(label)) + b), hints, 1, False)
            proof = Direct(scene, points_of(scene, False)).prove()
            return proof and Expr("infimum", f, a, b, scene.close(proof), label=label)

        for f in (
            name(label)
            for label in sorted(statement.bounded_below)
            if not statement.declared[label].indexed and statement.has_infimum(name(label))
        ):
            yield partial(everywhere, context, goal, f)
            yield partial(extended, f)

    # Lemmas about every index

    def through(self, context: Context, goal: Expr, lemma: Expr, effort: int = ONE_STEP) -> Proof | None:
        """Prove a `ForAll`, and from it the goal."""
        self.budget.spend(20)
        if self.looks_false(lemma):
            return None
        with self.budget.at_most(3 * WORK if self.work == WORK else 6 * GLANCE):
            scene = Scene(context, goal, self.workshop)
            if proof := self.prove(scene.context, lemma, effort):
                scene.have(lemma, proof)
                rest = self.prove(scene.context, goal, QUICK if goal.op == "ForAll" else ONE_STEP)
                return rest and scene.close(rest)
        return None

    def _with_lemma(self, context: Context, goal: Expr) -> Iterator[Attempt]:
        if goal.op == "ForAll":
            return
        tried = []
        for lemma in lemmas_for(self.scene(context, goal, (), 0, False)):
            if lemma not in tried:
                tried.append(lemma)
                yield partial(self.through, context, goal, lemma)
        yield from (partial(self.through, context, goal, lemma, FULL) for lemma in tried if _reads_horizon(lemma))

    def _on_horizon(self, context: Context, goal: Expr) -> Iterator[Attempt]:
        """Induction on a whole number of the goal, which may have to be strengthened."""
        scene = Scene(context, goal, self.workshop)
        label = fresh("n", context.indices | {e.label for e in goal.walk()})
        for horizon in (e for e in goal.walk() if e.op == "name" and scene.statement.kind(e) == "integers"):
            low = next((k for k in (4, 3, 2, 1, 0, -1) if scene.shows(ge(horizon, k))), None)
            if low is None:
                continue
            stronger = (
                [] if goal.op in ("ForAll", "==") else invariants(self.scene(context, goal, (), 0, False), horizon)
            )
            for invariant in dict.fromkeys([goal, *stronger]):
                lemma = Expr("ForAll", substitute(invariant, {horizon: bound(label)}), term(low), horizon, label=label)
                yield partial(self.through, context, goal, lemma)
