"""Signs that many steps need: of whole numbers, parameters, scalar recursions, monotone sequences and products."""

from ..kernel.definedness import FOREVER
from ..language.time import Time
from ..language.tree import ONE, Expr, at, both, bound, clauses, for_all, fresh, ge, gt, name, term
from ..theories.declarations import VECTOR
from .analysis import signs_of_product
from .lines import Lines
from .prover import Effort
from .scene import Scene
from .terms import closed_nodes


def add_signs(lines: Lines) -> None:
    statement = lines.statement
    for x in map(name, statement.parameters):
        if statement.kind(x) == "integers" and not Scene(lines.context, ge(x), lines.prover.workshop).shows(ge(x)):
            _first_of(lines, [gt(x), ge(x)], 300)
    for x in map(name, statement.parameters if statement.steps else []):
        if statement.kind(x) == "scalars" and lines.context.value(x) not in lines.context.normal.nonzero:
            _first_of(lines, [gt(x)], 100)
    for label, recursion in statement.recursions.items():
        if recursion.sort != VECTOR:
            x = at(label, bound("t"))
            relations = [ge(x, 1), gt(x), ge(x)] if recursion.starts[0] is ONE else [gt(x), ge(x)]
            ends = FOREVER, *(end for end in lines.ends() if Time.of(end).offset < 2)
            _first_of(lines, [for_all(r, "t", term(recursion.first), end) for r in relations for end in ends], 500)
    for clause in (c for formula in statement.hypotheses for c in clauses(formula) if c.op == "ForAll"):
        body, low, high = clause.args
        read = {e for e in body.walk() if e.op == "at"}
        for x in read:
            if statement.kind(x) == "scalars" and read == {x, at(x.label, bound(clause.label) + 1)}:
                _first_of(lines, [for_all(ge(x), clause.label, low, high + 1)], 300)
    for e in closed_nodes(map(statement.expand, (statement.show, *(s.formula for s in statement.steps))), frozenset()):
        for answers in signs_of_product(e, bound(fresh("n", {e.label}))) if e.op == "Product" else ():
            _first_of(lines, [both(*answer) for answer in answers], 600)


def _first_of(lines: Lines, formulas: list[Expr], work: float) -> None:
    """Add the first that has a quick proof."""
    for formula in formulas:
        if lines.add(formula, Effort.QUICK, work):
            return
