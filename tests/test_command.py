"""The command and the pytest plugin, as a user runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parent.parent
SHOW = {
    "proved": 'show = "a^2 >= 0"',
    "refuted": 'show = "a^2 >= a"',
    "undefined": 'show = "a/a == 1"',
    "vacuous": 'assume = ["a > 1", "a < 0"]\nshow = "a == 5"',
    "unknown": 'integers = ["m", "n"]\nassume = ["n >= 1"]\nshow = "abs(m^2 - 2*n^2) > 0"',
}


def claim(verdict, more=""):
    return f'[[claim]]\nname = "{verdict}"\nscalars = ["a"]\n{SHOW[verdict]}\n{more}\n'


@pytest.mark.parametrize(("verdict", "status"), list(zip(SHOW, (0, 1, 1, 1, 3), strict=True)))
def test_verdicts_and_exit_statuses(verdict, status, run, tmp_path):
    (tmp_path / "a.toml").write_text(claim(verdict))
    done = run("check", "a.toml", "--json")
    assert (done.returncode, json.loads(done.stdout)["claims"][0]["verdict"]) == (status, verdict)
    (tmp_path / "a.toml").write_text(claim(verdict, f'expect = "{verdict}"'))
    assert run("check", "a.toml").returncode == 0


def test_a_false_step_is_told_from_a_false_claim(run, tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved", 'steps = ["a >= 0"]'))
    done = run("check", "a.toml")
    assert done.returncode == 1 and "Step 1 is refuted" in done.stdout and "The claim stands" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check nothing.toml", "there is no file or result"),
        ("check storm/lemma-9", "Did you mean"),
        ("check .", "has no `*.claims.toml`"),
        ("check a.toml::provd", "Did you mean `proved`"),
        ("check a.toml --save a.toml", "is written to a `.json` file"),
        ("check a.toml --seed -1", "must be from"),
        ("check witness.toml", "does not break `show`"),
        ("constants a.toml", "--maximize"),
        ("constants storm/lemma-1 --set cup=1", "Did you mean `cap`"),
        ("constants storm/lemma-1 --set cap=-1", "must be a positive number"),
        ("constants storm/lemma-1 --set cap", "NAME=VALUE"),
        ("simulate a.toml --set b=1", "`b` is no parameter"),
        ("simulate a.toml --set a=1/0", "not a finite number"),
        ("report a.toml --out a.toml", "cannot be used"),
    ],
)
def test_bad_input_gets_one_clear_message(arguments, cause, run, tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved"))
    (tmp_path / "witness.toml").write_text(claim("refuted", "witness = { values = { a = 5 } }"))
    done = run(*arguments.split())
    assert done.returncode == 2 and cause in done.stderr
    assert (tmp_path / "a.toml").read_text() == claim("proved")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_disk_and_a_closed_pipe(tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved"))
    closed, pipe = os.pipe()
    os.close(closed)
    for output in (os.open("/dev/full", os.O_WRONLY), pipe):
        done = subprocess.run(
            ["verify", "check", tmp_path / "a.toml"], stdout=output, stderr=subprocess.PIPE, text=True
        )
        assert done.returncode == 2 and len(done.stderr.splitlines()) == 1
        os.close(output)


def test_a_home_that_cannot_be_written(run, tmp_path):
    (tmp_path / "file").touch()
    homeless = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(tmp_path / "file"))
    done = run("simulate", "storm/theorem-2", "--set=T=3000", "--problem=ratio", "--json", env=homeless)
    assert json.loads(done.stdout)["claims"][0]["trials"][0]["simulation"]["fused"]


def test_a_name_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved").replace('"proved"', r'"[red]\u001b[2J"'))
    output = run("check", "a.toml").stdout
    assert "[red]" in output and "\x1b" not in output


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_pytest_has_one_test_for_each_claim(options, pytester):
    pytester.makefile(".claims.toml", mine=claim("proved") + claim("refuted") + claim("unknown"))
    done = pytester.runpytest_subprocess("--junitxml=out.xml", *options)
    done.assert_outcomes(passed=1, failed=2)
    done.stdout.fnmatch_lines(["*a^2 >= a fails: left*"])
    done.stdout.no_fnmatch_line("*runner.py*")
    cases = ElementTree.parse(pytester.path / "out.xml").iter("testcase")
    assert {case.get("name"): len(case) for case in cases} == {"proved": 0, "refuted": 1, "unknown": 1}


def test_pytest_shows_a_mistake_in_a_file(pytester):
    pytester.makefile(".claims.toml", mine=claim("proved").replace("a^2", "2a"))
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*mine.claims.toml:4*write `2*a`*"])


def test_a_wheel_works_beside_modules_of_the_same_names(program, tmp_path):
    target = tmp_path / "site"
    subprocess.run([program("uv"), "pip", "install", "-q", "--no-deps", "--target", target, ROOT], check=True)
    for name in ("lemmas", "simulations"):
        (tmp_path / f"{name}.py").write_text("MINE = True")
    script = f"""
import lemmas, verify
assert verify.__file__.startswith({str(target)!r}), verify.__file__
assert verify.check("storm/lemma-1").verdict == "proved"
from verify.command import main
assert main(["report", "adam/lemma-3"]) == 0
import simulations
assert lemmas.MINE and simulations.MINE
"""
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(target)}, check=True
    )


def test_a_closed_output(tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved"))
    done = subprocess.run("verify check a.toml >&-", shell=True, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "The output cannot be used: it is closed.\n")


def test_the_table_shows_what_a_verdict_leaves_out(run, tmp_path):
    (tmp_path / "a.toml").write_text(claim("proved", 'steps = ["a >= 0"]'))
    assert "step 1 is refuted" in run("check", "a.toml").stdout.splitlines()[1]
    (tmp_path / "a.toml").write_text(claim("proved", 'assume = "a^2 == 2"'))
    assert "no example meets the hypotheses" in run("check", "a.toml").stdout.splitlines()[1]


def test_the_plugin_leaves_a_projects_own_verify_alone(pytester):
    pytester.makepyfile(verify="MINE = True", test_mine="import verify\ndef test(): assert verify.MINE")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    pytester.makefile(".claims.toml", mine=claim("proved"))
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*hides lemmacheck's*"])


def test_a_name_cannot_steer_pytest_or_the_report(pytester, run, tmp_path):
    text = claim("refuted").replace('"refuted"', r'"\u001b[2J"')
    pytester.makefile(".claims.toml", mine=text)
    assert "\x1b" not in str(pytester.runpytest_subprocess("-v").stdout)
    (tmp_path / "a.toml").write_text(text)
    run("report", "a.toml", "--out", "out")
    assert not any("\x1b" in path.read_text("utf-8") for path in (tmp_path / "out").glob("report.*"))
