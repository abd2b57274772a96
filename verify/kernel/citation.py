"""A proved claim at an instance: what must hold there, and what follows."""

from collections.abc import Sequence

from ..language.errors import require
from ..language.statement import FUNCTIONS, INDEX, RANDOM, Statement
from ..language.tree import BINDERS, ZERO, Expr, body_at, bound, fresh, substitute
from .axioms import arguments, eq, ge
from .context import Context
from .definedness import required
from .normal import Normal

_OF_GRADIENT = {"lipschitz": "smooth", "monotone": "convex", "strongly_monotone": "strongly_convex"}


def require_untimed(lemma: Statement) -> None:
    """Every `E` of a cited claim takes the time of the citation, so none may have a time of its own."""
    properties = [prop for declared in lemma.declared.values() for prop in declared.properties]
    timed = any(e.op == "E" and len(e.args) == 2 for e in lemma.reach(*properties, *lemma.assume, lemma.show))
    require(not (timed and lemma.names(*RANDOM)), "a claim with `E(a, t)` cannot be cited")


def instance(context: Context, title: str, terms: Sequence[Expr], time: Sequence[Expr]) -> tuple[list[Expr], Expr]:
    """`terms` has a value for each name that the lemma declares, in order. `time` is empty or one index."""
    require(title in context.lemmas and context.outer is None, f"'{title}' is not proved, or not available here")
    lemma, normal = context.lemmas[title], context.normal
    require(not lemma.recursions and len(terms) == len(lemma.declared) and len(time) < 2, "a malformed citation")
    require_untimed(lemma)
    values = dict(zip(lemma.declared, terms, strict=True))
    now = normal.index(context.scoped(time[0])) if time else None
    taken = frozenset([*context.indices, INDEX.label])

    def put(e: Expr) -> Expr:
        if e.op in BINDERS:
            label = fresh(e.label, taken | e.free)
            return Expr(e.op, *map(put, (body_at(e, bound(label)), *e.args[1:])), label=label)
        if e.op in ("name", "at"):
            return substitute(values[e.label], {INDEX: put(e.args[0])}) if e.args else values[e.label]
        if e.op == "call" and (lemma.kind(e.args[0]), normal.statement.kind(put(e.args[0]))) == ("maps", "functions"):
            return Expr("grad", *map(put, e.args))
        return Expr("E", put(e.args[0]), *time) if e.op == "E" else e.map(put)

    written = [lemma.expand(prop) for declared in lemma.declared.values() for prop in declared.properties]
    conditions = [c for e in (*written, *lemma.hypotheses) for c in required(e, Normal(lemma), {})]
    needed = [put(formula) for formula in (*conditions, *lemma.hypotheses)]
    takes_means = lemma.names(*RANDOM) or any(e.op == "E" for e in lemma.reach(*written, *lemma.assume, lemma.show))
    for label, value in values.items():
        declared = lemma.declared[label]
        require(value.free <= context.indices | ({INDEX.label} if declared.indexed else set()), "an index is not bound")
        require(not declared.indexed or declared.kind not in (*RANDOM, *FUNCTIONS), "such a sequence cannot be cited")
        if declared.kind not in RANDOM and takes_means:
            require(normal.clock.known(value, now), f"`{label}` is not known before the time of the citation")
        if declared.kind in ("scalars", "integers"):
            require(not normal.varies(value), f"`{label}` must be a scalar")
            require(declared.kind == "scalars" or normal.is_whole(normal(value)), f"`{label}` must be whole")
        elif declared.kind == "noise":
            needed.append(eq(Expr("E", value, *time)))
        elif declared.kind == "scalings":
            needed += [
                ge(*pair)
                for low, high in lemma.given(label, "between")
                for pair in ((value, put(low)), (put(high), value))
            ]
        elif declared.kind in FUNCTIONS:
            statement = normal.statement
            as_gradient = (declared.kind, statement.kind(value)) == ("maps", "functions")
            require(
                as_gradient or statement.kind(value) == declared.kind, f"`{label}` must be one of the {declared.kind}"
            )
            require(
                label not in lemma.bounded_below or statement.has_infimum(value) or declared.kind == "samples",
                f"`{label}` needs an infimum",
            )
            if declared.kind == "samples" and now is not None:
                require(
                    list(map(normal.index, value.args)) == [now], f"`{label}` must be drawn at the time of the citation"
                )
            for prop in declared.properties:
                what = _OF_GRADIENT.get(prop.op, "") if as_gradient else prop.op
                wanted, have = put(lemma.expand((*prop.args, ZERO)[0])), arguments(statement, value, what)
                same = wanted in have if prop.op == "mean" else normal(wanted) in map(normal, have)
                require(same, f"`{value.label}` does not have the property `{prop.op}` that '{title}' needs")
    return needed, put(lemma.goal)
