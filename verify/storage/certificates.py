"""Certificates as JSON. A saved one is untrusted: reading it only builds trees for the kernel to check."""

import json
from collections.abc import Mapping
from typing import Any

from ..kernel.proofs import Proof
from ..kernel.verdicts import Certificate
from ..language.errors import Rejected, require
from ..language.statement import Statement
from ..language.tree import Expr
from . import format_1

FORMAT = 2
MAX_BYTES, MAX_NODES, MAX_DEPTH, MAX_SIZE = 50_000_000, 500_000, 1500, 10**12


def encode(certificate: Certificate) -> dict[str, Any]:
    """A term is a row `[op, label, its arguments...]`, and a proof a row `[rule, name, [terms], [premises]]`.

    Each refers to earlier rows by number.
    """
    terms: dict[Expr, list[Any]] = {}
    proofs: dict[Proof, list[Any]] = {}
    numbers: dict[Expr | Proof, int] = {}

    def term(e: Expr) -> int:
        if e not in terms:
            terms[e] = [e.op, e.label, *map(term, e.args)]
            numbers[e] = len(terms) - 1
        return numbers[e]

    def proof(p: Proof) -> int:
        if p not in proofs:
            proofs[p] = [p.rule, p.name, list(map(term, p.terms)), list(map(proof, p.premises))]
            numbers[p] = len(proofs) - 1
        return numbers[p]

    lines = [[term(formula), proof(p)] for formula, p in certificate.lines]
    horizons = {label: term(e) for label, e in certificate.horizons.items()}
    return {
        "format": FORMAT,
        "statement": plain(certificate.statement),
        "terms": list(terms.values()),
        "proofs": list(proofs.values()),
        "lines": lines,
        "horizons": horizons,
        "witnesses": plain(certificate.witnesses),
        "lemmas": {title: encode(lemma) for title, lemma in certificate.lemmas.items()},
    }


def plain(data: Any) -> Any:
    """A copy that JSON can hold."""
    return json.loads(json.dumps(data, default=str))


def decode(data: Any, statement: Statement | None = None) -> Certificate:
    """A certificate of format 1 does not say what it is about, so it needs the `statement`."""
    try:
        if "format" in data:
            require(data["format"] == FORMAT, f"this release reads certificates up to format {FORMAT}")
            nodes = _terms(data["terms"])
            proofs = _proofs(data["proofs"], nodes)
            about, lines = dict(data["statement"]), [(_row(nodes, a), _row(proofs, b)) for a, b in data["lines"]]
        elif statement:
            nodes = _terms(data["nodes"])
            about = format_1.wording_of(data["claim"], statement)
            lines = [(_row(nodes, a), format_1.converted(_row(nodes, b), statement)) for a, b in data["lines"]]
        else:
            raise Rejected("the certificate is for a claim that is not cited")
        cited = statement.cited if statement else {}
        return Certificate(
            about,
            tuple(lines),
            {label: _row(nodes, row) for label, row in data["horizons"].items()},
            dict(data["witnesses"]),
            {title: decode(lemma, cited.get(title)) for title, lemma in data["lemmas"].items()},
        )
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        raise Rejected("the certificate is malformed") from None


def _row(table: list[Any], number: Any) -> Any:
    require(type(number) is int and 0 <= number < len(table), "a node refers to no earlier one")
    return table[number]


def _require_words(*words: Any) -> None:
    require(all(isinstance(word, str) and len(word) < 5000 for word in words), "a node is malformed")


def _terms(rows: list[Any]) -> list[Expr]:
    require(len(rows) <= MAX_NODES, "the certificate is too large")
    terms: list[Expr] = []
    for op, label, *args in rows:
        _require_words(op, label)
        require(op != "num" or not set(label) - set("-0123456789/"), "a number is malformed")
        terms.append(Expr(op, *(_row(terms, arg) for arg in args), label=label))
        require(terms[-1].depth <= MAX_DEPTH and terms[-1].size <= MAX_SIZE, "a tree is too large")
    return terms


def _proofs(rows: list[Any], terms: list[Expr]) -> list[Proof]:
    require(len(rows) <= MAX_NODES, "the certificate is too large")
    proofs: list[Proof] = []
    sizes: list[int] = []
    for rule, name, own, premises in rows:
        _require_words(rule, name)
        proofs.append(Proof(rule, [_row(terms, row) for row in own], [_row(proofs, row) for row in premises], name))
        sizes.append(1 + sum(sizes[row] for row in premises))
        require(sizes[-1] <= MAX_SIZE, "a proof is too large")
    return proofs


def dumps(certificates: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "certificates": certificates}, separators=(",", ":"))


def loads(text: str) -> Mapping[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Rejected("this is not a JSON file") from None
    require(isinstance(data, dict) and isinstance(data.get("certificates"), dict), "this is not a file of certificates")
    require(data.get("format") in (1, FORMAT), f"this release reads certificates up to format {FORMAT}")
    return dict(data["certificates"])
