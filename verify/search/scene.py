"""The facts that bear on a goal: instances of what is known, after recursions and sums are unfolded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ..kernel.algebra import ATOMS, Frac, factors, tree
from ..kernel.axioms import axiom as statement_of
from ..kernel.axioms import eq, ge
from ..kernel.context import Context, Fact
from ..kernel.definedness import FOREVER
from ..language.errors import Rejected
from ..language.time import Time
from ..language.tree import Expr, at, body_at, bound, gap
from .budget import Budget
from .facts import NOTHING, Known, Proof, Wrap, axiom, coefficients, times, weight
from .signs import Domain
from .terms import ANALYTIC, Reference, deep_atoms, has_sum, index_of, is_moment, is_vector, references, says_nonzero

FEW = 12  # among more facts than this, the nearest are tried first
CROWD = 30  # among more facts than this, the farthest are left out
SHORT = 4  # a recursion or sum of this many steps is written out


@dataclass
class Workshop:
    """What all the goals of one claim share."""

    budget: Budget
    domains: dict[object, Domain] = field(default_factory=dict)
    idle: set[Expr] = field(default_factory=set)  # proved only so that a division is defined
    shown: dict[Fact, Proof] = field(default_factory=dict)  # found in some scene, and perhaps good in another

    def domain(self, facts: Iterable[Known], context: Context) -> Domain:
        facts = list(facts)
        key = frozenset(facts), context.normal.nonzero
        if key not in self.domains:
            self.domains[key] = Domain(facts, context.normal, self.budget)
        return self.domains[key]


class Scene:
    """`close` turns a proof in `context` into one in the context that the scene began with."""

    def __init__(
        self, context: Context, goal: Expr, workshop: Workshop, hints: tuple[Expr, ...] = (), start: bool = True
    ) -> None:
        self.context, self.goal, self.workshop = context, goal, workshop
        self.statement = context.normal.statement
        self.sources = [goal, *hints]
        self.proofs: dict[Proof, None] = {}
        self.trees: list[Expr] = []  # the formulas behind `proofs`
        self._wraps: list[Wrap] = []
        self._whole: tuple[Context, Domain] | None = None
        self._facts: tuple[Context, dict[Proof, Known | None]] = context, {}
        self._unshown: set[object] = set()
        if start:
            self._start()

    def close(self, proof: Proof) -> Proof:
        for wrap in reversed(self._wraps):
            proof = wrap(proof)
        return proof

    def enter(self, wrap: Wrap, context: Context) -> None:
        self._wraps.append(wrap)
        self.context = context

    def have(self, formula: Expr, proof: Proof) -> None:
        self.enter(lambda then: Expr("have", formula, proof, then), self.context.having(formula))

    def rewrite(self, equation: Expr, proof: Proof) -> None:
        self.have(equation, proof)
        left, right = (tree(self.context.normal(side)) for side in equation.args)
        if self.context.outer is None and left not in right.walk():
            self.enter(lambda then: Expr("rewrite", equation, then), self.context.rewriting(equation))
        else:
            self.add(Expr("fact", equation))

    def use(self, label: str, *terms: Expr | int) -> Proof | None:
        """An axiom, if its premises follow at once."""
        proof = axiom(label, *terms)
        given = []
        for premise in statement_of(self.context.normal, label, proof.args[0].args)[0]:
            if (found := self.shows(premise)) is None:
                return None
            given.append(found)
        return axiom(label, *terms, given=tuple(given))

    def rewrite_by(self, label: str, *terms: Expr) -> bool:
        if proof := self.use(label, *terms):
            equation = statement_of(self.context.normal, label, terms)[1]
            self.rewrite(equation, proof)
            self.sources.append(equation.args[1])
        return bool(proof)

    def add(self, proof: Proof | None) -> None:
        if proof:
            self.proofs[proof] = None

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
        found = (self.known(proof) for proof in self.proofs)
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
                fact = Known.derived(context, Expr("fact", formula))
                if fact.sign != "==" and context.normal.is_whole(fact.value - Fraction(str(fact.value.num.get((), 0)))):
                    fact = Known.derived(context, Expr("round", fact.proof))
                facts.append(fact)
            self._whole = context, self.workshop.domain(facts, context)
        return self._whole[1]

    def _about_integers(self, e: Expr) -> bool:
        plain = ("num", "bound", "add", "sub", "mul", "div", "neg", e.op)
        return all(node.op in plain or self.statement.kind(node) == "integers" for node in e.walk())

    def domains(
        self, values: Sequence[Frac], moments: Iterable[Expr] = (), facts: Iterable[Known] | None = None
    ) -> Iterator[Domain]:
        """Ever larger sets of the facts about parameters and these moments that are linked to some values."""
        normal, facts = self.context.normal, [*self.whole.facts, *(self.facts if facts is None else facts)]
        allowed, keys = set(moments), {a.key for a in deep_atoms(*values) if not is_moment(a, normal)}
        keys |= {key for value in values for key in value.keys}
        pending = [
            a for value in (*values, *(f.value for f in facts)) for a in value.atoms if a.op in ANALYTIC or a in allowed
        ]
        for atom in reversed(deep_atoms(*map(Frac.atom, dict.fromkeys(pending)))):
            inside = (
                [normal(arg) for arg in atom.args]
                if atom.op in ANALYTIC
                else [normal(atom**2)] * (atom.op == "norm" and atom in allowed)
            )
            allowed |= {a for value in inside for a in value.atoms}
            keys |= {key for value in inside for key in value.keys} if atom.key in keys else set()
        lengths = {a for f in facts for a in f.value.atoms if a.op == "norm"}
        allowed |= {a for a in lengths if set(normal(a**2).atoms) <= allowed}
        facts = [f for f in facts if all(a in allowed or not is_moment(a, normal) for a in f.value.atoms)]
        timed = {key for key in keys if ATOMS[key].op != "name"}
        rings = [
            keys,
            keys
            | {key for f in facts if f.value.keys & timed and len(f.value.keys - keys) == 1 for key in f.value.keys},
        ]
        rings.append(rings[1] | {key for f in facts for key in f.value.keys if ATOMS[key].op == "name"})
        while len(keys) < len(keys := keys | {key for f in facts if f.value.keys & keys for key in f.value.keys}):
            pass
        every = [f for f in facts if f.value.keys <= keys]
        for chosen in dict.fromkeys(
            tuple(f for f in every if f.value.keys <= ring) for ring in (*rings * (len(every) > FEW), keys)
        ):
            yield self.workshop.domain(chosen, self.context)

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
        if (
            (earlier := self.workshop.shown.get(wanted))
            and (fact := self.known(earlier))
            and fact.value == wanted.value
            and (fact.sign == ">" or not strict)
        ):
            return earlier
        if (key := (wanted, sum(bool(f.value.keys & wanted.value.keys) for f in self.facts))) not in self._unshown:
            with self.workshop.budget.at_most(120):
                if proof := self.sign(wanted.value, strict, wanted.value.atoms):
                    self.workshop.shown[wanted] = proof
                    return proof
        self._unshown.add(key)
        return None

    # Equations

    def _start(self) -> None:
        """Put in the first values of recursions, and use equations to remove names."""
        if self.context.outer is not None:
            return
        for label, d in self.statement.recursions.items():
            for x in (at(label, index) for index in range(d.first, d.last + 1)):
                if x not in self.context.normal.rewrites:
                    self.rewrite(statement_of(self.context.normal, "start", (x,))[1], axiom("start", x))
        for formula in self.context.facts:
            if formula.op == "==":
                self.orient(Expr("fact", formula))

    def orient(self, proof: Proof) -> bool:
        """Use an equation to rewrite a name or a vector that occurs in it once, with a coefficient that is not zero."""
        normal, fact = self.context.normal, self.known(proof)
        if not fact or fact.sign != "==" or self.context.outer is not None:
            return False
        for x in sorted(
            fact.value.atoms,
            key=lambda a: (
                a.op == "bound",
                ((a.key, 1),) in fact.value.num,
                max((r[1].offset for r in references(a)), default=-9),
                a.size,
            ),
            reverse=True,
        ):
            if not (x.op in ("name", "bound") or is_vector(x, self.statement)) or x.key in fact.value.denominator.keys:
                continue
            by = coefficients(fact.value, x)
            if (
                set(by) <= {0, 1}
                and (by[1].constant or (x.op in ("call", "grad") and self._invertible(by[1])))
                and x not in tree(rest := -by.get(0, Frac.of(0)) / by[1]).walk()
            ):
                whole = normal.is_whole(Frac.atom(x))
                if (
                    (normal.is_whole(rest) or not whole)
                    and (normal.varies(x) or not normal.varies(tree(rest)))
                    and (x.op != "name" or normal.clock.random(x) or not normal.clock.random(tree(rest)))
                ):
                    self.rewrite(eq(x, tree(rest)), Expr("scale", tree(Frac.of(1) / by[1]), proof))
                    return True
        return False

    def _invertible(self, c: Frac) -> bool:
        normal = self.context.normal
        return all(
            part in normal.nonzero and all(a.op in ("name", "at") for a in part.atoms) for part, _ in factors(c)[1]
        ) and not normal.varies(tree(c))

    # Unfolding

    def unfold(self, depth: int) -> None:
        """Depth 0: sums only. 1: a sequence to its lowest index in sight. 2: to the lowest of any. 3: one below."""
        if self.context.outer is not None:
            return
        recursions, refused = self.statement.recursions, set[Expr]()
        first = [
            (e.label, Time.of(e.args[0])) for e in deep_atoms(*self.values) if e.op == "at" and e.label in recursions
        ]
        for _ in range(60):
            atoms = [e for e in deep_atoms(*self.values) if e not in refused]
            seen = {r for e in atoms for r in references(e)} | {r for e in self.sources for r in references(e)}
            for e in reversed(atoms):
                if e.op in ("Sum", "Product"):
                    length = Time.of(e.args[2]).plus(Time.of(e.args[1]), -1)
                    lower = any(
                        o.op == e.op and o.args[1] is e.args[1] and Time.of(o.args[2]).before(Time.of(e.args[2]))
                        for o in atoms
                    )
                    short = not length.terms and length.offset < SHORT
                    if (
                        self.rewrite_by("empty range", e)
                        or self.sum_of_powers(e)
                        or ((lower or short) and self.rewrite_by("last term", e))
                    ):
                        break
                elif e.op == "at" and e.label in recursions and depth:
                    time = Time.of(e.args[0])
                    below = (
                        [t for label, t in seen if label == e.label]
                        if depth == 1
                        else [t.plus(Time(2 - depth)) for _, t in first]
                    )
                    due = (
                        any(t.before(time) for t in below)
                        if time.terms
                        else time.offset - recursions[e.label].last <= SHORT
                    )
                    if due and self.rewrite_by("recursion", e):
                        refused.add(e)
                        break
                refused |= {e} if e.op not in ("at", "Sum", "Product") else set()
            else:
                break

    def sum_of_powers(self, e: Expr) -> bool:
        """Rewrite the sum of t^k to its closed form, which telescoping gives from those of lower powers."""
        t = bound(e.label)
        degree = next((k for k in range(5) if self.context.normal(e.args[0]) == self.context.normal(t**k)), None)
        if e.op != "Sum" or degree is None or self.context.outer is not None:
            return False
        for k in range(degree + 1):
            atom, higher = (Expr("Sum", t**n, *e.args[1:], label=e.label) for n in (k, k + 1))
            if any(a.op == "Sum" for a in self.context.value(atom).atoms):
                if not (proof := self.use("telescoping", higher)):
                    return False
                value = self.context.value(atom) - Known.derived(self.context, proof).value / (k + 1)
                self.rewrite(eq(atom, tree(value)), times(weight(Fraction(1, k + 1)), proof))
        return True

    # Instances

    def gather(self, wide: bool, partial_sums: bool = False) -> None:
        """Add the known relations, and instances of the known `ForAll`s, that lie in the goal's stretch of time."""
        seen = {r for e in (*self.sources, *map(tree, self.values)) for r in self._references(e)}
        seen |= {("", Time.of(bound(label))) for label in self.context.indices}
        ends = {time.terms: [t.offset for _, t in seen if t.terms == time.terms] for _, time in seen}
        timeless = wide and not any(map(references, self.sources))

        def near(e: Expr, slack: int, fixed: Iterable[Reference] = ()) -> bool:
            times = [time for _, time in self._references(e).difference(fixed) if time.terms]
            return all(
                t.terms in ends and min(ends[t.terms]) - slack <= t.offset <= max(ends[t.terms]) + slack for t in times
            )

        for formula in (formula for formula in self.context.facts if formula not in self.workshop.idle):
            if formula.op != "ForAll":
                if not self.context.indices or near(formula, 1):
                    self._take(Expr("fact", formula), formula)
                continue
            fixed = [r for r in references(formula) if r[0]]
            for body, choices in self._any_instance(formula) if timeless else self._instances(formula, seen):
                if (timeless or near(body, wide or (partial_sums and has_sum(body)), fixed)) and (
                    steps := self._in_range(formula, choices)
                ):
                    self._take(Expr("fact", formula, *steps), body)
        met = {r for e in self.trees for r in self._references(e)} - seen
        for formula in (f for f in self.context.facts if f.op == "ForAll" and self._bounds_one(f.args[0])):
            for body, choices in self._instances(formula, met):  # bounds on each sequence that came with them
                if steps := self._in_range(formula, choices):
                    self._take(Expr("fact", formula, *steps), body)
        for x in (
            at(label, index_of(time)) for label, time in sorted(met, key=repr) if label in self.statement.recursions
        ):
            reads = self._references(self.statement.recursions[x.label].value(x.args[0]))
            if reads and reads <= seen and all(label != x.label for label, _ in reads) and self.context.outer is None:
                self.rewrite_by("recursion", x.map(self.context.normal.index))  # its rule speaks of the goal alone

    def _bounds_one(self, relation: Expr) -> bool:
        return len(references(relation)) == 1 and any(side.op == "at" for side in relation.args)

    def _references(self, e: Expr) -> set[Reference]:
        def settled(time: Time) -> Time:
            rewritten = any(key in self.context.normal.rewrites for key, _ in time.terms)
            return Time.of(tree(self.context.normal(index_of(time)))) if rewritten else time

        return {(label, settled(time)) for label, time in references(e) if time.offset < float("inf")}

    def _take(self, proof: Proof, formula: Expr) -> None:
        if proof not in self.proofs:
            self.add(proof)
            if not says_nonzero(formula):  # which calls for no analysis
                self.trees.append(formula)
            if (
                formula.op == "=="
                and (fact := self.known(proof))
                and any(is_vector(a, self.statement) for a in fact.value.atoms)
            ):
                self.orient(proof)

    def _instances(self, formula: Expr, seen: set[Reference]) -> Iterator[tuple[Expr, list[Expr]]]:
        if formula.op != "ForAll":
            yield formula, []
            return
        own = Time.of(bound(formula.label)).terms
        pattern = [(label, t.offset) for label, t in references(formula.args[0]) if t.terms == own] or [("", 0)]
        options = {
            time.plus(Time(offset), -1) for label, offset in pattern for other, time in seen if label in (other, "")
        }
        for index in sorted((tree(self.context.normal(index_of(time))) for time in options), key=lambda e: e.key):
            yield from ((body, [index, *rest]) for body, rest in self._instances(body_at(formula, index), seen))

    def _any_instance(self, formula: Expr) -> Iterator[tuple[Expr, list[Expr]]]:
        """For a goal that reads no sequence, one index is as good as another."""
        if formula.args[0].op != "ForAll" and {e for e in formula.args[0].walk() if e.op == "name"} & set(
            self.goal.walk()
        ):
            for index in (*map(bound, sorted(self.context.indices)), self.context.normal.index(formula.args[1])):
                yield body_at(formula, index), [index]

    def _in_range(self, formula: Expr, indices: list[Expr]) -> list[Expr] | None:
        steps = []
        for index in indices:
            _, low, high = formula.args
            above = self.shows(ge(index, low))
            below = above and (NOTHING if high is FOREVER else self.shows(ge(high, index)))
            if not (above and below):
                return None
            steps.append(Expr("index", index, above, below))
            formula = body_at(formula, index)
        return steps

    def instance(self, formula: Expr, index: Expr) -> Proof | None:
        steps = self._in_range(formula, [index])
        return Expr("fact", formula, *steps) if steps else None
