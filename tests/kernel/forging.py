"""Claims, proofs and certificates, written by hand."""

import re
from contextlib import suppress
from dataclasses import replace

from verify.claims.claim import Claim
from verify.kernel.proofs import Proof
from verify.kernel.verdicts import Certificate, judge, wording
from verify.language.errors import Rejected
from verify.language.reading import reader_of
from verify.language.tree import bound, name, term

NAMES = {
    "scalars": ["a", "b", "c[t]"],
    "integers": ["T", "k"],
    "vectors": ["u", "v"],
    "noise": ["xi[t]"],
    "scalings": {"s[t]": ["between(-1, 2)"]},
    "functions": {"F": [], "G": ["smooth(1)"]},
    "samples": {"f[t]": ["mean(F)", "variance(1)"]},
    "let": {"x[0]": "u", "x[t+1]": "x[t] + xi[t]"},
}


def stated(show, *assume, **fields):
    return Claim(**{**NAMES, "show": show, "assume": list(assume), **fields}).statement


PLAIN = stated("a == a")


def read(text):
    """A term or relation over `NAMES`, in which `n` is an index."""
    if not isinstance(text, str):
        return term(text)
    reader = replace(reader_of(PLAIN), indices=frozenset("n"))
    return reader.read(text, "relation" if re.search("[<>=]", text) else None)[0]


def rule(op, *args, label=""):
    """The arguments that are no proofs are terms; in a product, they are weights."""
    args = [Proof("weight", [read(arg)]) if op == "times" and not isinstance(arg, Proof) else arg for arg in args]
    terms = [read(arg) for arg in args if not isinstance(arg, Proof)]
    return Proof(op, terms, [arg for arg in args if isinstance(arg, Proof)], label)


def fact(formula, *choice):
    return rule("fact", formula, *choice)


def by(label, *terms, premises=()):
    return rule("law", *terms, *premises, label=label)


def plus(*proofs):
    return rule("plus", *proofs)


def minus(proof):
    return rule("scale", -1, proof)


TRIVIAL = plus()  # 0 == 0
POSITIVE = rule("weight", 1)


def certificate(statement, *lines, **fields):
    return Certificate(wording(statement), lines, **fields)


def verdict(statement, proof, **fields):
    return judge(statement, certificate(statement, (statement.goal, proof), **fields)).verdict


def refutes(statement, witness):
    with suppress(Rejected):
        return judge(statement, certificate(statement, witnesses={"show": witness})).verdict == "refuted"
    return False


a, b, u, v, n = name("a"), name("b"), name("u"), name("v"), bound("n")
