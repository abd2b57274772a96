"""What was tried on a formula that stays unknown, and what would help."""

from itertools import takewhile

from ..language.printing import text
from ..search.certify import Search


def advice(search: Search, key: str) -> str:
    part, formula, statement = search.stuck[key], search.formulas[key], search.statement
    if search.timed_out:
        return "Time ran out. Raise --timeout, or split the argument into smaller `steps`."
    tried = f"No counterexample among {sum(batch.size for batch in search.survey.batches):,} instances, and"
    if part is not formula:
        condition = text(part).replace("@", "t")
        return f"{tried} it holds where it is defined. To show that it is, add a step or hypothesis: {condition}."
    summed = formula.op != "ForAll" and any(
        e.op in ("Sum", "Product") or e.label in statement.recursions for e in statement.reach(formula)
    )
    method = "no proof by summing or induction" if summed else "no weighted sum of the known facts and squares gives it"
    false = search.refuter.false
    if earlier := [other for other in takewhile(key.__ne__, search.formulas) if other in {*search.stuck, *false}]:
        state = "false" if earlier[0] in false else "not proved"
        return f"{tried} {method}. It cannot use step {earlier[0]}, which is {state}: mend that first."
    if statement.steps:
        return f"{tried} {method}. Add a line just before {'`show`' if key == 'show' else 'this step'}."
    wanted = "the inequality for one step, or the invariant, as a ForAll" if summed else "an intermediate inequality"
    return f"{tried} {method}. Add to `steps` {wanted}; or, if it is false, give a `witness`."
