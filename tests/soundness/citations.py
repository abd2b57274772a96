"""A generated lemma, and a claim whose steps are its conclusions at an instance, honest or subtly wrong."""

import ast
import re
from dataclasses import dataclass, field

from evaluator import KINDS, RANDOM, arguments, uses
from generator import DRAWS, PROPERTY_TEMPLATES, TEMPLATES, filled, near_miss
from lines import fields, join, owner, replace_word, split
from properties import with_formula
from substitution import is_function, substituted
from terms import term

UNTIMED = [(section, line) for section, line in TEMPLATES if section != "timed" and "] :=" not in line]
POOLS = [
    UNTIMED,
    [template for template in UNTIMED if template[0] == "random"],
    [template for template in UNTIMED if template in PROPERTY_TEMPLATES],
    [template for template in TEMPLATES if template not in UNTIMED],
    [template for template in TEMPLATES if template[0] in ("random", "timed")],
]
NOISES = ["zeta@", "xi@ + zeta@", "a*xi@", "s@*xi@", "x + xi@", "0*x", "grad(f@, x) - E(grad(f@, x))"]
SHIFTS = ["0", "0", "1", "-1", "2", "n"]
SCALINGS = ["s@^2", "diag(xi@)", "1 + diag(x)^2", "norm(xi@)^2", "0", "1", "a"]
# What a function needs for its gradient to have a property of maps. The last of each list is not enough.
OF_GRADIENT = {
    "lipschitz": ["smooth", "smooth", "lipschitz"],
    "monotone": ["convex", "convex", "pl(0)"],
    "strongly_monotone": ["strongly_convex", "strongly_convex", "pl"],
    "cocoercive": ["smooth"],
}


@dataclass(frozen=True)
class Case:
    """The line of a claim. If there is a `lemma`, each step cites it with these `values`, at this `time`."""

    line: str
    lemma: str = ""
    values: dict = field(default_factory=dict)
    time: str = ""
    is_costly: bool = False

    def __str__(self):
        if not self.lemma:
            return self.line
        return f"{self.line}\n  cites {self.lemma}\n  with {self.values} at {self.time or 'no time'}"

    def fields(self):
        """The keys of the claim. A citation holds the keys of its lemma in the place of a name."""
        claim = fields(self.line, mentioned=" ".join([*self.values.values(), self.time]))
        if self.lemma:
            citation = {"claim": fields(self.lemma), "with": self.values}
            if self.time:
                citation["at"] = self.time
            claim["steps"] = [{"show": step, "cite": citation} for step in claim["steps"]]
        return claim


class Citer:
    """Chooses a time and values for the names of a lemma, and writes its parts at that instance.

    If the draws of the lemma have times, its time t is t + `shift` here.
    """

    def __init__(self, rng, lemma):
        self.rng = rng
        declared = fields(lemma)
        is_timed = any("[" in key for kind in RANDOM for key in declared.get(kind, []))
        self.shift = rng.choice(SHIFTS) if is_timed else ""
        self.draws = "timed" if is_timed else rng.choice(["once", "timed", "timed"])
        if is_timed:
            self.time = rng.choice(["", "", "", self.shift, self.shift, "n", "-1"])
        else:
            self.time = rng.choice(["", "n", "n", "1", "t", "t"] if self.draws == "timed" else [""] * 8 + ["0", "1"])
        self.now = self.time or "n"
        self.time_of_means = self.time if self.draws == "timed" else ""
        if self.draws == "timed" and rng.random() < 0.15:
            self.time_of_means = rng.choice(["", f"{self.now}+1", f"{self.now}-1"])
        fixed = " ".join(part for part in split(lemma)[0] if ":" in part)
        self.values = {}
        for kind in KINDS:
            for key in declared.get(kind, []):
                self.values[key] = self.value(kind, key, is_fixed=uses(fixed, key.partition("[")[0]))

    def drawn(self, text):
        """The text with a time for each random name: mostly that of the citation, or the shifted time of the lemma."""
        if self.draws != "timed":
            return text.replace("@", "")
        time = f"t+{self.shift}" if self.shift else self.now
        return re.sub("@", lambda _: f"[{time}{self.rng.choice([''] * 6 + ['-1', '+1'])}]", text)

    def value(self, kind, key, is_fixed):
        """A value for a name. One that `is_fixed`, by a property or a definition, is not made random."""
        rng = self.rng
        if rng.random() < 0.5 or kind == "samples":
            return self.drawn(f"{key.partition('[')[0]}@") if kind in RANDOM else key
        match kind:
            case "noise":
                return self.drawn(rng.choice(NOISES))
            case "scalings":
                return self.drawn(rng.choice(SCALINGS))
            case "functions":
                return rng.choice(["F", "G", f"H[{self.now}]"])
            case "maps":
                return rng.choice(["F", "G", f"g[{self.now}]"])
            case "integers":
                return term(rng, "I", 0)
        letter = "U" if kind == "vectors" else {"p": "P", "c": "N"}.get(key, "A")
        if "[" in key:
            letter = letter.lower()
        if is_fixed:
            return term(rng, letter, 0)
        times = [f"{self.now}-1", f"{self.now}-1", f"{self.now}-2", self.now, f"{self.now}+1"]
        if rng.random() < 0.4:
            letter = "X" if kind == "vectors" else "R"
        return term(rng, letter, rng.choice([0, 0, 1]), self.draws, times)

    def over_time(self, relation):
        """A citation at t stands under a `ForAll`."""
        return f"ForAll({relation}, (t, 1, T))" if self.time == "t" else relation

    def relation(self, text):
        """A hypothesis or conclusion at the instance."""
        return self.over_time(substituted(text, self.values, self.time_of_means, self.shift))

    def given(self, part):
        """A property, definition or hypothesis at the instance."""
        if owner(part):
            return self.property_of(*part.split(": "))
        if " := " in part:
            name, text = part.split(" := ")
            return f"{name} := {substituted(text, self.values, self.time_of_means, self.shift)}"
        return self.relation(part)

    def property_of(self, name, text):
        """A property of the value of a name; or a hypothesis, if that value is a formula."""
        value = self.values.get(name) or self.values[f"{name}[t]"]
        text = substituted(text, self.values, shift=self.shift)
        what, bracket, rest = text.partition("(")
        if name == "h" and is_function(value):
            text = self.rng.choice(OF_GRADIENT[what]) + bracket + rest
        if what == "between" and not re.fullmatch(r"s(\[[^\]]*\])?", value):
            low, high = (ast.unparse(node) for node in arguments(text))
            relation = f"{low} <= {value} <= {high}"
            return f"ForAll({relation}, (t, 0, T))" if self.shift else self.over_time(relation)
        return f"{value.partition('[')[0]}: {text}"


def draft_lemma(rng):
    """A line from the templates, often with a recursion or with draws that have times."""
    section, line = rng.choice(rng.choice(POOLS))
    draws = rng.choice(DRAWS.get(section, [""] * 8 + ["once", "timed"]))
    if rng.random() < 0.5:
        line = with_formula(rng, line, draws)
    return filled(rng, line, draws)


def draft_citation(rng):
    """A claim that cites a lemma for each of its conclusions. Often it misses the lemma a little."""
    lemma = draft_lemma(rng)
    citer = Citer(rng, lemma)
    captures_index = rng.random() < 0.3
    given, _, shown = split(lemma if captures_index else replace_word(lemma, "t", "j"))
    steps = [citer.relation(part) for part in shown]
    line = join([citer.given(part) for part in given], steps, steps)
    if rng.random() < 0.25:
        line = near_miss(rng, line)
    return Case(line, lemma, citer.values, citer.time)
