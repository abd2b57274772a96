"""Use the claims that a step cites."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from ...kernel import proofs
from ...kernel.citation import cited_instance, has_timed_draws
from ...kernel.proofs import Proof
from ...language.errors import Rejected, require
from ...language.printing import text
from ...language.statement import Citation, Statement
from ...language.tree import BINDERS, INDEX, ZERO, Expr, clauses, number, term
from ...theories import RANDOM
from ..prover import Attempt, Effort, Goal, Prover
from ..scene import Scene
from ..terms import index_of


def with_citations(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Add the conclusion of each cited claim whose hypotheses can be shown here."""

    def attempt() -> Proof | None:
        scene = prover.scene(goal)
        for citation in goal.citations:
            try:
                _cite(prover, scene, citation)
                prover.workshop.dropped.pop(citation, None)
            except Rejected as error:
                prover.workshop.dropped[citation] = str(error)
        context = scene.context
        for fact in context.facts[len(goal.context.facts) :]:
            if fact.op != "ForAll" and context.read(fact) == context.read(goal.formula):
                return scene.close(proofs.fact(fact))
        proof = prover.prove(replace(goal, context=context, citations=()))
        return proof and scene.close(proof)

    yield attempt


def _cite(prover: Prover, scene: Scene, citation: Citation) -> None:
    """Raise `Rejected`, with the cause, if the claim does not apply."""
    lemma, expand = citation.statement, scene.statement.expand
    require(lemma.name in scene.context.lemmas, "it is not proved itself")
    values = {label: expand(citation.values[label]) for label in (*lemma.declared, *lemma.recursions)}
    time = [expand(citation.time)] if citation.time else []
    terms = [*values.values(), *_timing(scene, lemma, values, time), *time]
    needed, conclusion = cited_instance(scene.context, lemma.name, terms)
    context, found = scene.context, []
    for clause in clauses(Expr("and", *needed)):
        proof = prover.prove(Goal(context, clause, Effort.THOROUGH))
        require(proof, f"its hypothesis {text(clause)} was not shown here")
        assert proof
        found.append((clause, proof))
        context = context.having(clause)
    hypotheses = proofs.each(*(proof if clause.op == "ForAll" else proofs.fact(clause) for clause, proof in found))
    for clause, proof in reversed(found):
        hypotheses = proofs.have(clause, proof, hypotheses)
    scene.enter(partial(proofs.cite, lemma.name, terms, hypotheses), scene.context.having(conclusion))


def _timing(scene: Scene, lemma: Statement, values: Mapping[str, Expr], time: list[Expr]) -> list[Expr]:
    """The shift of time, from the latest draw in a value; and the first time that the claim may read."""
    if not has_timed_draws(lemma):
        return []
    normal = scene.context.normal
    times = [t for label in lemma.names(*RANDOM) for t in normal.clock.times(values[label]) if (INDEX, 1) in t.terms]
    shift = normal.index(index_of(max(times, key=lambda t: t.offset)) - INDEX) if times else ZERO
    if time:
        return [shift, normal.index(time[0] - shift)]
    nodes = lemma.reach(*lemma.assume, lemma.show)
    starts = [number(e.args[1 if e.op in BINDERS else 0]) for e in nodes if e.op in ("at", *BINDERS)]
    earliest = min([0, *(int(start) for start in starts if start)])
    return [shift, term(earliest if lemma.names("scalings") else earliest - 2)]  # only bounds must hold from then on
