"""`verify constants`: derivations, best values, and settings."""

from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from textwrap import indent

from ..claims.claim import Claim
from ..claims.papers import family
from ..claims.sources import load
from ..language.errors import InputError, nearest, printable
from ..language.sorts import respelt, spelt_out
from ..running.runner import BEST_TIMEOUT, best_all
from .shared import assignments, literal, print_json, print_table, real


def constants(options: Namespace) -> int:
    claims, values = load(*options.targets), {}
    for name, (value, *others) in assignments(options).items():
        if set(others) - {value}:
            raise InputError(f"`{name}` is set more than once. Only `simulate` takes several values.", key="--set")
        values[name] = value
    if options.maximize or options.minimize:
        wishes = {"maximize": options.maximize, "minimize": options.minimize, "for_all": options.for_all}
        found = best_all(*claims, values=values, timeout=options.timeout or BEST_TIMEOUT, **wishes)
        print_json(found) if options.json else print(printable("\n".join(map(str, found))))
        return 0 if all(best.best or best.bracket for best in found) else 3
    known = [name for claim in claims for name in claim.statement.parameters]
    values = {respelt(name, [*known, spelt_out(name)]): value for name, value in values.items()}
    if "eps" in values and any(_is_tuned(other) for claim in claims for other in family(claim, claims)):
        return _settings(claims, {name: real(value) for name, value in values.items()}, options.json)
    if "eps" in values and not any(claim.derivation for claim in claims):
        raise InputError("no claim here has a `setting` that says which parameters to choose for the target `eps`.")
    return _derivations(claims, values, options.json)


def _require_known(values: Iterable[str], known: Iterable[str]) -> None:
    for name in set(values) - set(known := sorted(set(known))):
        raise InputError(f"`{name}` is none of {', '.join(known)}.{nearest(name, known)}", key="--set")


def _derivations(claims: Sequence[Claim], given: Mapping[str, str], as_json: bool) -> int:
    from ..language.symbolic import to_sympy

    if not (derivations := {claim.name: claim.derivation() for claim in claims if claim.derivation}):
        raise InputError(
            "no claim here has a derivation. To find the best value of a scalar K, use --maximize K or --minimize K."
        )
    symbols = {name: symbol for derivation in derivations.values() for name, symbol in derivation.symbols.items()}
    _require_known(given, symbols)
    values = {name: to_sympy(literal(text)) for name, text in given.items()}
    for name, value in values.items():
        if not value.is_real or (symbols[name].is_positive and not value.is_positive):
            raise InputError(
                f"`{name}` must be a {'positive' if symbols[name].is_positive else 'real'} number.", key="--set"
            )
    if as_json:
        print_json([{"name": name, "constants": derivation.rows(values)} for name, derivation in derivations.items()])
    else:
        print(
            "\n\n".join(f"{name}\n{indent(derivation.text(values), '  ')}" for name, derivation in derivations.items())
        )
    return 0


def _is_tuned(claim: Claim) -> bool:
    return "setting" in claim.fields and "eps" in claim.model.inputs and claim.expect == "proved"


def _settings(claims: Sequence[Claim], given: Mapping[str, float], as_json: bool) -> int:
    families = {claim.original: list(filter(_is_tuned, family(claim, claims))) for claim in claims}
    models = {claim: claim.model for tuned in families.values() for claim in tuned}
    _require_known(given, (name for model in models.values() for name in (*model.inputs, *model.choices)))
    found = {claim: model.prescribe(given) for claim, model in models.items()}
    if as_json:
        print_json([{"name": claim.name, **vars(setting)} for claim, setting in found.items()])
    for tuned in () if as_json else filter(None, families.values()):
        inputs = {name: found[claim].values[name] for claim in tuned for name in models[claim].inputs}
        print("With", ", ".join(f"{name} = {value:.6g}" for name, value in inputs.items()) + ":")

        def cell(claim: Claim, name: str) -> str:
            value, why = found[claim].values.get(name), found[claim].binds.get(name)
            return (
                "" if value is None else (f"{value:.6g}" if isfinite(value) else "none") + (f"  ({why})" if why else "")
            )

        names = dict.fromkeys(name for claim in tuned for name in models[claim].choices)
        rows = [(name, *(cell(claim, name) for claim in tuned)) for name in names]
        if any(found[claim].broken for claim in tuned):
            rows.append(("broken", *("; ".join(found[claim].broken) for claim in tuned)))
        print_table(("", *(claim.name for claim in tuned)), rows)
        print()
    return int(any(setting.broken for setting in found.values()))
