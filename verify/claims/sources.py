"""Find the claims that paths and names stand for."""

import re
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ..language.errors import InputError, nearest
from ..language.reading import require_keys
from . import registry
from .claim import FILE_KEYS, Claim

MAX_BYTES = 5_000_000
_HEADER = re.compile(r"^[ \t]*\[\[\s*claim\s*\]\]", re.MULTILINE)


def load(*targets: str | PathLike[str] | Claim) -> list[Claim]:
    """The claims of files, `FILE::NAME`, folders, papers and results; with no target, of every paper."""
    claims = []
    for target in targets or registry.defaults():
        if isinstance(target, Claim):
            claims.append(target)
        elif not isinstance(target, str | PathLike):
            raise InputError(f"a target is a claim, a path or a name, and not a {type(target).__name__}.")
        elif Path(target).is_file():
            claims += read_file(Path(target))
        elif Path(target).is_dir() and not (target in registry.names() and isinstance(target, str)):
            if not (files := _claim_files(Path(target))):
                raise InputError("this folder has no `*.claims.toml` file.", file=str(target))
            claims += [claim for file in files for claim in read_file(file)]
        elif (file := Path(str(target).rpartition("::")[0])).is_file():
            named, name = {claim.name: claim for claim in read_file(file)}, str(target).rpartition("::")[2]
            if name not in named:
                raise InputError(f"there is no claim `{name}`.{nearest(name, named)}", file=str(file))
            claims.append(named[name])
        else:
            claims += registry.registered(str(target))
    return claims


def _claim_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.name.lower().endswith(".claims.toml") and path.is_file())


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"a file may have at most {limit:,} bytes.", file=str(path))
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text. Save it as UTF-8.", file=str(path)) from None
    except OSError as error:
        raise InputError(f"{error.strerror}.", file=str(path)) from None


def read_file(path: Path) -> list[Claim]:
    text = read_text(path)
    starts = [match.start() for match in _HEADER.finditer(text)]
    lines = [number for number, line in enumerate(text.split("\n"), 1) if _HEADER.match(line)]
    claims: dict[str, Claim] = {}
    try:
        for fields in _tables(text):
            name = fields.get("name")
            try:
                require_keys(fields, FILE_KEYS)
                if not name or not isinstance(name, str) or name in claims:
                    raise InputError(
                        "each claim needs a `name` of its own, in quotes.", name if isinstance(name, str) else ""
                    )
                earlier = {
                    key: claims.get(str(value), value) for key, value in fields.items() if key in ("revises", "extends")
                }
                claims[name] = Claim(**{**fields, **earlier, "steps": _resolved(fields.get("steps", []), claims)})
                claims[name].place = str(path), lines[len(claims) - 1] if len(claims) <= len(lines) else 0
            except InputError as error:
                if error.key.startswith("let ") and error.key[4:] in FILE_KEYS:
                    error.cause = f"`{error.key[4:]}` stands below `[claim.let]`, and so is part of it. Move it above."
                error.claim = name if isinstance(name, str) else ""
                error.line = _line(text, starts[len(claims) : len(claims) + 2] or [0], error)
                raise
    except InputError as error:
        error.file = str(path)
        raise
    return list(claims.values())


def _tables(text: str) -> list[Mapping[str, Any]]:
    try:
        data = tomllib.loads(text.replace("\u00a0", " "), parse_float=lambda digits: digits.replace("_", ""))
    except RecursionError:
        raise InputError("the file nests too deeply.") from None
    except ValueError as error:
        raise _toml_error(text, str(error)) from None
    tables = data.get("claim")
    if (
        set(data) != {"claim"}
        or not tables
        or not isinstance(tables, list)
        or not all(isinstance(t, dict) for t in tables)
    ):
        stray = next((f" Found `{key}` outside one." for key in data if key != "claim"), "")
        raise InputError(f"a claim file holds claims, each under a line `[[claim]]`.{stray}")
    return tables


def _toml_error(text: str, message: str) -> InputError:
    if not (place := re.search(r" \(at line (\d+), column (\d+)\)", message)):
        return InputError(f"this is not TOML: {message}.")
    line, column = int(place[1]), int(place[2]) - 1
    source, hint = text.split("\n")[line - 1], ""
    if re.search("[“”‘’]", source):
        hint = ' Use straight quotes: "...".'
    elif source.startswith("```"):
        hint = " Remove the Markdown fence around the claims."
    elif "\\" in source and re.match(r"\s*(note|source)\b", source):
        hint = " Put text with backslashes in single quotes: '...'."
    elif "\\" in source:
        hint = " LaTeX commands are not read: write `eta*norm(g)^2`, `a/b` and `<=`."
    elif source[column : column + 1] == "[":
        hint = ' A key with an index needs quotes: "x[t+1]" = ...'
    return InputError(f"this is not TOML: {message[: place.start()]}.{hint}", source, (column, column + 1), line=line)


def _resolved(steps: Any, earlier: Mapping[str, Claim]) -> Any:
    """Steps whose citations of earlier claims in the file hold those claims."""

    def citation(given: Any) -> Any:
        if isinstance(given, list):
            return list(map(citation, given))
        if isinstance(given, dict) and "claim" in given:
            return {**given, "claim": citation(given["claim"])}
        return earlier.get(given, given) if isinstance(given, str) else given

    if not isinstance(steps, list):
        return steps
    return [
        {**step, "cite": citation(step["cite"])} if isinstance(step, dict) and "cite" in step else step
        for step in steps
    ]


def _line(text: str, span: list[int], error: InputError) -> int:
    """The line of the claim that holds the faulty text, looking first under the key that the error names."""
    start, end = span[0], span[1] if len(span) > 1 else len(text)
    key = (
        re.compile(rf"^\W*{re.escape(error.key.split()[0])}\b", re.MULTILINE).search(text, start, end)
        if error.key
        else None
    )
    origin = key.end() if key else start
    wanted = error.text.strip().split("\n")[0]
    found = re.compile(rf"(?<!\w){re.escape(wanted)}").search(text, origin, end) if wanted else None
    return text.count("\n", 0, found.start() if found else origin) + 1
