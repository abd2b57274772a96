"""What the subcommands have in common."""

import json
import sys
from argparse import Namespace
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
from ..language.syntax import spelling
from ..language.tree import Expr
from ..running.runner import TIMEOUT, check_all


@contextmanager
def cluster(options: Namespace) -> Iterator[Executor | None]:
    if not (address := getattr(options, "scheduler", None)):
        yield None
        return
    try:
        from distributed import Client

        client = Client(address, timeout=10, set_as_default=False)
    except ImportError:
        raise InputError("--scheduler needs Dask: install lemmacheck with its extra `dask`.") from None
    except (OSError, ValueError, RuntimeError):
        raise InputError(f"no Dask scheduler answers at {address}.") from None
    with client:
        yield client.get_executor(pure=False)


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


def assignments(options: Namespace) -> dict[str, str]:
    pairs = [[part.strip() for part in text.partition("=")] for text in options.set]
    for text in (text for text, pair in zip(options.set, pairs, strict=True) if not all(pair)):
        raise InputError("write NAME=VALUE.", text, key="--set")
    return {spelling(name): value for name, _, value in pairs}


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
