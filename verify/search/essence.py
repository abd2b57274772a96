"""The part of a claim that bears on its steps and conclusion, with its names in an order that they alone decide.

Searching that part makes a verdict independent of unused hypotheses, and of the order of declarations.
"""

from typing import Any

from ..language.statement import Statement
from ..language.tree import ZERO, Expr, at, both, clauses, eq
from ..theories import FUNCTIONS, KINDS, RANDOM
from .facts import linked

Instance = dict[str, Any]


def _names(statement: Statement, *formulas: Expr) -> list[str]:
    nodes = statement.reach(*(Expr("and", formula) for formula in reversed(formulas)))
    return list(dict.fromkeys(e.label for e in nodes if statement.kind(e)))


def split(statement: Statement) -> tuple[Statement, Statement | None]:
    """The essential claim; and, if there are any, the hypotheses on numbers and vectors that have no part in it."""
    cited = [
        value for step in statement.steps for c in step.citations for value in (*c.values.values(), c.time) if value
    ]
    recursions = [at(label, 0) for label in statement.recursions]
    wanted = [statement.show, *(step.formula for step in statement.steps), *cited, *statement.stated, *recursions]
    others = statement.names(*FUNCTIONS, *RANDOM)
    groups = {clause: set(_names(statement, clause)) for formula in statement.assume for clause in clauses(formula)}
    used = linked([*_names(statement, *wanted), *others], groups.values())
    spare = [clause for clause, names in groups.items() if names and names.isdisjoint(used)]
    kept = (
        [both(*own) for h in statement.assume if (own := [c for c in clauses(h) if c not in spare])]
        if spare
        else statement.assume
    )
    order = [label for label in _names(statement, *kept, *wanted) + sorted(others) if label in used]
    by_kind = sorted(dict.fromkeys(order), key=lambda label: list(KINDS).index(statement.declared[label].kind))
    definitions = {
        label: d for label, d in statement.definitions.items() if used.issuperset(_names(statement, d.rule, *d.starts))
    }
    essence = Statement(
        statement.name,
        {label: statement.declared[label] for label in by_kind},
        definitions,
        tuple(kept),
        statement.show,
        statement.steps,
    )
    rest = {label: statement.declared[label] for label in _names(statement, *spare)}
    return essence, Statement("", rest, statement.definitions, tuple(spare), eq(ZERO)) if spare else None


def joined(witness: Instance, example: Instance) -> Instance:
    """An instance of the whole claim, from one of its essence and a one-dimensional example of the rest."""

    def widened(value: Any) -> Any:
        return {"first": value[0], "rest": 0} if isinstance(value, list) else value

    return {**witness, "values": witness["values"] | {key: widened(v) for key, v in example["values"].items()}}
