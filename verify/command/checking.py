"""`verify check` and `verify recheck`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

from rich.text import Text

from ..claims.claim import VERDICTS, Claim
from ..claims.sources import load, read_text
from ..explain.results import Result, exit_status
from ..language.errors import InputError, Rejected, printable
from ..running import runner
from ..running.workers import warm_up
from ..storage import files
from .shared import checked, distinct_names, print_json, print_table

_COLOURS = {0: "green", 1: "red", 2: "red", 3: "yellow"}


def _show(claims: Sequence[Claim], results: Sequence[Result], options: Namespace, everything: bool) -> int:
    if options.json:
        print_json(results)
        return exit_status(results)
    titles = distinct_names(claims)
    rows = [
        (title, Text(r.headline, _COLOURS[r.status]), r.evidence, "; ".join(filter(None, [r.caveat, claim.note])))
        for title, claim, r in zip(titles, claims, results, strict=True)
    ]
    print_table(("result", "verdict", "simulation", "note"), rows, whole=2)
    for title, result in zip(titles, results, strict=True):
        if (result.status or result.warnings or everything) and (details := result.details(proof=everything)):
            print(printable(f"\n{title}: {result.headline}\n{indent(details, '  ')}"))
    if len(results) > 1:
        counts, odd = Counter(result.headline for result in results), sum(bool(result.status) for result in results)
        summary = ", ".join(
            f"{counts[verdict]} {verdict}" for verdict in (*VERDICTS, "internal error") if counts[verdict]
        )
        print(
            f"\n{summary}: {f'{odd} not' if odd else 'all'} as expected."
            + (" --proofs shows why." if not everything else "")
        )
    return exit_status(results)


def check(options: Namespace) -> int:
    warm_up(runner.JOBS)
    claims = load(*options.targets)
    if options.save and len({claim.name for claim in claims}) < len(claims):
        raise InputError("certificates are saved by name, and two claims share one.")
    for path, suffix, kind in ((options.save, ".json", files.CERTIFICATES), (options.latex, ".tex", files.LATEX)):
        if path and path.suffix != suffix:
            raise InputError(f"this is written to a `{suffix}` file.", file=str(path))
        if path:
            files.require_replaceable(path, kind, options.force)
    if options.save and not options.force and files.is_ours(options.save, files.CERTIFICATES):
        _saved(options.save)  # so that a file of a later format is refused before the search
    results = checked(
        claims, options, advice=2 if options.explain else int(not options.json), typeset=bool(options.latex)
    )
    if options.save:
        _save(claims, results, options)
    if options.latex:
        from ..report.latex import document

        files.save(options.latex, document(claims, results), files.LATEX, options.force)
    return _show(claims, results, options, options.proofs or options.explain or len(claims) == 1)


def _saved(path: Path) -> dict[str, Any]:
    from ..storage.certificates import MAX_BYTES, loads

    try:
        return dict(loads(read_text(path, MAX_BYTES)))
    except Rejected as error:
        raise InputError(f"{error}.", file=str(path)) from None


def _save(claims: Sequence[Claim], results: Sequence[Result], options: Namespace) -> None:
    """Add to the certificates in the file. One that is there stays if it settles more than this run did."""
    from ..storage.certificates import dumps

    saved = _saved(options.save) if not options.force and files.is_ours(options.save, files.CERTIFICATES) else {}
    for claim, result in zip(claims, results, strict=True):
        if claim.name in saved and any(_unsettled(result)) and _settles_more(claim, saved, result):
            print(printable(f"{options.save} keeps its earlier certificate of {claim.name}."), file=sys.stderr)
        elif result.certificate:
            saved[claim.name] = result.certificate
    files.save(options.save, dumps(saved), files.CERTIFICATES, options.force)


def _unsettled(result: Result) -> tuple[bool, int]:
    return result.verdict == "unknown", sum(step.verdict == "unknown" for step in result.steps)


def _settles_more(claim: Claim, saved: dict[str, Any], result: Result) -> bool:
    try:
        return _unsettled(runner.recheck([claim], saved)[0]) < _unsettled(result)
    except InputError:  # it is for an earlier form of the claim, and only a verdict is worth more
        return result.verdict == "unknown"


def recheck(options: Namespace) -> int:
    warm_up(runner.JOBS)
    certificates = _saved(options.certificates)
    claims = load(*options.targets)
    return _show(
        claims, runner.recheck(claims, certificates, options.timeout or runner.TIMEOUT), options, len(claims) == 1
    )
