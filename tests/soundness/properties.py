"""Give the properties of a line arguments that are formulas, or that use the index of their declaration."""

import re

from lines import DECLARES_T, join, owner, replace_word, split
from terms import term

CONSTANT = re.compile(r"\$E|\b(?:L|mu|a|b|c)\b")
RANDOM_VALUE = re.compile(r"\b(?:xi|zeta|s)\b(?:\[([^\[\]]*)\])?")
MEANS = [("E(norm({})^2)", "X"), ("E(norm({})^2)", "X"), ("E({}^2)", "R"), ("E({})", "R"), ("(1 + E(abs({})))", "R")]
SEQUENCES = {"F": "H", "h": "g"}
OWN_INDICES = ["t", "t", "t", "t", "t+1", "t-1", "2*t"]


def constants(given):
    """The scalars in the arguments of the properties."""
    return sorted({constant for part in given if owner(part) for constant in CONSTANT.findall(part)})


def formula(rng, draws):
    """A scalar that is not random, though it may be the mean of one that is."""
    if rng.random() < 0.4:
        return term(rng, rng.choice("NPA"), rng.choice([0, 1]))
    form, letter = rng.choice(MEANS)
    return form.format(term(rng, letter, rng.choice([0, 0, 1]), draws or "once"))


def conditioned(rng, text):
    """The text with each random value under an `E(..., time)`. That changes nothing if the time is after its own."""
    delay = rng.choice([1, 1, 1, 2, 0])
    return RANDOM_VALUE.sub(lambda match: f"E({match[0]}, {match[1] or 0} + {delay})", text)


def with_formula(rng, line, draws):
    """A template with a formula for one constant. The properties may spell it otherwise than the rest does."""
    given, steps, shown = split(line)
    if not constants(given):
        return line
    constant, plain = rng.choice(constants(given)), formula(rng, draws)
    in_properties = conditioned(rng, plain) if rng.random() < 0.4 else plain
    return join(
        [replace_word(part, constant, in_properties if owner(part) else plain) for part in given],
        [replace_word(part, constant, plain) for part in steps],
        [replace_word(part, constant, plain) for part in shown],
    )


def with_own_index(rng, line):
    """Functions and maps become sequences, and one constant depends on the member. The line is about member n."""
    given, steps, shown = split(line)
    if not any(map(owner, given)):
        return line
    sequences = SEQUENCES if rng.random() < 0.8 else {}
    indexed = set(sequences) | set(re.findall(r"\b(f|s)\[", line))
    own_index = rng.choice(OWN_INDICES)
    own_constant = rng.choice([f"u[{own_index}]"] * 4 + [f"(1 + u[{own_index}]^2)", "(1 + t^2)", "(t)"])
    constant = rng.choice(constants(given) or ["L"])
    own_mean = rng.choice([*OWN_INDICES, "0"])

    def at_member(text, member, member_of_constant):
        for name, sequence in sequences.items():
            text = replace_word(text, name, f"{sequence}[{member}]")
        return replace_word(text, constant, replace_word(own_constant, "t", member_of_constant))

    def rewritten(part):
        name = owner(part)
        if not name:
            return at_member(part, "n", rng.choice(["n"] * 8 + ["(n+1)", "T"]))
        member = "t" if name in indexed else "n"
        text = part.partition(": ")[2]
        function_member = own_mean if member == "t" and text.startswith("mean") else member
        return f"{sequences.get(name, name)}: {at_member(text, function_member, member)}"

    line = join(*([rewritten(part) for part in parts] for parts in (given, steps, shown)))
    if rng.random() < 0.3:
        return f"{DECLARES_T}; {replace_word(line, 'n', 't')}"
    return line
