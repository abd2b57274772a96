"""Every claim file, command and Python example in the docs is run. In output, `...` stands for anything."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from verify import load

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    for language, body in blocks(page):
        assert language in ("toml", "python", "console", "sh")  # `sh` is what .ci/run and the benchmark do
        if language == "toml" and tomllib.loads(body) and body.startswith("# "):
            (tmp_path / body.splitlines()[0][2:]).write_text(body, "utf-8")
        elif language == "python":
            subprocess.run([sys.executable, "-c", body], cwd=tmp_path, check=True)
        for session in body.split("$ ")[1:] if language == "console" else []:
            command, *expected = session.splitlines()
            done = subprocess.run(shlex.split(command), cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode in (0, 1, 3) and not done.stderr, command
            for line in expected:
                assert re.search(".*".join(re.escape(part.strip()) for part in line.split("...")), done.stdout), (
                    done.stdout
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_library_is_listed_as_it_stands():
    page = (ROOT / "docs/library.md").read_text("utf-8")
    listed = re.findall(r"^\| `(std/.*?)` \|.*\| `(.*)` \|$", page, re.MULTILINE)
    assert listed == [(claim.name, claim.fields["show"]) for claim in load("std")]
