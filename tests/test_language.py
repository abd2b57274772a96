from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Claim, InputError, load
from verify.language.printing import latex, text

NAMES = {"scalars": ["eta", "L", "a[t]"], "integers": ["T"], "vectors": ["x", "y"], "functions": {"F": ["smooth(L)"]}}


def read(show, **fields):
    return Claim(**{**NAMES, **fields}, show=show).statement.show


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("η·‖∇F(x)‖² ≤ 1 − L", "eta*norm(grad(F, x))^2 <= 1 - L"),
        ("⟨x, y⟩ ≥ √L", "dot(x, y) >= sqrt(L)"),
        ("ln(L) = eta**2", "log(L) == eta^2"),
        ("-L^2 <\u00a00.10", "-(L^2) < 1e-1"),
    ],
)
def test_pasted_formulas_read_as_plain_ones(pasted, plain):
    assert read(pasted) is read(plain)


@pytest.mark.parametrize(
    ("show", "fields", "cause"),
    [
        ("etta > 0", {}, "Did you mean `eta`?"),
        ("x*y > 0", {}, "Write `dot(u, v)`"),
        ("2L > 0", {}, "write `2*L`"),
        ("eta <= 1/2L", {}, "write `1/2*L` or `1/(2*L)`"),
        ("E‖x‖² > 0", {}, "round brackets"),
        ("F(x) >= F*", {}, "`inf(F)`"),
        ("<x, y> >= 0", {}, "`dot(u, v)`"),
        ("\beta > 0", {}, "LaTeX commands are not read"),
        ("e^L > ½", {}, "`exp(a)`"),
        ("x <= y", {}, "vectors have no order"),
        ("a > 0", {}, "needs an index"),
        ("a[L] > 0", {}, "whole number is needed"),
        ("a[0.5*0] > 0", {}, "an index is built from"),
        ("a[t] > 0", {}, "`t` is not declared"),
        (r"\eta > 0", {}, "LaTeX commands are not read"),
        ("(L > 0", {}, "not closed"),
        ("L", {}, "Compare two sides"),
        ("p > 0", {"let": {"p": "q", "q": "p"}}, "circular: p → q → p"),
        ("L > 0", {"let": {"z[0]": "1", "z[t+1]": "z[t+2]"}}, "its own or a later value"),
        ("L > 0", {"asume": []}, "Did you mean `assume`?"),
        ("L > 0", {"functions": {"F": ["smoth(L)"]}}, "Did you mean `smooth`?"),
        ("L > 0", {"noise": ["xi", "zeta[t]"]}, "index all random names, or none"),
        ("L > 0", {"expect": "true"}, "is not a verdict"),
        ("L > 0", {"setting": {"eta": "max"}}, "no hypothesis gives a max"),
    ],
)
def test_mistakes_name_their_cause(show, fields, cause):
    with pytest.raises(InputError) as caught:
        read(show, **fields)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("show", "let"),
    [
        ("9^9^9 > 0", {}),
        ("(" * 10_000 + "L" + ")" * 10_000 + " > 0", {}),
        ("(" * 5000 + "L" + ")" * 5000 + " > 0", {}),
        ("1e999999999 > 0", {}),
        ("p40 > 0", {"p0": "L", **{f"p{i + 1}": f"p{i} + p{i}" for i in range(40)}}),
        ("p40 > 0", {"p0": "2", **{f"p{i + 1}": f"p{i}^2" for i in range(40)}}),
        ("p900 > 0", {**{f"p{i + 1}": f"p{i} + 1" for i in range(900)}, "p0": "L"}),
        ("p900 > 0", {"p0": "L", **{f"p{i + 1}": f"p{i} + 1" for i in range(900)}}),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(show, let):
    with pytest.raises(InputError, match=r"at most|limit"):
        read(show, let=let)


SCALARS = st.recursive(
    st.sampled_from(["eta", "L", "2", "0.05", "a[T - 1]", "norm(x - y)", "F(x)", "inf(F)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{} + {}", "{} - ({})", "({})*({})", "{}/({})", "-({})^(L*{})", "max({}, {})", "Sum({}*{}, (t, 1, T))"]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@given(SCALARS, SCALARS)
def test_printed_text_reads_back_as_the_same_tree(left, right):
    tree = read(f"{left} <= {right}")
    assert read(text(tree)) is tree
    assert latex(tree).count("{") == latex(tree).count("}")


TOKENS = [*"()[],+-*/^<>=|‖²0 1xyLTF", "a[", "Sum(", "E(", "grad(", "norm(", "ForAll(", "(t,1,T)", "diag(", "inf(", "t"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join) | st.text(max_size=10))
def test_any_text_is_read_or_refused(words):
    for fields in ({"show": words}, {"show": f"{words} <= 1"}, {"show": "L > 0", "let": {words: words}}):
        with suppress(InputError):
            assert Claim(**NAMES, **fields).statement.show.op


FILE = '[[claim]]\nname = "é"\nscalars = ["a"]\nshow = "a^2 >= 0"\n'


@pytest.mark.parametrize("saved", [FILE.replace("\n", "\r\n"), "\ufeff" + FILE, FILE.replace(" ", "\u00a0")])
def test_files_as_people_save_them(saved, tmp_path):
    (path := tmp_path / "a.claims.toml").write_bytes(saved.encode())
    assert [(claim.name, text(claim.statement.show)) for claim in load(path)] == [("é", "a^2 >= 0")]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "[[claim]]"),
        (FILE.encode("utf-16"), "Save it as UTF-8"),
        (FILE.replace('"a"', "“a”").encode(), "straight quotes"),
        (f"```toml\n{FILE}```".encode(), "Markdown fence"),
        ((FILE + FILE).encode(), "`name` of its own"),
        (FILE.replace("a^2", "b^2").encode(), "a.claims.toml:4, claim 'é', in show: `b` is not declared"),
    ],
)
def test_files_that_cannot_be_read(saved, cause, tmp_path):
    (path := tmp_path / "a.claims.toml").write_bytes(saved)
    with pytest.raises(InputError) as caught:
        load(path)
    assert cause in str(caught.value)


def test_reading_runs_nothing(tmp_path):
    with pytest.raises(InputError):
        read(f"__import__('os').mkdir('{tmp_path}/ran') > 0")
    assert not list(tmp_path.iterdir())
