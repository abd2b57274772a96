"""A tree to text that reads back as the same claim, and to LaTeX."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from ..theories import OPERATIONS
from .sorts import spelt_out
from .tree import BINDERS, RELATIONS, Expr

SUM, PRODUCT, SIGN, POWER, ATOM = range(1, 6)
_LEVELS = {"add": SUM, "sub": SUM, "mul": PRODUCT, "div": PRODUCT, "neg": SIGN, "pow": POWER}
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_LETTERS = {word: rf"\{word}" for word in _GREEK.split()} | {"eps": r"\varepsilon"}
SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "<": "<", ">": ">"}


def _digits(e: Expr) -> str:
    """A decimal where that is no longer than the fraction."""
    value = Fraction(e.label)
    places = next((n for n in range(1, 400) if 10**n % value.denominator == 0), 0)
    if value.denominator < 10 or not places:
        return e.label
    digits = str(abs(value) * 10**places)
    sign, padded = "-" if value < 0 else "", digits.zfill(places + 1)
    return f"{sign}{digits}e-{places}" if places > len(digits) + 3 else f"{sign}{padded[:-places]}.{padded[-places:]}"


def _level(e: Expr) -> int:
    if e.op == "num":
        return PRODUCT if "/" in _digits(e) else SIGN if e.label.startswith("-") else ATOM
    return _LEVELS.get(e.op, ATOM)


def _chain(e: Expr, show: Callable[[Expr], str], sign: Callable[[str], str], separator: str) -> str:
    """Relations, joined into chains wherever one starts with the side that the last ended with."""
    chains: list[str] = []
    previous = None
    for link in e.args if e.op == "and" else [e]:
        if link.op not in RELATIONS:
            chains.append(show(link))
            previous = None
            continue
        left, right = link.args
        if left is not previous:
            chains.append(show(left))
        chains[-1] += f" {sign(link.op)} {show(right)}"
        previous = right
    return separator.join(chains)


def text(e: Expr) -> str:
    def part(i: int, level: int = 0) -> str:
        return f"({text(e.args[i])})" if _level(e.args[i]) < level else text(e.args[i])

    match e.op:
        case "num":
            return _digits(e)
        case "name" | "bound":
            return e.label
        case "at":
            return f"{e.label}[{', '.join(text(index).replace(' ', '') for index in e.args)}]"
        case "add" | "sub":
            return f"{part(0)} {'+' if e.op == 'add' else '-'} {part(1, PRODUCT)}"
        case "mul" | "div":
            return f"{part(0, PRODUCT)}{'*' if e.op == 'mul' else '/'}{part(1, POWER)}"
        case "neg":
            return f"-{part(0, SIGN)}"
        case "pow":
            return f"{part(0, ATOM)}^{part(1, ATOM)}"
        case "call":
            return f"{part(0)}({part(1)})"
    if e.op in BINDERS:
        return f"{e.op}({part(0)}, ({e.label}, {part(1)}, {part(2)}))"
    if e.op in (*RELATIONS, "and"):
        return _chain(e, text, str, " and ")
    form = OPERATIONS[e.op].spellings[0] if e.op in OPERATIONS and OPERATIONS[e.op].spellings else e.op
    return f"{form}({', '.join(map(text, e.args))})" if e.args else form


def _letters(word: str) -> str:
    word = re.sub(r"[^\w]|_", "", word)
    if word in _LETTERS:
        return _LETTERS[word] + " "
    return word if word.isdigit() or (len(word) == 1 and word.isascii()) else rf"\mathrm{{{latex_text(word)}}}"


def latex_text(words: str) -> str:
    """Words that stay words inside `\\text`."""
    special = {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        **{c: "\\" + c for c in "{}$&#_%"},
    }
    special |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    plain = unicodedata.normalize("NFKD", spelt_out(words))
    return "".join(
        special.get(c, c if " " <= c <= "~" else "" if unicodedata.combining(c) else " " if c.isspace() else "?")
        for c in plain
    )


def latex_name(label: str, index: str = "") -> str:
    """`eta0` and `c_l` get a subscript; a time index joins it."""
    match = re.fullmatch(r"(.+?)(?:_(.+)|(\d+))?", spelt_out(label))
    assert match
    stem, below = match[1], match[2] or match[3]
    subscript = ",".join(filter(None, [below and _letters(below), index]))
    return _letters(stem) + (f"_{{{subscript}}}" if subscript else "")


def latex(e: Expr) -> str:
    def part(i: int, level: int = 0) -> str:
        arg = e.args[i]
        own = POWER if arg.op == "div" else PRODUCT if arg.op in BINDERS else _level(arg)
        return rf"\left({latex(arg)}\right)" if own < level else latex(arg)

    match e.op:
        case "num":
            return re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", re.sub(r"e(-\d+)", r" \\cdot 10^{\1}", _digits(e)))
        case "name" | "bound" | "at":
            return latex_name(e.label, ",".join(map(latex, e.args)))
        case "add" | "sub":
            return f"{part(0)} {'+' if e.op == 'add' else '-'} {part(1, PRODUCT)}"
        case "mul":
            open_sum = e.args[0].op in BINDERS or (e.args[0].op == "mul" and e.args[0].args[1].op in BINDERS)
            left = rf"\left({part(0)}\right)" if open_sum else part(0, PRODUCT)
            right = part(1, PRODUCT if e.args[1].op in BINDERS else POWER)
            return left + (r" \cdot " if re.match(r"\d|\\frac", right) else " ") + right
        case "div":
            return rf"\frac{{{part(0)}}}{{{part(1)}}}"
        case "neg":
            return f"-{part(0, PRODUCT)}"
        case "pow":
            power = text(e.args[1]) if re.fullmatch(r"[-\d/]+", text(e.args[1])) else part(1)
            return (part(0) if e.args[0].op in ("name", "at") else f"{{{part(0, ATOM)}}}") + f"^{{{power}}}"
        case "call":
            return f"{part(0)}({part(1)})"
        case "E":
            given = f"_{{{part(1)}}}" if len(e.args) == 2 else ""
            return rf"\mathbb{{E}}{given}\left[{part(0)}\right]"
        case "Sum" | "Product":
            sign = r"\sum" if e.op == "Sum" else r"\prod"
            return rf"{sign}_{{{latex_name(e.label)}={part(1)}}}^{{{part(2)}}} {part(0, PRODUCT)}"
        case "ForAll":
            return rf"{part(0)} \quad ({part(1)} \le {latex_name(e.label)} \le {part(2)})"
    if e.op in (*RELATIONS, "and"):
        return _chain(e, latex, SIGNS.__getitem__, r", \quad ")
    if e.op in OPERATIONS and OPERATIONS[e.op].latex:
        return re.sub(r"#(\d)", lambda place: part(int(place[1]) - 1), OPERATIONS[e.op].latex)
    form = rf"\mathrm{{{e.op.replace('_', ' ')}}}".replace(" ", r"\ ")
    return rf"{form}\left({', '.join(map(latex, e.args))}\right)" if e.args else form
