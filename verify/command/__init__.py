"""The `verify` command. Heavy modules are imported by the subcommand that needs them."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from .. import __version__
from ..language.errors import Fault, InputError, printable

_COMMANDS = {  # the module that has each, and what it does
    "check": ("checking", "give each claim a verdict"),
    "recheck": ("checking", "replay saved certificates, without search"),
    "constants": (
        "constants",
        "derive a result's constants, find the best value of one, or turn a theorem into a setting",
    ),
    "simulate": ("simulating", "run a claim on toy problems, at one setting or a sweep of them"),
    "report": ("reporting", "run every experiment, and write the report"),
    "explore": ("reporting", "open a browser at sliders for the constants"),
}


def _within(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:g} to {high:g}")
        found: float = value
        return found

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verify", description="Prove, refute and simulate lemmas of stochastic optimisation."
    )
    parser.add_argument("--version", action="version", version=f"lemmacheck {__version__}")
    choices = parser.add_subparsers(dest="command", required=True)
    commands = {name: choices.add_parser(name, help=what, description=what) for name, (_, what) in _COMMANDS.items()}

    def option(names: str, *flags: str, **details: object) -> None:
        for name in names.split():
            commands[name].add_argument(*flags, **details)  # type: ignore[arg-type]

    option("recheck", "certificates", type=Path, help="a file written by `check --save`")
    option(" ".join(commands), "targets", nargs="*", metavar="PATH or NAME", help="default: the bundled papers")
    option(
        "check recheck constants report explore",
        "--timeout",
        type=_within(float, 1e-3, 1e6),
        metavar="SECONDS",
        help="for each claim",
    )
    option(
        "check simulate report explore",
        "--seed",
        type=_within(int, 0, 1e18),
        default=0,
        help="of the simulations (default: 0)",
    )
    option("check recheck constants simulate", "--json", action="store_true", help="print one JSON object")
    option("check simulate report", "--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
    option(
        "check", "--proofs", action="store_true", help="print each proof or counterexample (the default for one claim)"
    )
    option(
        "check", "--explain", action="store_true", help="also look for unused hypotheses, and repair every false claim"
    )
    option("check", "--latex", type=Path, metavar="FILE", help="write the claims and their proofs as LaTeX")
    option("check", "--save", type=Path, metavar="FILE", help="write the certificates")
    option("check report", "--force", action="store_true", help="replace files, whoever wrote them")
    option(
        "constants simulate",
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="fix a parameter; `simulate` takes lists: eta=0.1,0.2",
    )
    option(
        "constants", "--maximize", metavar="K", help="find the greatest value of this scalar at which the claim holds"
    )
    option("constants", "--minimize", metavar="K", help="find the least")
    option(
        "constants",
        "--for-all",
        action="append",
        default=[],
        metavar="NAME",
        help="a scalar on which the best value may not depend",
    )
    option("simulate", "--problem", action="append", choices=["quadratic", "huber", "ratio"], help="default: all three")
    option("simulate", "--noise", choices=["sign", "gaussian", "heavy"], default="sign", help="default: sign")
    option("simulate", "--dimension", type=_within(int, 1, 1e5), default=4, help="default: 4")
    option("simulate", "--trials", type=_within(int, 2, 1e9), default=256, help="default: 256")
    option(
        "simulate",
        "--seeds",
        type=_within(int, 1, 1e4),
        default=1,
        metavar="N",
        help="repeat with N seeds, from --seed on",
    )
    option("report", "--out", type=Path, default=Path("reports"), metavar="DIR", help="default: reports")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    gc.set_threshold(100_000)  # reading claims makes many objects, and keeps them
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        print("The output cannot be used: it is closed.", file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status: int = getattr(import_module(f".{_COMMANDS[options.command][0]}", __name__), options.command)(options)
        sys.stdout.flush()
        return status
    except (InputError, Fault) as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except OSError as error:
        print(f"{error.filename or 'The output'} cannot be used: {error.strerror}.", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would fail again
        return 2
    except Exception as error:
        print(printable(str(Fault.of(error))), file=sys.stderr)
        return 2
