"""A goal with the facts that have been found to bear on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..kernel import proofs
from ..kernel.algebra import Frac, tree
from ..kernel.context import Context, Fact
from ..kernel.laws import law_instance
from ..kernel.proofs import Proof, law
from ..kernel.rules import defining_equation
from ..language.errors import Rejected
from ..language.statement import Citation
from ..language.tree import POINT, Expr, clauses, gap, term
from ..montecarlo.survey import Survey
from .budget import Budget
from .facts import Known, Wrap, formulas_in
from .neighbourhoods import neighbourhoods
from .signs.domain import Domain

CROWD = 30  # among more facts than this, the farthest are left out


@dataclass
class Workshop:
    """What all the goals of one claim share. Guesses are tested on the instances of the `survey`."""

    budget: Budget
    survey: Survey | None = None
    given: frozenset[Expr] = frozenset()  # what every instance of the survey meets
    domains: dict[object, Domain] = field(default_factory=dict)
    idle: set[Expr] = field(default_factory=set)  # known, but not worth gathering
    dropped: dict[Citation, str] = field(default_factory=dict)  # each with the reason why it did not apply
    shown: dict[Fact, Proof] = field(default_factory=dict)  # found in some scene, and perhaps good in another

    def breaks(self, context: Context, formula: Expr) -> bool:
        """Whether an instance clearly fails a formula, in the cases that a context assumes."""
        if not self.survey or any(label.startswith(POINT) for label in context.indices):
            return False
        self.budget.spend(4)
        cases = [fact for fact in context.facts if fact.op != "ForAll" and fact not in self.given]
        return self.survey.breaks(formula, cases)

    def domain(self, facts: Iterable[Known], context: Context) -> Domain:
        facts = list(facts)
        key = frozenset(facts), context.normal.nonzero
        if key not in self.domains:
            self.domains[key] = Domain(facts, context.normal, self.budget)
        return self.domains[key]


class Scene:
    """`close` turns a proof in `context` into one in the context that the scene began with."""

    def __init__(self, context: Context, goal: Expr, workshop: Workshop, hints: tuple[Expr, ...] = ()) -> None:
        self.context, self.goal, self.workshop = context, goal, workshop
        self.statement = context.normal.statement
        self.sources = [goal, *hints]
        self.added: dict[Proof, None] = {}
        self.extra: list[Known] = []  # facts that were worked out in the scene as it finally stands
        self.trees: list[Expr] = []  # the formulas behind `added`
        self._wraps: list[Wrap] = []
        self._whole: tuple[Context, Domain] | None = None
        self._facts: tuple[Context, dict[Proof, Known | None]] = context, {}
        self._unshown: set[object] = set()

    def close(self, proof: Proof) -> Proof:
        for wrap in reversed(self._wraps):
            proof = wrap(proof)
        return proof

    def enter(self, wrap: Wrap, context: Context) -> None:
        self._wraps.append(wrap)
        self.context = context

    def have(self, formula: Expr, proof: Proof) -> None:
        """A formula that the final proof does not use is left out of it, unless it lets a factor cancel."""
        may_cancel = any(clause.op in ("<", ">") for clause in clauses(formula))

        def wrap(then: Proof) -> Proof:
            is_used = may_cancel or not formulas_in(then).isdisjoint(clauses(formula))
            return proofs.have(formula, proof, then) if is_used else then

        self.enter(wrap, self.context.having(formula))

    def note(self, formula: Expr, proof: Proof | None) -> Proof | None:
        """Record a relation with a long proof, which is then checked only once. Return a short one."""
        if proof:
            self.have(formula, proof)
            self.add(proofs.fact(formula))
        return proof and proofs.fact(formula)

    def rewrite(self, equation: Expr, proof: Proof) -> None:
        self.have(equation, proof)
        left, right = (tree(self.context.normal(side)) for side in equation.args)
        if self.context.outer is None and left not in right.walk():
            self.enter(lambda then: proofs.rewrite(equation, then), self.context.rewriting(equation))
        else:
            self.add(proofs.fact(equation))

    def showing(self, premises: Iterable[Expr]) -> list[Proof] | None:
        """A proof of each, if all follow at once."""
        given = []
        for premise in premises:
            if (found := self.shows(premise)) is None:
                return None
            given.append(found)
        return given

    def use(self, title: str, *terms: Expr | int) -> Proof | None:
        """A law, if its premises follow at once."""
        try:
            premises, _ = law_instance(self.context.normal, title, tuple(map(term, terms)))
        except Rejected:  # a term has the wrong sort
            return None
        given = self.showing(premises)
        return None if given is None else law(title, *terms, given=given)

    def rewrite_by(self, title: str, *terms: Expr) -> bool:
        """Rewrite with a law that is an equation, if its premises follow at once."""
        if proof := self.use(title, *terms):
            equation = law_instance(self.context.normal, title, terms)[1]
            self.rewrite(equation, proof)
            self.sources.append(equation.args[1])
        return bool(proof)

    def unfold(self, member: Expr) -> bool:
        """Rewrite a member of a recursion by its definition."""
        premises, equation = defining_equation(self.context, member)
        if (given := self.showing(premises)) is not None:
            self.rewrite(equation, proofs.definition(member, *given))
            if premises:
                self.sources.append(equation.args[1])
        return given is not None

    def looks_false(self, formula: Expr) -> bool:
        return self.workshop.breaks(self.context, formula)

    def add(self, proof: Proof | None) -> None:
        if proof:
            self.added[proof] = None

    def known(self, proof: Proof) -> Known | None:
        if self._facts[0] is not self.context:
            self._facts = self.context, {}
        if proof not in self._facts[1]:
            self.workshop.budget.spend(0.2)
            try:
                self._facts[1][proof] = Known.derived(self.context, proof)
            except Rejected:
                self._facts[1][proof] = None
        return self._facts[1][proof]

    @property
    def facts(self) -> list[Known]:
        found = (*map(self.known, self.added), *self.extra)
        return list({(f.value, f.sign): f for f in found if f and (f.value or f.sign == ">")}.values())

    @property
    def target(self) -> Frac:
        return self.context.value(gap(self.goal))

    @property
    def values(self) -> list[Frac]:
        return [self.context.value(gap(e) if e.op[0] in "<=>" else e) for e in self.sources]

    # Signs

    @property
    def whole(self) -> Domain:
        """What is known about whole numbers alone."""
        context = self.context
        if not self._whole or self._whole[0].facts is not context.facts or self._whole[0].normal is not context.normal:
            facts = []
            for formula in (f for f in context.facts if f.op != "ForAll" and self._about_integers(f)):
                fact = Known.derived(context, proofs.fact(formula))
                if fact.sign != "==" and context.normal.is_whole(fact.value - fact.value.constant_term):
                    fact = Known.derived(context, proofs.rounded(fact.proof))
                facts.append(fact)
            self._whole = context, self.workshop.domain(facts, context)
        return self._whole[1]

    def _about_integers(self, e: Expr) -> bool:
        plain = ("num", "bound", "add", "sub", "mul", "div", "neg", e.op)
        return all(node.op in plain or self.statement.kind(node) == "integers" for node in e.walk())

    def domains(
        self, values: Sequence[Frac], moments: Iterable[Expr] = (), facts: Iterable[Known] | None = None
    ) -> Iterator[Domain]:
        """Domains of ever more facts, about the parameters and these moments, that are linked to some values."""
        known = [*self.whole.facts, *(self.facts if facts is None else facts)]
        for chosen in neighbourhoods(self.context.normal, values, moments, known):
            yield self.workshop.domain(chosen, self.context)

    def contradiction(self) -> Proof | None:
        """A closed proof of any goal, if the signs of the facts clash at once."""
        with self.workshop.budget.at_most(60):
            values = [fact.value for fact in self.facts]
            for domain in list(self.domains(values, [a for value in values for a in value.atoms]))[-1:]:
                if proof := domain.contradiction():
                    return self.close(proof)
        return None

    def sign(
        self,
        p: Frac,
        strict: bool,
        moments: Iterable[Expr],
        facts: Iterable[Known] | None = None,
        depth: int | None = None,
    ) -> Proof | None:
        for domain in self.domains([p], moments, facts):
            if (proof := domain.sign(p, strict, depth)) or domain.sign(-p, True, 1):
                return proof
        return None

    def shows(self, relation: Expr) -> Proof | None:
        """A proof by signs alone, with each atom taken as a number."""
        wanted = self.context.read(relation)
        strict = wanted.sign == ">"
        if self.context.normal.is_whole(wanted.value):
            return self.whole.sign(wanted.value, strict, 4)
        earlier = self.workshop.shown.get(wanted)
        fact = earlier and self.known(earlier)
        if fact and fact.value == wanted.value and (fact.sign == ">" or not strict):
            return earlier
        key = wanted, sum(bool(f.value.keys & wanted.value.keys) for f in self.facts)
        if key not in self._unshown:
            with self.workshop.budget.at_most(120):
                if proof := self.sign(wanted.value, strict, wanted.value.atoms):
                    self.workshop.shown[wanted] = proof
                    return proof
        self._unshown.add(key)
        return None
