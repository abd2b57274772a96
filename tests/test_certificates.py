"""A saved certificate is untrusted."""

import copy
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Claim, check, load
from verify.kernel.rules import DERIVATIONS, REDUCTIONS
from verify.kernel.verdicts import judge, wording
from verify.language.errors import Rejected
from verify.storage.certificates import decode
from verify.theories import LAWS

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
    """With one word or number of a term or a proof changed."""
    changed = copy.deepcopy(certificate)
    table = changed[data.draw(st.sampled_from(["terms", "proofs"]))]
    row = table[i := data.draw(st.integers(1, len(table) - 1))]
    place = data.draw(st.integers(0, len(row) - 1))
    if isinstance(row[place], list):
        row[place] = data.draw(st.lists(st.integers(0, i - 1), max_size=3))
    else:
        row[place] = data.draw(st.sampled_from(sorted({other[place] for other in table}) if place < 2 else range(i)))
    return changed


@settings(max_examples=200)
@given(st.sampled_from(LEMMAS[:2]), st.data())
def test_a_changed_weight_is_rejected(name, data):
    claim, certificate = proved(name)
    rows = certificate["proofs"]
    weights = [i for rule, _, _, parts in rows if rule == "times" for i in parts if rows[i][0] == "weight"]
    changed = copy.deepcopy(certificate)
    changed["terms"].append(["num", data.draw(st.sampled_from(["-1", "0", "101/103"]))])
    changed["proofs"][data.draw(st.sampled_from(weights))][2] = [len(changed["terms"]) - 1]
    assert (verdict(claim, certificate), verdict(claim, changed)) == ("proved", "rejected")


@settings(max_examples=400)
@given(st.sampled_from(LEMMAS), st.data())
def test_no_mutation_proves_a_false_claim(name, data):
    claim, certificate = proved(name)
    false = claim.variant("false", show=claim.fields["show"] + " - 1e-9")
    assert verdict(false, mutated(certificate, data) | {"statement": wording(false.statement)}) != "proved"


@settings(max_examples=300)
@given(st.sampled_from(["format", "statement", "terms", "proofs", "lines", "horizons", "witnesses", "lemmas"]), JUNK)
def test_junk_never_refutes_a_true_claim(key, junk):
    claim, certificate = proved(LEMMAS[0])
    assert verdict(claim, certificate | {key: junk}) in ("rejected", "unknown", "proved")


def test_a_certificate_is_bound_to_its_claim():
    claim, certificate = proved(LEMMAS[0])
    assert verdict(claim.replace(name="renamed"), certificate) == "proved"
    assert verdict(claim.replace(assume=["L > 0", "0 < eta <= 1/(5*L)"]), certificate) == "rejected"


def test_the_papers_replay_in_another_process(papers, run, tmp_path):
    saved = {"format": 2, "certificates": {name: result.certificate for name, (_, result) in papers.items()}}
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    assert run("recheck", "saved.json", "adam/audit", "adam", "storm/audit", "storm").returncode == 0


def doubling(n):
    return [["num", "1"], *(["add", "", i, i] for i in range(n))]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: "[" * 100_000, "not a JSON file"),
        (lambda saved: saved | {"format": 3}, "up to format 2"),
        (lambda saved: saved | {"certificates": {}}, "no certificate"),
        (lambda saved: saved | {"certificates": {"claim": 7}}, "malformed"),
        (lambda saved: saved["certificates"]["claim"].update(terms=doubling(99)) or saved, "too large"),
    ],
)
def test_a_bad_file_gets_a_refusal(change, cause, run, tmp_path):
    (tmp_path / "a.toml").write_text('[[claim]]\nname = "claim"\nscalars = "a"\nshow = "a^2 >= 0"')
    saved = change({"format": 2, "certificates": {"claim": check(Claim(scalars="a", show="a^2 >= 0")).certificate}})
    (tmp_path / "saved.json").write_text(saved if isinstance(saved, str) else json.dumps(saved))
    done = run("recheck", "saved.json", "a.toml")
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


LATER_LAWS = (
    "semidefinite form; determinant; maximum is attained; Cauchy-Schwarz, squared; split sum; reversed sum; "
    "swapped sums; swapped triangle; sum of inner products; log of a power; power of zero; "
    "strict order of powers"
)
FIRST_RELEASE = Path(__file__).parent / "format-1"


@pytest.mark.parametrize(
    ("saved", "claims"),
    [("certificates.json", "stored.toml"), ("gallery.json", "gallery.toml"), ("every-law.json", "every-law.toml")],
)
def test_certificates_of_the_first_release_still_replay(saved, claims, run):
    assert run("recheck", FIRST_RELEASE / saved, FIRST_RELEASE / claims).returncode == 0


def test_the_certificates_of_the_first_release_use_all_its_rules_and_laws():
    used = set()
    for name in ("gallery", "every-law"):
        saved = json.loads((FIRST_RELEASE / f"{name}.json").read_text())["certificates"]
        for claim in load(FIRST_RELEASE / f"{name}.toml"):
            parts = [part for _, proof in decode(saved[claim.name], claim.statement).lines for part in proof.walk()]
            used |= {part.name if part.rule == "law" else part.rule for part in parts}
    later = {"entry", "largest", "monotone", "specialise", *LATER_LAWS.split("; ")}
    assert {*DERIVATIONS, *REDUCTIONS, *LAWS} - used - {"law"} == later


def test_a_certificate_of_the_first_release_is_bound_to_its_claim():
    claim = load(FIRST_RELEASE / "stored.toml")[0]
    data = json.loads((FIRST_RELEASE / "certificates.json").read_text())["certificates"][claim.name]
    with pytest.raises(Rejected, match="another claim"):
        decode(data, claim.replace(assume=["L > 0", "0 < eta <= 1/(2*L)"]).statement)


def test_a_certificate_carries_a_statement_that_reads_back():
    _, certificate = proved(LEMMAS[1])
    assert verdict(Claim(**certificate["statement"]), certificate) == "proved"
