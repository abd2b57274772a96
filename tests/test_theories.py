"""A new property or operation takes one declaration, in a copy of the package, and no other change."""

import doctest
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify.theories import declarations

THEORY = """from .declarations import VECTOR, Limit, Operation, Property

DECLARES = [
    Property(
        "weakly_convex",
        of=("functions", "samples"),
        over="rho: scalar",
        model={Limit.CURVATURE: "-rho"},
        implies=("strongly_convex(-rho)",),
    ),
    Operation("mystery", "v: vector", VECTOR),
]
"""
SHOW = "F(y) >= F(x) + dot(grad(F, x), y - x) - {}*norm(y - x)^2"


def claim(name, show, scalars='["rho"]'):
    functions = 'functions = { F = ["weakly_convex(rho)"] }'
    start = f'[[claim]]\nname = "{name}"\nscalars = {scalars}\nvectors = ["x", "y"]\n{functions}'
    return f'{start}\nassume = "rho > 0"\nshow = "{show}"\n'


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(verify.__file__).parent, folder / "verify")
    (folder / "verify" / "theories" / "new.py").write_text(THEORY)

    def run(command, text, *options):
        (folder / "a.toml").write_text(text)
        arguments = [sys.executable, "-m", "verify", command, "a.toml", *options]
        environment = os.environ | {"PYTHONPATH": str(folder)}
        return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True), folder

    return run


def results(run):
    assert run[0].stdout, run[0].stderr
    return json.loads(run[0].stdout)["claims"]


def test_a_new_property_proves_refutes_and_typesets(extended):
    text = claim("true", SHOW.format("rho/2")) + claim("false", SHOW.format("rho/3"))
    done = extended("check", text, "--json", "--latex", "a.tex")
    assert [(r["verdict"], r["simulations"][0]["outcome"]) for r in results(done)] == [
        ("proved", "tight"),
        ("refuted", "violated"),
    ]
    assert r"\mathrm{weakly\ convex}\left(\rho \right)" in (done[1] / "a.tex").read_text()


def test_a_new_property_is_simulated_on_the_problems_that_have_it(extended):
    (found,) = results(extended("simulate", claim("true", SHOW.format("rho/2")), "--set=rho=0.01", "--json"))
    assert [bool(trial["simulation"]) for trial in found["trials"]] == [True, True, False]


def test_a_new_property_has_a_sharp_constant(extended):
    (found,) = results(extended("constants", claim("K", SHOW.format("K"), '["K", "rho"]'), "--minimize=K", "--json"))
    assert (found["best"], found["sharp"]) == ("rho/2", True)


def test_an_operation_without_laws_or_values_keeps_its_sort_and_decides_nothing(extended):
    false = "norm(diag(mystery(x))*y)^2 == norm(mystery(x))^2*norm(y)^2"  # true only in dimension 1
    text = claim("false", false) + claim("true", "norm(mystery(x + y) - mystery(y + x)) == 0")
    assert [(r["verdict"], r["fault"]) for r in results(extended("check", text, "--json"))] == [
        ("unknown", ""),
        ("proved", ""),
    ]


def test_a_property_needs_a_model():
    with pytest.raises(ValueError, match="needs a model"):
        declarations.Property("wish", ("functions",), "", model={})


def test_the_examples_in_the_declarations():
    failed, attempted = doctest.testmod(declarations)
    assert attempted and not failed
