"""The plots of a result, as SVG. They are the same for the same result."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from flint import fmpq
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ..claims.claim import Claim
from ..explain.results import Result
from ..kernel.witness import Witness
from ..language.errors import printable
from ..models.exact import Separable
from ..montecarlo.statistics import Simulation

COLOURS = {"ink": "#1d2430", "good": "#14703c", "bad": "#b3261e", "open": "#8a5a00", "paper": "#fffffe"}
_LOOKS = {
    "holds": ("good", "o"),
    "tight": ("open", "D"),
    "inconclusive": ("open", "P"),
    "violated": ("bad", "X"),
    "overflow": ("bad", "s"),
}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lemmacheck",
    "font.size": 9,
    "text.parse_math": False,
    "font.family": "DejaVu Sans",
}
_STYLE |= {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "figure.facecolor": COLOURS["paper"],
}
_STYLE |= dict.fromkeys(
    ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), COLOURS["ink"]
)


@contextmanager
def _figure(height: float) -> Iterator[Figure]:
    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        yield Figure(figsize=(7.5, height), layout="constrained")


def _svg(figure: Figure) -> str:
    figure.savefig(out := io.StringIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    short = re.sub(r"(?<=[ \"]\d)(\d*\.\d\d)\d+(?=[ \"\n])", r"\1", out.getvalue())
    return re.sub(
        r'<g id="\w+_\d+"|\n *', lambda match: "<g" if match[0][0] == "<" else " ", short[short.index("<svg") :]
    ).replace("'DejaVu Sans'", "sans-serif")


def evidence(simulations: Sequence[Simulation]) -> str | None:
    """A row for each run: the share of the bound that it uses or, where that has no meaning, left minus right."""
    if not (rows := [s for s in simulations if np.isfinite(s.interval).all()]):
        return None
    as_shares = all(s.used and s.used > 0 and s.left * s.right > 0 for s in rows)
    with _figure(0.9 + 0.2 * len(rows)) as figure:
        axes = figure.subplots()
        for y, s in enumerate(rows):
            width, (colour, marker) = (s.interval[1] - s.interval[0]) / 2, _LOOKS[s.outcome]
            x, band = (
                (s.used or 0, width / max(abs(s.left), abs(s.right)) * max(s.used or 0, 1))
                if as_shares
                else (s.left - s.right, width)
            )
            axes.plot(
                [max(x - band, x / 10) if as_shares else x - band, x + band],
                [y, y],
                color=COLOURS[colour],
                lw=4,
                alpha=0.35,
                solid_capstyle="butt",
            )
            axes.plot([x], [y], marker, color=COLOURS[colour], ms=5)
        axes.axvline(float(as_shares), color=COLOURS["ink"], ls="--", lw=1)
        axes.set_yticks(range(len(rows)), [f"{printable(s.name[:64])}: {s.outcome}" for s in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set_xlabel(
            "share of the bound that is used (dashed: all)" if as_shares else "left minus right (dashed: equality)"
        )
        if as_shares:
            axes.set_xscale("log")
            axes.set_xlim(min(0.08, axes.get_xlim()[0]), max(1.5, axes.get_xlim()[1]))
            axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:g}%"))
            axes.xaxis.set_minor_formatter(NullFormatter())
        return _svg(figure)


def _curve(axes: Any, claim: Claim, witness: Witness, label: str, f: Separable) -> None:
    """The function along its first axis, with the declared points on it."""
    profile, direction = f.axes[0], f.rotation[0] if f.rotation else (1, *[0] * (witness.dimension - 1))
    points = {
        k: witness.values[k, None][0]
        for k in claim.statement.names("vectors")
        if not claim.statement.declared[k].indexed
    }
    places = {k: sum(a * b for a, b in zip(direction, v, strict=True)) for k, v in points.items() if k[0] in "xyzuw"}
    reach = fmpq(5, 4) * max(abs(u) for u in (fmpq(1), *places.values(), *profile.knots))
    grid = [reach * fmpq(i, 50) for i in range(-50, 51)]
    axes.plot(
        [float(u) for u in grid], [float(profile.value(u) + f.height) for u in grid], color=COLOURS["ink"], lw=1.2
    )
    for u in dict.fromkeys(places.values()):
        axes.plot(*(at := (float(u), float(profile.value(u) + f.height))), "o", color=COLOURS["bad"])
        axes.annotate(
            ", ".join(k for k in places if places[k] == u), at, xytext=(-6, 5), textcoords="offset points", ha="right"
        )
    axes.set_title(label + (" along its first axis" if witness.dimension > 1 else ""), fontsize=9)


def counterexample(claim: Claim, result: Result) -> str | None:
    if not (result.witness and result.sides and np.isfinite(result.sides).all()):
        return None
    witness = Witness.read(result.witness, claim.statement)
    functions = [(label, witness.values[label, None][0]) for label in claim.statement.names("functions")][:1]
    with _figure(2.0 if functions else 1.2) as figure:
        *first, axes = figure.subplots(1, 1 + len(functions), squeeze=False)[0]
        for panel, (label, f) in zip(first, functions, strict=True):
            _curve(panel, claim, witness, label, f)
        axes.barh(
            [f"{side} {value:.6g}" for side, value in zip(("left", "right"), result.sides, strict=True)],
            result.sides,
            0.5,
            color=[COLOURS["bad"], COLOURS["ink"]],
        )
        axes.invert_yaxis()
        axes.locator_params(axis="x", nbins=4)
        axes.set_title("the two sides", fontsize=9)
        return _svg(figure)
