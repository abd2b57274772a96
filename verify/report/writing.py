"""Fill the templates, and write the files."""

import json
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from ..explain.results import as_json
from ..language.errors import printable
from ..language.markdown import fenced, markdown
from ..storage import files
from . import explorer
from .contents import Contents
from .figures import COLOURS

MARKS = {"proved": "✓", "refuted": "✗", "undefined": "✗", "vacuous": "∅", "unknown": "?"}
_FILES: dict[str, files.Kind] = {"report.md": files.MARKDOWN, "report.html": files.PAGE, "report.json": files.RESULTS}


@cache
def mathml(latex: str) -> Markup:
    """Only for LaTeX that was printed from a tree, whose names are letters and digits."""
    found = convert(re.sub(r"^\{\} ([-+])", r"\1\\:", latex).replace("{} ", "").replace(" {}", ""))
    return Markup(re.sub(r"^<math[^>]*>", '<math displaystyle="true">', found))


def _inline(svg: str, label: str) -> Markup:
    """A figure in the page's own colours."""
    for name, colour in COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return Markup(
        re.sub(r"<style.*?</style>", "", svg).replace(
            "<svg", f'<svg role="img" aria-label="{escape(printable(label))}"', 1
        )
    )


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.3g}%" if share < 9.99 else f"{share:.3g} times"


def _render(template: str, contents: Contents, **more: object) -> str:
    loader = PackageLoader(__package__)
    environment = Environment(
        loader=loader,
        autoescape="html" in template,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"math": mathml, "inline": _inline, "md": markdown, "fenced": fenced, "percent": _percent}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(contents=contents, marks=MARKS, **more)


def page(contents: Contents) -> str:
    data = explorer.data([family for part in contents.parts for family in part.families])
    for member in (member for family in data for member in family):
        member["labels"] = {name: mathml(latex) for name, latex in member["labels"].items()}
    return _render("report.html", contents, data=data)


def require_replaceable(folder: Path, force: bool) -> None:
    for name, kind in _FILES.items():
        files.require_replaceable(folder / name, kind, force)


def write(contents: Contents, folder: Path, force: bool = False) -> list[Path]:
    """A figure's name holds its digest, so the previous report stays whole until the new one replaces it."""
    figures: dict[Path, str] = {}

    def figure(svg: str) -> str:
        path = Path("report-figures", f"plot-{files.digest(svg)}.svg")
        figures[folder / path] = svg
        return path.as_posix()

    results = [
        {key: value for key, value in as_json(entry.result).items() if key != "seconds"} for entry in contents.entries
    ]
    texts = {
        "report.json": json.dumps({"format": 1, "claims": results}),
        "report.html": page(contents),
        "report.md": re.sub(r"\n{3,}", "\n\n", _render("report.md", contents, figure=figure)),
    }
    require_replaceable(folder, force)
    for path, svg in figures.items():
        if not files.is_ours(path, files.FIGURE):
            files.save(path, svg, files.FIGURE, force)
    for name, text in texts.items():
        files.save(folder / name, text, _FILES[name], force)
    for old in folder.glob("report-figures/plot-*.svg"):
        if old not in figures and files.is_ours(old, files.FIGURE):
            old.unlink()
    return [folder / name for name in _FILES]
