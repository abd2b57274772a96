"""Certificates as JSON. A saved one is untrusted: reading it only builds trees for the kernel to check."""

import json
from collections.abc import Mapping
from typing import Any

from ..kernel.verdicts import Certificate
from ..language.errors import Rejected, require
from ..language.tree import Expr

FORMAT = 1
MAX_BYTES, MAX_NODES, MAX_DEPTH, MAX_SIZE = 50_000_000, 500_000, 1500, 10**12


def encode(certificate: Certificate) -> dict[str, Any]:
    """Trees are rows of one table, each `[op, label, row of each argument...]`."""
    rows: dict[Expr, int] = {}

    def row(e: Expr) -> int:
        if e not in rows:
            for arg in e.args:
                row(arg)
            rows[e] = len(rows)
        return rows[e]

    lines = [[row(formula), row(proof)] for formula, proof in certificate.lines]
    horizons = {label: row(e) for label, e in certificate.horizons.items()}
    return {
        "claim": certificate.claim,
        "nodes": [[e.op, e.label, *(rows[arg] for arg in e.args)] for e in rows],
        "lines": lines,
        "horizons": horizons,
        "witnesses": json.loads(json.dumps(certificate.witnesses, default=str)),
        "lemmas": {title: encode(lemma) for title, lemma in certificate.lemmas.items()},
    }


def decode(data: Any) -> Certificate:
    try:
        nodes: list[Expr] = []

        def node(row: Any) -> Expr:
            require(type(row) is int and 0 <= row < len(nodes), "a node refers to no earlier one")
            found: Expr = nodes[row]
            return found

        require(len(data["nodes"]) <= MAX_NODES, "the certificate is too large")
        for op, label, *args in data["nodes"]:
            require(isinstance(op, str) and isinstance(label, str) and len(op + label) < 5000, "a node is malformed")
            require(op != "num" or not set(label) - set("-0123456789/"), "a number is malformed")
            nodes.append(Expr(op, *map(node, args), label=label))
            require(nodes[-1].depth <= MAX_DEPTH and nodes[-1].size <= MAX_SIZE, "a tree is too large")
        return Certificate(
            data["claim"],
            tuple((node(formula), node(proof)) for formula, proof in data["lines"]),
            {label: node(row) for label, row in data["horizons"].items()},
            dict(data["witnesses"]),
            {title: decode(lemma) for title, lemma in data["lemmas"].items()},
        )
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise Rejected("the certificate is malformed") from None


def dumps(certificates: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, "certificates": certificates}, separators=(",", ":"))


def loads(text: str) -> Mapping[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Rejected("this is not a JSON file") from None
    require(isinstance(data, dict) and isinstance(data.get("certificates"), dict), "this is not a file of certificates")
    require(data.get("format") == FORMAT, f"this release reads certificates of format {FORMAT} only")
    return dict(data["certificates"])
