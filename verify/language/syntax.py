"""Text to a parse tree with positions. Names and sorts are not looked at here."""

import re
import unicodedata
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput

from .errors import InputError

Parsed = Tree[Token]
MAX_LENGTH, MAX_DEPTH = 20_000, 160
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME = rf"[^\W\d{SUPERSCRIPTS}](?:[^\W{SUPERSCRIPTS}]|[\u0300-\u036f])*"

GRAMMAR = rf"""
?formula: sum | sum (RELATION sum)+ -> chain
?sum: product | sum "+" product -> add | sum _MINUS product -> sub
?product: signed | product _TIMES signed -> mul | product _OVER signed -> div
?signed: power | _MINUS signed -> neg | "+" signed
?power: atom | atom _POWER signed -> pow | atom SUPERSCRIPT -> raised
?atom: NUMBER -> number
     | reference
     | reference "(" [formula ("," formula)*] ")" -> call
     | "(" formula ")" -> group
     | "(" formula ("," formula)+ ")" -> range
     | _BARS sum _BARS -> norm
     | "|" sum "|" -> abs
     | "⟨" sum "," sum "⟩" -> dot
     | "√" atom -> sqrt
     | "∇" reference "(" sum ")" -> grad
reference: NAME ["[" sum ("," sum)* "]"]

RELATION: "<=" | ">=" | "==" | "<" | ">" | "=" | /[≤≥⩽⩾≦≧]/
_MINUS: /[-−–‐]/
_TIMES: /[*·⋅×∗∘⊙]/
_OVER: /[\/∕÷]/
_POWER.2: "**" | "^"
_BARS.2: "||" | /[‖∥]/
SUPERSCRIPT: /⁻?[{SUPERSCRIPTS}]+/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+−]?[0-9]+)?/
NAME: /{NAME}/
%ignore /[\s\u200b\u2060\ufeff]+/
"""
SPELLINGS = {"=": "==", **dict.fromkeys("≤⩽≦", "<="), **dict.fromkeys("≥⩾≧", ">=")}
HINTS = {
    "\\": "LaTeX commands are not read: write `eta*norm(g)^2`, `a/b` and `<=`.",
    "{": "Braces are not read: write `x[t+1]` for an index and `a^(2/3)` for a power.",
    "$": "Leave out the `$` signs.",
    "!": "There is no `!=`: write `abs(a - b) > 0`.",
    "≠": "There is no `≠`: write `abs(a - b) > 0`.",
    "'": "A name cannot hold a prime: write `x1` or `xp`.",
    "∑": "Write a sum as `Sum(a[t], (t, 1, T))`.",
    ",": "A comma separates arguments only: put each relation in a string of its own, and write 0.5.",
}
HABITS = {  # what a formula that cannot be read may hold, and what to write
    r"[\b\f]|\n(abla|u\b)|\r(ho|ight)|\t(au|heta|imes)": HINTS["\\"],
    r"\bE\s*[‖|\[]": "an expectation takes round brackets: `E(norm(xi)^2)`.",
    r"\bE\([^|]*\|[^|]*$": "write a conditional expectation as `E(a, t)`, given all that was drawn before time t.",
    r"\bgrad\s+\w": "write a gradient as `grad(F, x)`.",
    r"\b[A-Za-z]\^?\*\s*($|[-+)<>=≤≥])": "there is no `F*` or `x*`: write `inf(F)`, or declare a vector such as `xs`.",
    r"[‖|](₂|_2)": "leave out the subscript 2: `norm(v)` is Euclidean.",
    r"[<\u2329\u3008][^<>=]*,[^<>=]*[>\u232a\u3009]": "write an inner product as `dot(u, v)`.",
}


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="formula", parser="lalr", propagate_positions=True)


def spelling(word: str) -> str:
    """One spelling for letters that look alike, such as the micro sign and mu."""
    return unicodedata.normalize("NFKC", str(word))


def subscripts(word: str) -> list[str]:
    """What is written below a name: `t` in `eta_t` and in `ηₜ`."""
    marked = "".join("_" + c if unicodedata.decomposition(c).startswith("<sub>") else c for c in word)
    return spelling(marked).split("_")[1:]


@lru_cache(maxsize=4096)
def parse(text: str) -> Parsed:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH:,} characters.", text, (0, 1))
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = len(text) if ended else error.pos_in_stream or 0
        raise InputError(_likely_cause(text, place), text, (place, place + 1)) from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise InputError(f"a formula may nest at most {MAX_DEPTH} operations deep.", text, (0, 1))
    return tree


def _likely_cause(text: str, place: int) -> str:
    before, after = text[:place].rstrip(), text[place:]
    if not after and not text.rstrip().endswith("*"):
        if text.count("(") > text.count(")") or text.count("[") > text.count("]"):
            return "a bracket is not closed."
        return "the formula ends too early." if before else "the formula is empty."
    if cause := next((cause for pattern, cause in HABITS.items() if re.search(pattern, text)), None):
        return cause
    if after[:1] in HINTS:
        return f"unexpected `{after[0]}`. {HINTS[after[0]]}"
    left, right = re.search(r"([\w.]+|[)\]])$", before[-40:]), re.match(r"\.?\w[\w.]*|[(√∇⟨‖]", after)
    if right and right[0] in ("and", "or"):
        return f"there is no `{right[0]}`: put each relation that must hold in a string of its own."
    if left and right:
        return f"an operator is missing. For a product, write {_products(before, after)}."
    if not after:
        return "the formula ends too early."
    if after[0] in ")]" and before.count("(") + before.count("[") <= before.count(")") + before.count("]"):
        return "this bracket closes nothing."
    return f"unexpected `{after[0]}`."


_BRACKETED = r"[(\[⟨](?:[^()\[\]⟨⟩]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]])*[)\]⟩]"
_ATOM = rf"[√∇]?(?:[\w.]+|{_BRACKETED}|‖[^‖]*‖)(?:{_BRACKETED})*[{SUPERSCRIPTS}]*"
_FACTOR = rf"(?>{_ATOM})(?:\s*(?:\^|\*\*)\s*-?(?>{_ATOM}))*"


def _products(before: str, after: str) -> str:
    """The readings of two factors side by side. After `/`, `^` or `√`, the second may belong with the first or not."""
    before = before[-200:]
    left, right = re.search(f"{_FACTOR}$", before), re.match(_FACTOR, after)
    if not left or not right:
        return "`*`, with brackets to show how far a division or a power reaches"
    below = re.search(rf"(?:{_FACTOR})?\s*[/∕÷]\s*$", before[: left.start()])
    lead = below[0].strip() if below else ""
    readings = [f"{lead}{left[0]}*{right[0]}"]
    if below:
        readings.append(f"{lead}({left[0]}*{right[0]})")
    if inner := re.fullmatch(rf"(.*(?:\^|\*\*)|√)(-?{_ATOM})", left[0]):
        readings.append(f"{lead}{inner[1]}({inner[2]}*{right[0]})")
    return " or ".join(f"`{reading}`" for reading in readings)
