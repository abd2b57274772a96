"""Claims and their proofs as a LaTeX document that needs only amsmath and amssymb."""

from collections.abc import Iterator, Sequence

from ..claims.claim import Claim
from ..explain.results import Result
from ..language.printing import latex_text
from .typesetting import statement

_START = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\setlength{\parindent}{0pt}
\setlength{\parskip}{3pt}
\begin{document}
\raggedright
\everymath{\displaystyle}"""


def _section(claim: Claim, result: Result) -> Iterator[str]:
    yield rf"\section*{{{latex_text(claim.name)}: {result.verdict}}}"
    yield latex_text(claim.source)
    for part, lines in statement(claim).items():
        yield rf"\textbf{{{part}}} " + r"; \quad ".join(f"${line}$" for line in lines) + "."
    yield from (rf"\texttt{{{latex_text(line)}}}" for line in result.details().splitlines())
    for line in result.proof_latex.splitlines():
        yield rf"{{\leftskip={(len(line) - len(line.lstrip())) / 2}em {line.strip()}\par}}"


def document(claims: Sequence[Claim], results: Sequence[Result]) -> str:
    body = [part for claim, result in zip(claims, results, strict=True) for part in _section(claim, result) if part]
    return "\n\n".join([_START, *body, r"\end{document}" + "\n"])
