"""`verify check` and `verify recheck`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from textwrap import indent

from rich.text import Text

from ..claims.claim import VERDICTS, Claim
from ..claims.sources import load, read_text
from ..explain.results import Result, exit_status
from ..language.errors import InputError, printable
from ..running import runner
from ..running.workers import warm_up
from ..storage.files import save
from .shared import checked, print_json, print_table

_COLOURS = {0: "green", 1: "red", 3: "yellow"}


def _show(claims: Sequence[Claim], results: Sequence[Result], options: Namespace, everything: bool) -> int:
    if options.json:
        print_json(results)
        return exit_status(results)
    notes = [
        f"expected {r.expect}" if r.expect not in (r.verdict, "proved") else c.note
        for c, r in zip(claims, results, strict=True)
    ]
    rows = [
        (r.name, Text(r.verdict, _COLOURS[r.status]), r.evidence, note) for r, note in zip(results, notes, strict=True)
    ]
    print_table(("result", "verdict", "simulation", "note"), rows, whole=2)
    for result in (result for result in results if result.status or result.warnings or everything):
        if details := result.details(proof=everything):
            print(printable(f"\n{result.name}: {result.verdict}\n{indent(details, '  ')}"))
    if len(results) > 1:
        counts, odd = Counter(result.verdict for result in results), sum(bool(result.status) for result in results)
        summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
        print(f"\n{summary}: {f'{odd} not' if odd else 'all'} as expected." + " --proofs shows why." * (not everything))
    return exit_status(results)


def check(options: Namespace) -> int:
    warm_up(runner.JOBS)
    claims = load(*options.targets)
    if options.save and len({claim.name for claim in claims}) < len(claims):
        raise InputError("certificates are saved by name, and two claims share one.")
    for path, suffix in ((options.save, ".json"), (options.latex, ".tex")):
        if path and path.suffix != suffix:
            raise InputError(f"this is written to a `{suffix}` file.", file=str(path))
    results = checked(
        claims, options, advice=2 if options.explain else int(not options.json), typeset=bool(options.latex)
    )
    if options.save:
        from ..storage.certificates import dumps

        save(options.save, dumps({result.name: result.certificate for result in results if result.certificate}))
    if options.latex:
        from ..report.latex import document

        save(options.latex, document(claims, results))
    return _show(claims, results, options, options.proofs or options.explain or len(claims) == 1)


def recheck(options: Namespace) -> int:
    from ..language.errors import Rejected
    from ..storage.certificates import MAX_BYTES, loads

    warm_up(runner.JOBS)
    try:
        certificates = loads(read_text(options.certificates, MAX_BYTES))
    except Rejected as error:
        raise InputError(f"{error}.", file=str(options.certificates)) from None
    claims = load(*options.targets)
    return _show(
        claims, runner.recheck(claims, certificates, options.timeout or runner.TIMEOUT), options, len(claims) == 1
    )
