"""A plain reading of docs/claims.md that shares no code with `verify`. Python's own parser reads the formulas.

Numbers are fractions. An irrational value is rounded to 150 digits, and a call that is too close is `Unclear`.
"""

import ast
import math
import operator
import re
from fractions import Fraction
from functools import lru_cache

import mpmath
from curves import Unclear, Undefined, dot, has_property, mapped, read_function, runs, sign, vector

RANDOM = ("noise", "samples", "scalings")
KINDS = ("scalars", "integers", "vectors", "functions", "maps", *RANDOM)
SIGNS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.GtE: {0, 1}, ast.Gt: {1}}
MAX_STEPS = 200_000
FAR_INDEX = 1000  # stands for both ends of the integers
PRECISE = mpmath.mp.clone()
PRECISE.dps = 150


class Undrawn(Exception):
    """The value depends on the draw at this time."""


class Diagonal(tuple):
    pass


@lru_cache(maxsize=1000)
def parse(text):
    return ast.parse(text.replace("^", "**"), mode="eval").body


def rounded(function, *args):
    value = function(*(PRECISE.mpf(x.numerator) / x.denominator for x in map(Fraction, args)))
    if value and not 1e-40 < abs(value) < 1e40:
        raise Unclear
    return Fraction(int(PRECISE.ldexp(value, 500)), 2**500)


def power(a, b):
    if (b.denominator > 1 and sign(b - round(b)) and sign(a) < 0) or (sign(b) < 0 and sign(a) == 0):
        raise Undefined
    if abs(b) > 200 or a.numerator.bit_length() + a.denominator.bit_length() > 20_000:
        raise Unclear
    if b.denominator == 1:
        return Fraction(a) ** b
    value = rounded(PRECISE.power, a, b)
    simple = value.limit_denominator(10**15)
    return simple if b.denominator < 20 and simple**b.denominator == Fraction(a) ** b.numerator else value


def logarithm(a):
    if sign(a) <= 0:
        raise Undefined
    return rounded(PRECISE.log, a)


def divide(a, b):
    return a * power(b, -1)


def entrywise(function, *args):
    wide = [arg for arg in args if isinstance(arg, tuple)]
    if not wide:
        return function(*args)
    columns = [arg if isinstance(arg, tuple) else [arg] * len(wide[0]) for arg in args]
    return (tuple if tuple in map(type, wide) else Diagonal)((mapped if len(wide[0]) > 2 else map)(function, *columns))


ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: divide, ast.Pow: power}
ENTRYWISE = {
    "sqrt": lambda a: power(a, Fraction(1, 2)),
    "exp": lambda a: rounded(PRECISE.exp, a),
    "log": logarithm,
    "ln": logarithm,
    "abs": abs,
    "min": min,
    "max": max,
}


def declarations(claim):
    """For each name, its kind and its properties."""
    return {
        key.partition("[")[0]: (kind, claim[kind][key] if isinstance(claim[kind], dict) else [])
        for kind in KINDS
        for key in claim.get(kind, [])
    }


def index_letters(claim):
    """For each declared sequence, the letter that stands for its index in its properties."""
    keys = (key.rstrip("]").partition("[") for kind in KINDS for key in claim.get(kind, []))
    return {name: letter for name, _, letter in keys if letter}


def arguments(text):
    """The trees of the arguments of a property."""
    return getattr(parse(text), "args", [])


def uses(text, name):
    """Whether a formula has this name in it."""
    return name in re.findall(r"\w+", text)


