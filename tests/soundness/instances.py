"""Random instances of a claim, mostly at the boundaries: zeros, ties, and curvatures at their limits."""

import ast
import re
from contextlib import suppress
from fractions import Fraction

from curves import Unclear, Undefined, dot
from evaluator import FAR_INDEX, RANDOM, Instance, arguments, declarations, index_letters, uses

NUMBERS = [*map(Fraction, ["0", "0", "1", "1", "1", "2", "1/2", "1/2", "1/4", "3", "3/2", "1/10", "10", "4"])]
LAWS = [[*map(Fraction, law.split())] for law in ("1/2 1/2", "1/2 1/2", "1/5 4/5", "1/4 1/4 1/2")]
STEPS_PER_TRY = 100  # of the evaluator, on average
TURN = [[Fraction(3, 5), Fraction(4, 5)], [Fraction(-4, 5), Fraction(3, 5)]]


class Walk:
    """Draws some names again and again, first of all those of a hypothesis that fails."""

    def __init__(self, claim, rng):
        self.claim, self.rng, self.declared = claim, rng, declarations(claim)
        self.letters, self.limits, self.at_limits = index_letters(claim), [], False
        self.d, self.law, self.values = rng.choice([1, 2]), rng.choice(LAWS), {}
        self.frame = {"rotation": TURN} if self.d == 2 and rng.random() < 0.5 else {}
        self.dependent = rng.random() < 0.4
        for name in self.declared:
            self.redraw(name)

    @property
    def witness(self):
        return {"dimension": self.d, "probabilities": self.law, "values": self.values, "dependent": self.dependent}

    def names(self, text):
        words = re.findall(r"\w+", text)
        if any(key.partition("[")[0] in words for key in self.claim.get("let", {})):
            return list(self.declared)
        return [name for name in self.declared if name in words]

    def number(self):
        return self.rng.choice(NUMBERS) * self.rng.choice([1, 1, -1])

    def limits_of(self, name, index, instance):
        """The values of the arguments of a name's properties, at one index."""
        limits = []
        for text in self.declared[name][1]:
            if not text.startswith("mean"):
                with suppress(Undefined, Unclear):
                    limits += [instance.value(node, instance.scope(name, index), {}) for node in arguments(text)]
        return [Fraction(limit).limit_denominator(10**6) for limit in limits]

    def limit(self):
        """Often a number from a property of the name that is being drawn."""
        limits = self.limits
        if limits and self.at_limits:
            return self.rng.choice(limits)
        return self.rng.choice([*limits * 4, *(-x for x in limits), *(1 / x for x in limits if x), 0, self.number()])

    def curve(self, name):
        knots = sorted({self.number() for _ in range(self.rng.choice([0, 0, 1, 2, 3]))})
        curvatures = [self.limit() for _ in range(len(knots) + 1)]
        if self.declared[name][0] != "maps" and any("lipschitz" in text for text in self.declared[name][1]):
            curvatures[0] = curvatures[-1] = 0
        return {"knots": knots, "curvatures": curvatures, "slope": self.rng.choice([0, self.limit()])}

    def function(self, name):
        return {"axes": [self.curve(name) for _ in range(self.d)], "height": self.number(), **self.frame}

    def centred(self):
        values = [self.number() for _ in self.law[1:]]
        return [-dot(self.law[1:], values) / self.law[0], *values]

    def mean_of(self, name, index, instance):
        """The data of the function that is the mean of a sample, or None if it has no mean."""
        means = [arguments(text)[0] for text in self.declared[name][1] if text.startswith("mean")]
        if not means:
            return None
        if isinstance(means[0], ast.Name):
            return self.values[means[0].id]
        sequence = means[0].value.id
        member = instance.value(means[0].slice, instance.scope(name, index), {})
        return self.values.get(f"{sequence}[{member}]", self.values[sequence])

    def samples(self, name, index, instance):
        if (mean := self.mean_of(name, index, instance)) is None:
            return [self.function(name) for _ in self.law]
        heights, tilts = self.centred(), [self.centred() for _ in range(self.d)]
        bends = self.centred() if self.rng.random() < 0.3 else [0] * len(self.law)

        def axis(curve, tilt, bend):
            return curve | {"slope": curve["slope"] + tilt, "curvatures": [c + bend for c in curve["curvatures"]]}

        scale = self.rng.choice([0, Fraction(1, 4), 1, 1])
        return [
            mean
            | {"height": mean["height"] + heights[i]}
            | {"axes": [axis(c, t[i] * scale, bends[i]) for c, t in zip(mean["axes"], tilts, strict=True)]}
            for i in range(len(self.law))
        ]

    def value(self, name, index, instance):
        self.limits = self.limits_of(name, index, instance)
        coordinates = range(self.d)
        match self.declared[name][0]:
            case "scalars":
                return self.number()
            case "integers":
                return self.rng.choice([-2, -1, 0, 0, 1, 1, 2, 2, 3, 4])
            case "vectors":
                return [self.number() for _ in coordinates]
            case "noise":
                return list(zip(*(self.centred() for _ in coordinates), strict=True))
            case "scalings":
                return [[self.limit() for _ in coordinates] for _ in self.law]
            case "samples":
                return self.samples(name, index, instance)
            case "maps" if self.rng.random() < 0.5:
                matrix = [[self.limit() for _ in coordinates] for _ in coordinates]
                return {"matrix": matrix, "offset": [self.number() for _ in coordinates]}
        return self.function(name)

    def own_members(self, name):
        """The indices at which a name gets values of its own."""
        kind, properties = self.declared[name]
        if name not in self.letters or "iid" in properties:
            return []
        if uses(" ".join(properties), self.letters[name]):
            return range(-2, 6) if self.rng.random() < 0.7 else []
        return self.rng.sample(range(-1, 5), self.rng.choice([0, 1] if kind in RANDOM else [0, 1, 2, 6]))

    def redraw(self, name):
        kind, properties = self.declared[name]
        self.values = {key: value for key, value in self.values.items() if key.partition("[")[0] != name}
        instance = Instance(self.claim, self.witness) if properties else None
        members = self.own_members(name)
        self.at_limits = len(members) > 2 and self.rng.random() < 0.7  # or one of so many would miss its property
        self.values[name] = self.value(name, FAR_INDEX, instance)
        for index in members:
            self.values[f"{name}[{index}]"] = self.value(name, index, instance)
        if kind == "functions" and "f" in self.values and uses(" ".join(self.declared["f"][1]), name):
            self.redraw("f")


def admissible(claim, rng, wanted, tries):
    """Up to `wanted` witnesses that meet the hypotheses, each with its `Instance`. Costly claims get fewer."""
    patience, steps_left = 0, tries * STEPS_PER_TRY
    for _ in range(tries):
        if patience <= 0:
            walk, patience = Walk(claim, rng), 20
        instance = Instance(claim, walk.witness, max_steps=steps_left)
        try:
            unmet = instance.unmet()
        except Unclear:
            unmet = ""
        if unmet is None:
            yield walk.witness, instance
            if not (wanted := wanted - 1):
                return
        steps_left -= instance.steps
        if steps_left <= 0:
            return
        patience -= 1 if unmet else 8
        names = walk.names(unmet or "") or list(walk.declared)
        for name in rng.sample(names, min(len(names), 1 if unmet else 3)):
            walk.redraw(name)
