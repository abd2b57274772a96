"""Look for a contradiction among the hypotheses."""

from contextlib import suppress
from itertools import product

from ..kernel.definedness import FALSE
from ..kernel.proofs import law
from ..kernel.rules import check
from ..language.errors import Rejected
from ..language.tree import ONE, ZERO, Expr, gt
from ..theories import FUNCTIONS
from ..theories.declarations import Limit
from .direct import Direct
from .lines import WORK, Lines
from .prover import Effort, Goal
from .strategies.directly import View

UNIT = Expr("unit")


def find_contradiction(lines: Lines) -> bool:
    """Properties may clash at points that the claim does not name, so the origin and a distant point are tried too."""
    statement, prover = lines.statement, lines.prover
    functions = [statement.reference(label, 0) for label in statement.names(*FUNCTIONS)]
    distances = [ONE] if functions else []
    for f in functions:  # a slope that grows without end passes any bound
        for limit, mu in product(statement.limits(f, Limit.SLOPE), statement.limits(f, Limit.CURVATURE)):
            if lines.add(gt(mu), Effort.QUICK, 300):
                distances.append((limit * 2 + 1) / mu)
    for distance in distances:
        with prover.budget.at_most(WORK / 4), suppress(Rejected):
            scene = View().scene(prover, Goal(lines.context, FALSE, Effort.FULL))
            scene.add(law("unit"))
            if proof := Direct(scene, {f: [ZERO, distance * UNIT] for f in functions}).prove():
                check(lines.context, scene.close(proof), FALSE)
                lines.accept(FALSE, scene.close(proof))
                return True
    return lines.add(FALSE, Effort.FULL, WORK / 2)
