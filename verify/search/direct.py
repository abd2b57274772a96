"""Prove one relation from the facts of a scene, with more and more kinds of fact."""

from collections.abc import Callable, Iterator, Sequence
from math import inf

from ..kernel import proofs
from ..kernel.algebra import ATOMS, Frac, factors, tree
from ..kernel.proofs import NOTHING, Proof, law, plus, times
from ..language.errors import Rejected
from ..language.tree import ONE, Expr, ge
from .combining.combination import Combination, cancelling
from .facts import Known, as_fact, linked
from .geometry import gram_matrices, lifted, lifts_of
from .linear import by_constant_weights, with_products
from .neighbourhoods import FEW
from .norms import linear_in_norms, norms_in, products, sides, triangles
from .properties import QUADRATIC, Role, law_facts
from .scene import CROWD, Scene
from .terms import is_moment

LINEAR_WORK, CLASH_WORK, MANY_NORMS = 600, 80, 5


class Direct:
    """`points` are where the properties of each function may be used. Without `pairs`, only one at a time.

    With `numbers`, the last resort is to take every moment in sight as a number.
    """

    def __init__(self, scene: Scene, points: dict[Expr, list[Expr]], pairs: bool = True, numbers: bool = False) -> None:
        self.scene, self.points, self.normal = scene, points if pairs else {}, scene.context.normal
        self.single_points, self.numbers = points, numbers
        self.doubts: list[Frac] = []  # denominators of multipliers that may vanish
        self._squaring = False

    def prove(self) -> Proof | None:
        wanted = self.scene.context.read(self.scene.goal)
        if wanted.sign != "==":
            return self.inequality(wanted.value, wanted.sign == ">")
        if not wanted.value:
            return NOTHING
        for domain in self.scene.domains([wanted.value], wanted.value.atoms):
            if proof := domain.core.zero(domain.reduced(wanted.value)):
                return domain.from_core(proof)
        above = self.inequality(wanted.value, False)
        below = above and self.inequality(-wanted.value, False)
        if not (above and below):
            return None
        return proofs.antisymmetry(as_fact(wanted.value, ">=", above), as_fact(-wanted.value, ">=", below))

    def inequality(self, goal: Frac, strict: bool) -> Proof | None:
        scene = self.scene
        if not goal and not strict:
            return NOTHING
        facts = [*scene.facts, *law_facts(scene, self.points, Role.SIGN)]
        if not goal:  # hypotheses may clash only in the mean
            facts += lifted(scene, facts, lifts_of(scene, goal))
        at_one_point = law_facts(scene, self.single_points, Role.AT_A_POINT)
        if len(facts) > FEW and (proof := by_constant_weights(goal, strict, facts, scene.workshop.budget)):
            return proof
        if proof := self._linearly(goal, strict, [*facts, *at_one_point]):
            return proof
        if proof := self._by_triangles(goal, strict, facts):
            return proof
        moments = [a for a in goal.atoms if is_moment(a, self.normal)]
        plain = len(moments) <= (2 if any(a.op in ("call", "inf", "Sum", "E") for a in moments) else 4)
        for domain in scene.domains([goal] if goal else [f.value for f in facts], moments, facts):
            may_clash = not goal or domain.absurd or (plain and domain.core.points is None)
            with scene.workshop.budget.at_most(CLASH_WORK if goal else inf):
                if may_clash and (proof := domain.contradiction()):
                    return proof
            if proof := domain.sign(goal, strict, None if plain else 1):
                return proof
        with scene.workshop.budget.at_most(inf if moments or len(facts) < CROWD else LINEAR_WORK / 10):
            for more, scalars in self._tiers(goal, facts):
                if proof := self._combine(goal, strict, more, scalars):
                    return proof
        proof = self._as_numbers(goal, strict, facts) or self._without_denominator(goal, strict)
        proof = proof or self._by_squares(goal, strict)
        proof = proof or (domain.by_contradiction(goal, strict) if goal and plain else None)
        return proof or self._by_products(goal, strict, facts)

    def _by_triangles(self, goal: Frac, strict: bool, facts: list[Known]) -> Proof | None:
        """Among many norms, try the triangle inequality before any square."""
        norms = norms_in(goal, *(fact.value for fact in facts))
        if len(norms) <= MANY_NORMS or not linear_in_norms(goal, self.scene):
            return None
        found = [self.scene.known(proof) for proof in triangles(self.scene, norms_in(goal), norms) if proof]
        linear = [fact for fact in (*facts, *found) if fact and all(a.op != "trace" for a in fact.value.atoms)]
        return by_constant_weights(goal, strict, linear, self.scene.workshop.budget)

    def _by_products(self, goal: Frac, strict: bool, facts: list[Known]) -> Proof | None:
        if not self.numbers:
            return None
        facts = [*facts, *lifted(self.scene, facts, lifts_of(self.scene, goal))]
        near = linked(goal.keys, (fact.value.keys for fact in facts))
        facts = sorted(
            (f for f in facts if f.value.keys & near or not goal), key=lambda f: len(f.value.keys - goal.keys)
        )
        budget = self.scene.workshop.budget
        if proof := by_constant_weights(goal, strict, facts, budget):
            return proof
        moments = [ATOMS[key] for key in near if is_moment(ATOMS[key], self.normal)]
        if goal and len(moments) <= 12 and (proof := self.scene.sign(goal, strict, moments, facts)):
            return proof
        budget.spend(100)
        return by_constant_weights(goal, strict, with_products(goal, facts), budget)

    def _tiers(self, goal: Frac, facts: list[Known]) -> Iterator[tuple[list[Known], bool]]:
        scene = self.scene
        facts = facts + list(self._squared(facts))
        basic = facts + list(law_facts(scene, self.points, *QUADRATIC))
        yield basic, False
        if extra := list(law_facts(scene, self.points, Role.STRONG)):
            yield basic + extra, False
        in_norm = list(law_facts(scene, self.points, Role.IN_NORM)) if norms_in(goal) else []
        norms = norms_in(goal, *(fact.value for fact in facts))
        if norms:
            every = list(dict.fromkeys([*norms_in(goal), *norms, *norms_in(*(fact.value for fact in in_norm))]))
            found = [scene.known(proof) for proof in triangles(scene, norms_in(goal), every) if proof]
            found += [scene.known(law("norm sign", *e.args)) for e in every]
            basic += in_norm + list(filter(None, found))
            yield basic, False
            if not linear_in_norms(goal, scene):
                yield basic + list(filter(None, products(scene, basic, norms))), True
        elif any(a.op == "E" for a in goal.atoms) or any(
            sum(n for _, n in m) > 1 for m in goal.split(self._linear([goal]))
        ):
            yield basic, True

    def _squared(self, facts: Sequence[Known]) -> Iterator[Known]:
        """From a <= b between sums of norms, a**2 <= b**2."""
        for fact in facts:
            if len(fact.value.num) == 1 and fact.sign == ">" and linear_in_norms(fact.value, self.scene):
                yield Known(fact.value * fact.value, ">", times(fact.proof, fact.proof))
            elif len(fact.value.num) > 1 and linear_in_norms(fact.value, self.scene):
                large, small = sides(fact.value, self.scene)
                if large and small and (lower := self.scene.shows(ge(tree(small)))):
                    yield Known(
                        large * large - small * small, fact.sign, times(fact.proof, plus(fact.proof, lower, lower))
                    )

    def _linear(self, values: Sequence[Frac]) -> Callable[[Expr], bool]:
        below = {key for value in values for key in value.denominator.keys}
        return lambda a: is_moment(a, self.normal) and a.key not in below

    def _combine(self, goal: Frac, strict: bool, facts: list[Known], scalars: bool) -> Proof | None:
        scene, lifts = self.scene, lifts_of(self.scene, goal)
        usable = lifted(scene, facts, lifts)
        values = [goal, *(fact.value for fact in usable)]
        linear = self._linear(values)
        usable = [fact for fact in usable if any(map(linear, fact.value.atoms))]
        if not usable and not any(map(linear, goal.atoms)):
            return None
        coefficients = [c for value in (goal, *(fact.value for fact in usable)) for c in value.split(linear).values()]
        promoted = {a for c in coefficients for a in c.atoms if is_moment(a, self.normal)}
        for domain in scene.domains(list(dict.fromkeys(coefficients)), promoted, [*facts, *usable]):
            if domain.core.absurd or domain.core.points is None:
                proof = domain.contradiction()
            else:
                proof = Combination(
                    goal, strict, usable, gram_matrices(scene, lifts, facts, scalars), linear, domain, self.doubts
                ).prove()
            if proof:
                return proof
        return None

    def _linearly(self, goal: Frac, strict: bool, facts: list[Known]) -> Proof | None:
        """Add up facts, without squares, so that moments, logs and powers cancel."""
        scene, below = self.scene, goal.denominator.keys

        def linear(atom: Expr) -> bool:
            return (is_moment(atom, self.normal) or atom.op in ("log", "exp", "pow")) and atom.key not in below

        if not any(map(linear, goal.atoms)):
            return None
        with scene.workshop.budget.at_most(LINEAR_WORK):
            facts = [
                f
                for f in lifted(scene, facts, lifts_of(scene, goal))
                if not any(map(linear, f.value.denominator.atoms))
            ]
            plain = [fact for fact in facts if not any(map(linear, fact.value.atoms))]
            if (usable := cancelling(goal, [fact for fact in facts if fact not in plain], linear)) is None:
                return None
            weights = [c for value in (goal, *(fact.value for fact in usable)) for c in value.split(linear).values()]
            for domain in scene.domains(list(dict.fromkeys(weights)), (), plain):
                if proof := Combination(goal, strict, usable, lambda _: [], linear, domain, []).prove():
                    return proof
        return None

    def _as_numbers(self, goal: Frac, strict: bool, facts: list[Known]) -> Proof | None:
        """Where moments multiply or divide each other, take them as parameters."""
        moments = [a for a in goal.atoms if is_moment(a, self.normal)]
        linear = self._linear([goal])
        if len(moments) > 12 or (
            all(map(linear, moments)) and all(sum(n for _, n in m) < 2 for m in goal.split(linear))
        ):
            return None
        return self.scene.sign(
            goal,
            strict,
            moments,
            [*facts, *law_facts(self.scene, self.points, *QUADRATIC, Role.STRONG)],
        )

    def _without_denominator(self, goal: Frac, strict: bool) -> Proof | None:
        below = Frac.of(1)
        for factor, n in factors(goal.denominator)[1]:
            below *= factor**n if any(is_moment(a, self.normal) for a in factor.atoms) else 1
        positive = self.scene.shows(Expr(">", tree(below), ONE - 1)) if below.constant is None else None
        proof = positive and self.inequality(goal * below, strict)
        return (
            proof
            and positive
            and times(as_fact(goal * below, ">" if strict else ">=", proof), proofs.inverse(positive))
        )

    def _by_squares(self, goal: Frac, strict: bool) -> Proof | None:
        """Compare the squares of the two sides."""
        roots = [a for a in goal.atoms if a.op == "norm" or (a.op == "root" and a.args[1].label == "2")]
        if not roots or self._squaring or not any(is_moment(a, self.normal) for a in goal.atoms):
            return None
        self._squaring = True
        try:
            large, small = sides(goal, self.scene)
            first = self.inequality(large, False) if large and small else None
            second = first and self.inequality(large * large - small * small, strict)
        except Rejected:
            return None
        finally:
            self._squaring = False
        return (
            first
            and second
            and law(
                "taking roots strictly" if strict else "taking roots",
                tree(large),
                tree(small),
                2,
                given=(first, second),
            )
        )
