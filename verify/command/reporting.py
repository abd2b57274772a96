"""`verify report` and `verify explore`."""

import tempfile
import webbrowser
from argparse import Namespace
from pathlib import Path

from ..claims import papers, registry
from ..claims.claim import Claim
from ..claims.sources import load
from ..explain.results import exit_status
from ..report.contents import Contents
from ..report.writing import page, require_replaceable, write
from ..storage.files import write_whole
from .shared import checked


def _contents(claims: list[Claim], options: Namespace, thorough: bool) -> Contents:
    claims = list(dict.fromkeys(claims))
    results = checked(claims, options, thorough=thorough)
    flags = [
        part
        for name in ("seed", "timeout")
        if getattr(options, name)
        for part in (f"--{name}", str(getattr(options, name)))
    ]
    return Contents.of(
        dict(zip(claims, results, strict=True)), ["verify", options.command, *options.targets, *flags], options.seed
    )


def report(options: Namespace) -> int:
    audits = [
        claim
        for name in options.targets or registry.defaults()
        if name in registry.names()
        for claim in registry.audit(name)
    ]
    claims = load(*options.targets) + audits
    options.out.mkdir(parents=True, exist_ok=True)
    require_replaceable(options.out, options.force)
    contents = _contents(claims, options, thorough=True)
    print("Wrote", ", ".join(map(str, write(contents, options.out, options.force))))
    return exit_status(entry.result for entry in contents.entries)


def explore(options: Namespace) -> int:
    claims = load(*options.targets)
    contents = _contents(
        [member for claim in claims for member in papers.family(claim, claims)], options, thorough=False
    )
    write_whole(path := Path(tempfile.mkdtemp(prefix="lemmacheck-")) / "report.html", page(contents))
    anchor = next(entry.anchor for entry in contents.entries if entry.claim is claims[0])
    print(address := f"{path.as_uri()}#explore?result={anchor}", flush=True)
    webbrowser.open(address)
    return 0