class Instance:
    """A claim at a witness.

    With `echoes`, a noise is multiplied by a factor that the outcome of the time before chooses.
    With `dependent`, which no witness of `verify` has, a draw depends on the one before: after outcome 0,
    a noise is zero, a sample that is not `iid` is its mean, and a scaling takes its values in reverse.
    """

    def __init__(self, claim, witness, max_steps=MAX_STEPS):
        self.claim, self.declared, self.dependent = claim, declarations(claim), witness.get("dependent")
        self.letters, self.max_steps = index_letters(claim), max_steps
        self.dimension = witness.get("dimension", 1)
        self.law = [Fraction(p) for p in witness.get("probabilities", [1])]
        self.echoes = {name: vector(row, len(self.law)) for name, row in witness.get("echoes", {}).items()}
        self.values = {name: {None: self.read(name, None)} for name in self.declared}
        for key, data in witness.get("values", {}).items():
            name, _, index = key.rstrip("]").partition("[")
            self.values[name][int(index) if index.lstrip("-").isdigit() else None] = self.read(name, data)
        self.lets, self.memory, self.steps = {}, {}, 0
        for key, text in claim.get("let", {}).items():
            name, _, index = key.rstrip("]").partition("[")
            self.lets.setdefault(name, {})[int(index) if index.lstrip("-").isdigit() else index] = parse(text)

    def read(self, name, data):
        kind = self.declared[name][0]

        def one(item):
            if kind in ("functions", "samples", "maps"):
                return read_function(item or {}, self.dimension)
            if kind in ("scalars", "integers"):
                return Fraction(item or 0)
            return (Diagonal if kind == "scalings" else tuple)(vector(item or 0, self.dimension))

        return [one(item) for item in data or [None] * len(self.law)] if kind in RANDOM else [one(data)]

    def outcomes(self, name, index):
        """The value of a declared name at each outcome, or its only value if it is not random."""
        return self.values[name].get(index, self.values[name][None])

    def scope(self, name, index):
        """The indices that are bound in the properties of one member of a sequence."""
        return {self.letters[name]: index} if name in self.letters else {}

    def named(self, name, index, drawn):
        if name in self.lets:
            key = name, index, frozenset(drawn.items())
            if key not in self.memory:
                self.memory[key] = self.defined(self.lets[name], index, drawn)
            return self.memory[key]
        outcomes = self.outcomes(name, index)
        if all(outcome == outcomes[0] for outcome in outcomes):
            return outcomes[0]
        kind, properties = self.declared[name]
        looks_back = name in self.echoes or (self.dependent and index is not None and "iid" not in properties)
        times = [index - 1, index] if looks_back else [index or 0]
        for time in times:
            if time not in drawn:
                raise Undrawn(time)
        if name in self.echoes:
            return entrywise(operator.mul, self.echoes[name][drawn[index - 1]], outcomes[drawn[index]])
        if len(times) == 1 or drawn[times[0]]:
            return outcomes[drawn[times[-1]]]
        if kind == "noise":
            return vector(0, self.dimension)
        means = [parse(text).args[0] for text in properties if text.startswith("mean")]
        return self.value(means[0], self.scope(name, index), drawn) if means else outcomes[-1 - drawn[index]]

    def defined(self, lines, index, drawn):
        if index in lines:
            return self.value(lines[index], {}, drawn)
        *starts, rule = sorted(lines, key=lambda key: isinstance(key, str))
        if starts and index < min(starts):
            raise Undefined
        letter, _, offset = rule.partition("+")
        return self.value(lines[rule], {letter: index - int(offset or 0)} if letter else {}, drawn)

    def branches(self, compute, drawn, since=-math.inf):
        """The probability and the value at each outcome of those draws from `since` on that matter."""
        try:
            return [(1, compute(drawn))]
        except Undrawn as needed:
            (time,) = needed.args
            if time < since:
                raise
        return [
            (p * q, value)
            for outcome, p in enumerate(self.law)
            for q, value in self.branches(compute, drawn | {time: outcome}, since)
        ]

    def span(self, node, at):
        letter, *ends = node.elts
        low, high = (int(self.value(end, at, {})) for end in ends)
        return (at | {letter.id: i} for i in range(low, high + 1))

    def value(self, node, at, drawn):
        self.steps += 1 + self.dimension // 100
        if self.steps > self.max_steps:
            raise Unclear
        match node:
            case ast.Constant(number):
                return Fraction(str(number))
            case ast.Name(name):
                return Fraction(at[name]) if name in at else self.named(name, None, drawn)
            case ast.Subscript(ast.Name(name), index):
                return self.named(name, int(self.value(index, at, drawn)), drawn)
            case ast.UnaryOp(ast.USub(), a):
                return entrywise(operator.neg, self.value(a, at, drawn))
            case ast.BinOp(a, op, b):
                return entrywise(ARITHMETIC[type(op)], self.value(a, at, drawn), self.value(b, at, drawn))
            case ast.Call(ast.Name("E"), [a, *time]):
                since = self.value(time[0], at, drawn) if time else -math.inf
                past = {time: outcome for time, outcome in drawn.items() if time < since}
                weights, values = zip(*self.branches(lambda w: self.value(a, at, w), past, since), strict=True)
                return entrywise(lambda *column: dot(weights, column), *values)
            case ast.Call(ast.Name("Sum" | "Product" as form), [body, span]):
                total, op = (0, operator.add) if form == "Sum" else (1, operator.mul)
                for inner in self.span(span, at):
                    total = entrywise(op, total, self.value(body, inner, drawn))
                return total
        args = [self.value(arg, at, drawn) for arg in node.args]
        name = getattr(node.func, "value", node.func).id
        if name in ENTRYWISE:
            return entrywise(ENTRYWISE[name], *args)
        if name == "inf":
            return args[0].infimum()
        *others, x = args
        if name == "norm" and type(x) is not tuple:
            return max(abs(entry) for (entry,), _ in runs(self.entries(x)))
        x = self.entries(x)
        match name:
            case "norm":
                return power(dot(x, x), Fraction(1, 2))
            case "dot":
                return dot(self.entries(others[0]), x)
            case "diag":
                return Diagonal(x)
            case "grad":
                return others[0].gradient(x)
        function = self.value(node.func, at, drawn)
        return function.gradient(x) if self.declared[name][0] == "maps" else function.value(x)

    def entries(self, value):
        """A number stands for the vector that has it at every coordinate."""
        return tuple(value) if isinstance(value, tuple) else vector(value, self.dimension)

    def findings(self, node, at):
        """Which of "true", "false", "undefined" and "unclear" a relation is at some index, outcome or entry."""
        if isinstance(node, ast.Call):
            return set().union(*(self.findings(node.args[0], inner) for inner in self.span(node.args[1], at)))
        sides = [node.left, *node.comparators]
        links = zip(sides, node.ops, sides[1:], strict=False)
        return set().union(*(self.compared(ast.BinOp(a, ast.Sub(), b), SIGNS[type(op)], at) for a, op, b in links))

    def compared(self, difference, signs, at):
        try:
            gaps = self.branches(lambda drawn: self.value(difference, at, drawn), {})
            entries = (entry for _, gap in gaps for (entry,), _ in runs(self.entries(gap)))
            return {"true" if sign(entry) in signs else "false" for entry in entries}
        except Undefined:
            return {"undefined"}
        except Unclear:
            return {"unclear"}

    def truth(self, *texts):
        try:
            found = set().union(*(self.findings(parse(text), {}) for text in texts))
        except Unclear:
            return "unclear"
        return next((word for word in ("false", "undefined", "unclear") if word in found), "true")

    def telling_indices(self):
        """Indices that stand for all: those around the members that the witness lists, and both ends.

        That is enough for the arguments that the generator writes, such as `u[t+1]`, `u[t-T]`, `u[2*t]` and `t^2`.
        """
        listed = [abs(index) for members in self.values.values() for index in members if index is not None]
        integers = [name for name, (kind, _) in self.declared.items() if kind == "integers"]
        shift = sum(abs(int(self.outcomes(name, None)[0])) for name in integers)
        reach = max(listed, default=0) + shift + 2
        return [*range(-reach, reach + 1), -FAR_INDEX, FAR_INDEX]

    def has(self, name, text):
        """Whether a name has a property. Each member of a sequence has it with its own index in the arguments."""
        kind, properties = self.declared[name]
        what = text.partition("(")[0]
        if what == "iid":
            return all(outcomes == self.values[name][None] for outcomes in self.values[name].values())
        texts = [text]
        if what == "variance":
            texts += [other for other in properties if other.startswith("mean")]
        has_own_index = name in self.letters and uses(" ".join(texts), self.letters[name])
        cases = []
        for index in self.telling_indices() if has_own_index else self.values[name]:
            scope = self.scope(name, index) if has_own_index else {}
            values = [self.value(node, scope, {}) for written in texts for node in arguments(written)]
            case = values, self.outcomes(name, index)
            if case not in cases:
                cases.append(case)
        return all(has_property(kind, what, values, outcomes, self.law) for values, outcomes in cases)

    def unmet(self):
        """The first property or hypothesis that fails, as text with its names. May raise `Unclear`."""
        written = " ".join([*self.claim.get("assume", []), *self.claim["show"]])
        for name, (kind, properties) in self.declared.items():
            implied = ["centred"] * (kind == "noise") + ["bounded"] * bool(re.search(rf"inf\({name}\b", written))
            for text in (*implied, *properties):
                try:
                    if not self.has(name, text):
                        return f"{name}: {text}"
                except Undefined:
                    return f"{name}: {text}"
        for text in self.claim.get("assume", []):
            if (truth := self.truth(text)) == "unclear":
                raise Unclear
            if truth != "true":
                return text
        return None
