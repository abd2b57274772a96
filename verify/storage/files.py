"""Write a file without loss: only over what this program wrote, and so that an interrupted run leaves it whole."""

import json
import os
import re
import shutil
import stat
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from ..language.errors import InputError


def digest(content: str) -> str:
    return sha256(content.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Document:
    """A kind of text file. Its last line is a `comment` with a digest of the rest, so that an edit shows.

    `first_release` is the pattern of such a file from release 0.1, which wrote no digest.
    """

    comment: str
    first_release: str

    def sealed(self, content: str) -> str:
        return content + self.comment.format(f"Written by lemmacheck, {digest(content)}") + "\n"

    def is_ours(self, path: Path, content: str) -> bool:
        body = content.rstrip("\n").rpartition("\n")[0] + "\n"
        return content == self.sealed(body) or bool(re.fullmatch(self.first_release, content, re.DOTALL))


@dataclass(frozen=True)
class Data:
    """A kind of JSON file, which has only `format` and this key."""

    key: str

    def sealed(self, content: str) -> str:
        return content

    def is_ours(self, path: Path, content: str) -> bool:
        try:
            data = json.loads(content)
        except (ValueError, RecursionError):
            return False
        return isinstance(data, dict) and data.keys() == {"format", self.key}


class Figure:
    """A file whose name holds its digest."""

    def sealed(self, content: str) -> str:
        return content

    def is_ours(self, path: Path, content: str) -> bool:
        return digest(content) in path.name


Kind = Document | Data | Figure
CERTIFICATES, RESULTS, FIGURE = Data("certificates"), Data("claims"), Figure()
LATEX = Document(
    "% {}",
    r"\\documentclass\{article\}\n.{0,130}\\everymath\{\\displaystyle\}\n\n\\section\*\{.*\\end\{document\}\n",
)
MARKDOWN = Document("<!-- {} -->", r"# Verification report\n.*\nSeed \d+\. lemmacheck 0\.1\.0, .*```\n")
PAGE = Document("<!-- {} -->", r"<!doctype html>\n.*<footer><p>Seed \d+\. lemmacheck 0\.1\.0, .*</html>\n")


def is_ours(path: Path, kind: Kind) -> bool:
    return path.is_file() and kind.is_ours(path, path.read_text("utf-8", errors="replace"))


def require_replaceable(path: Path, kind: Kind, force: bool) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise InputError("this is not a regular file, so it cannot be replaced.", file=str(path))
    if not force and not path.stat().st_mode & stat.S_IWUSR:
        raise InputError("this file is read-only. Choose another name, or replace it with --force.", file=str(path))
    if not force and path.stat().st_size and not is_ours(path, kind):
        cause = "lemmacheck did not write this file, or it was edited since."
        raise InputError(f"{cause} Choose another name, or replace it with --force.", file=str(path))


def save(path: Path, content: str, kind: Kind, force: bool = False) -> None:
    require_replaceable(path, kind, force)
    write_whole(path, kind.sealed(content))


def write_whole(path: Path, content: str) -> None:
    """Follow a symbolic link, and keep the mode of the file that is there."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            if path.exists():
                shutil.copymode(path, draft)  # before the content, which may be private
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
