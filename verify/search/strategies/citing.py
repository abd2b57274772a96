"""Use the claims that a step cites."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...kernel import proofs
from ...kernel.citation import cited_instance
from ...kernel.proofs import Proof
from ...language.errors import Rejected
from ...language.statement import Citation
from ...language.tree import Expr
from ..prover import Attempt, Effort, Goal, Prover
from ..scene import Scene


def with_citations(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Add the conclusion of each cited claim whose hypotheses can be shown here."""

    def attempt() -> Proof | None:
        scene = prover.scene(goal)
        for citation in goal.citations:
            with suppress(Rejected):
                _cite(prover, scene, citation)
        context = scene.context
        for fact in context.facts[len(goal.context.facts) :]:
            if fact.op != "ForAll" and context.read(fact) == context.read(goal.formula):
                return scene.close(proofs.fact(fact))
        proof = prover.prove(replace(goal, context=context, citations=()))
        return proof and scene.close(proof)

    yield attempt


def _cite(prover: Prover, scene: Scene, citation: Citation) -> None:
    title = citation.statement.name
    terms = [scene.statement.expand(citation.values[label]) for label in citation.statement.declared]
    if citation.time:
        terms.append(scene.statement.expand(citation.time))
    needed, conclusion = cited_instance(scene.context, title, terms)
    if hypotheses := prover.prove(Goal(scene.context, Expr("and", *needed), Effort.ONE_STEP)):
        scene.enter(partial(proofs.cite, title, terms, hypotheses), scene.context.having(conclusion))
