"""No output replaces a user's file, and no run loses a certificate."""

import json
import os
import shutil
from pathlib import Path

import pytest

CLAIM = '[[claim]]\nname = "a"\nsource = """Two\nlines"""\nscalars = ["a"]\nshow = "a^2 >= 0"\n'
OUTPUTS = {
    "paper.tex": "check a.toml --latex paper.tex",
    "results.json": "check a.toml --save results.json",
    "report.md": "report a.toml --out .",
}


@pytest.fixture(autouse=True)
def claim_file(tmp_path):
    (tmp_path / "a.toml").write_text(CLAIM)


@pytest.mark.parametrize("name", OUTPUTS)
def test_only_our_own_file_is_replaced_without_force(name, run, tmp_path):
    path, command = tmp_path / name, OUTPUTS[name].split()
    path.write_text('{"mine": 1}')
    done = run(*command)
    assert (done.returncode, path.read_text()) == (2, '{"mine": 1}') and "--force" in done.stderr
    assert run(*command, "--force").returncode == run(*command).returncode == 0
    path.chmod(0o444)
    assert "read-only" in run(*command).stderr


def test_an_edited_output_is_the_users(run, tmp_path):
    run("check", "a.toml", "--latex", "paper.tex")
    edited = (tmp_path / "paper.tex").read_text().replace("proved", "proved, as I show below")
    (tmp_path / "paper.tex").write_text(edited)
    assert run("check", "a.toml", "--latex", "paper.tex").returncode == 2
    assert (tmp_path / "paper.tex").read_text() == edited


@pytest.mark.skipif(os.name == "nt", reason="needs modes and links")
def test_a_link_is_followed_and_a_mode_is_kept(run, tmp_path):
    (real := tmp_path / "real.json").touch(mode=0o600)
    (tmp_path / "link.json").symlink_to(real)
    run("check", "a.toml", "--save", "link.json")
    assert (tmp_path / "link.json").is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert json.loads(real.read_text())["certificates"].keys() == {"a"}


def test_the_outputs_of_the_first_release_are_ours(run, tmp_path):
    shutil.copytree(Path(__file__).parent / "format-1" / "outputs", tmp_path, dirs_exist_ok=True)
    assert run("check", "a.toml", "--latex", "paper.tex", "--save", "results.json").returncode == 0
    assert run("report", "a.toml", "--out", ".").returncode == 0


def test_a_time_out_keeps_the_certificates_that_are_there(run):
    run("check", "storm/lemma-2", "--save", "saved.json")
    run("check", "a.toml", "--save", "saved.json")
    done = run("check", "storm/lemma-2", "--save", "saved.json", "--timeout", "0.001")
    assert done.returncode == 3 and "keeps its earlier certificate" in done.stderr
    assert run("recheck", "saved.json", "storm/lemma-2", "a.toml").returncode == 0


def test_a_users_matplotlibrc_changes_nothing(run, tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\ntext.latex.preamble: \\broken")
    assert run("report", "a.toml").returncode == 0
