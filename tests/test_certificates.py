"""A saved certificate is untrusted."""

import copy
import json
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Claim, check, load
from verify.kernel.verdicts import judge
from verify.language.errors import Rejected
from verify.storage.certificates import decode

LEMMAS = ["storm/lemma-1", "storm/lemma-2", "adam/lemma-2", "adam/lemma-3"]
JUNK = st.recursive(
    st.none() | st.integers(-2, 99) | st.sampled_from(["num", "plus", "1", "-1", "1/0", "show", "example", "t"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["show", "values", "x"]), inner),
    max_leaves=6,
)


@cache
def proved(name):
    (claim,) = load(name)
    return claim, check(claim).certificate


def verdict(claim, data):
    with suppress(Rejected):
        return judge(claim.statement, decode(data)).verdict
    return "rejected"


def mutated(certificate, data):
    changed = copy.deepcopy(certificate)
    row = changed["nodes"][i := data.draw(st.integers(1, len(changed["nodes"]) - 1))]
    place = data.draw(st.integers(0, len(row) - 1))
    others = [other[place] for other in changed["nodes"]] if place < 2 else range(i)
    row[place] = data.draw(st.sampled_from(sorted(set(others))))
    return changed


@settings(max_examples=200)
@given(st.sampled_from(LEMMAS[:2]), st.data())
def test_a_changed_weight_is_rejected(name, data):
    claim, certificate = proved(name)
    weights = [
        i for row in certificate["nodes"] if row[0] == "times" for i in row[2:] if certificate["nodes"][i][0] == "num"
    ]
    changed = copy.deepcopy(certificate)
    changed["nodes"][data.draw(st.sampled_from(weights))][1] = data.draw(st.sampled_from(["-1", "0", "101/103"]))
    assert (verdict(claim, certificate), verdict(claim, changed)) == ("proved", "rejected")


@settings(max_examples=400)
@given(st.sampled_from(LEMMAS), st.data())
def test_no_mutation_proves_a_false_claim(name, data):
    claim, certificate = proved(name)
    false = claim.variant("false", show=claim.fields["show"] + " - 1e-9")
    assert verdict(false, mutated(certificate, data) | {"claim": fingerprint(false.statement)}) != "proved"


@settings(max_examples=300)
@given(st.sampled_from(["claim", "nodes", "lines", "horizons", "witnesses", "lemmas"]), JUNK)
def test_junk_never_refutes_a_true_claim(key, junk):
    claim, certificate = proved(LEMMAS[0])
    assert verdict(claim, certificate | {key: junk}) in ("rejected", "unknown", "proved")


def test_a_certificate_is_bound_to_its_claim():
    claim, certificate = proved(LEMMAS[0])
    assert verdict(claim.replace(name="renamed"), certificate) == "proved"
    assert verdict(claim.replace(assume=["L > 0", "0 < eta <= 1/(5*L)"]), certificate) == "rejected"


def test_the_papers_replay_in_another_process(papers, run, tmp_path):
    saved = {"format": 1, "certificates": {name: result.certificate for name, (_, result) in papers.items()}}
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    assert run("recheck", "saved.json", "adam/audit", "adam", "storm/audit", "storm").returncode == 0


def doubling(n):
    return [["num", "1"], *(["plus", "", i, i] for i in range(n))]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: "[" * 100_000, "not a JSON file"),
        (lambda saved: saved | {"format": 2}, "format 1 only"),
        (lambda saved: saved | {"certificates": {}}, "no certificate"),
        (lambda saved: saved | {"certificates": {"claim": 7}}, "malformed"),
        (lambda saved: saved["certificates"]["claim"].update(nodes=doubling(99)) or saved, "too large"),
    ],
)
def test_a_bad_file_gets_a_refusal(change, cause, run, tmp_path):
    (tmp_path / "a.toml").write_text('[[claim]]\nname = "claim"\nscalars = "a"\nshow = "a^2 >= 0"')
    saved = change({"format": 1, "certificates": {"claim": check(Claim(scalars="a", show="a^2 >= 0")).certificate}})
    (tmp_path / "saved.json").write_text(saved if isinstance(saved, str) else json.dumps(saved))
    done = run("recheck", "saved.json", "a.toml")
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_certificates_of_the_first_release_still_replay(run, request):
    folder = request.path.parent / "format-1"
    assert run("recheck", folder / "certificates.json", folder / "stored.toml").returncode == 0
