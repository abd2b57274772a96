"""What the subcommands have in common."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from math import isfinite
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..claims.claim import Claim
from ..explain.results import Result, as_json
from ..language.errors import InputError, printable
from ..language.reading import read_statement, under
from ..language.sorts import respelt
from ..language.syntax import spelling
from ..language.tree import Expr
from ..running.runner import TIMEOUT, check_all


@contextmanager
def cluster(options: Namespace) -> Iterator[Executor | None]:
    if not (address := getattr(options, "scheduler", None)):
        yield None
        return
    from ..running.cluster import Cluster

    with Cluster(address) as executor:
        yield executor


def distinct_names(claims: Sequence[Claim]) -> list[str]:
    """Each claim's name; with its file, where another has that name too."""
    counts = Counter(claim.name for claim in claims)
    return [claim.name if counts[claim.name] == 1 else f"{claim.place[0]}::{claim.name}" for claim in claims]


def checked(claims: Sequence[Claim], options: Namespace, **wishes: Any) -> list[Result]:
    with cluster(options) as executor, ExitStack() as stack:
        if sys.stderr.isatty():
            from rich.progress import MofNCompleteColumn, Progress

            columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
            bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
            task = bar.add_task("checking", total=len(claims))
            wishes["progress"] = lambda _: bar.advance(task)
        return check_all(*claims, timeout=options.timeout or TIMEOUT, seed=options.seed, executor=executor, **wishes)


def print_json(claims: object) -> None:
    print(json.dumps({"format": 1, "claims": as_json(claims)}))


def print_table(head: Sequence[str], rows: Iterable[Sequence[str | Text]], whole: int = 1) -> None:
    """The first `whole` columns are never wrapped."""
    table = Table(
        *(Column(Text(printable(title)), no_wrap=i < whole, overflow="fold") for i, title in enumerate(head)), box=None
    )
    for row in rows:
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def assignments(options: Namespace) -> dict[str, list[str]]:
    """The values that `--set` gives each name."""
    found: dict[str, list[str]] = {}
    for text in options.set:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError("write NAME=VALUE.", text, key="--set")
        found.setdefault(respelt(spelling(name), found), []).append(value)
    return found


def literal(text: str) -> Expr:
    """A formula without names."""
    with under("--set"):
        try:
            return read_statement({"name": "", "let": {"value": text}, "show": "value >= 0"}).goal.args[0]
        except InputError as error:
            cause = "a value here is a number, without names." if "is not declared" in error.cause else error.cause
            raise InputError(cause, error.text, error.span) from None


def real(text: str) -> float:
    from ..constants.setting import evaluate

    if not isfinite(value := evaluate(literal(text), {})):
        raise InputError("this is not a finite number.", text, key="--set")
    return value
