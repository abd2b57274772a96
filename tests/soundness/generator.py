"""Seeded claims: lines of templates.txt with random terms put in, free relations, steps, and near misses."""

import re
from pathlib import Path

from lines import join, split
from properties import with_formula, with_own_index
from terms import term

DRAWS = {"random": ["once", "timed"], "timed": ["timed"]}
FREE = ["|- $A <= $B", "$A <= $B |- $C <= $A*$B", "$A < $B; $C >= $P |- $A + $N < $B*$C", "$A == $B |- $U == $V"]
EXTRAS = (
    "a >= 0; b < 0; a <= b; c == 0; L > 0; mu < 0; T >= 1; n <= T; norm(x) <= 1; $A <= $B; F: convex; F: smooth(L); "
    "F: lipschitz(2); F: pl(mu); G: strongly_convex(1); h: monotone; h: cocoercive(L)"
)
CHANGES = (
    "<=:<; <=:>=; <=:==; >=:>; >=:<=; ==:<; < :<= ; > :>= ; + :- ; - :+ ; 1:2; 1:0; 1/:0.999/; 2:3; 2:1; 2*:1.999*; "
    "0:1; 0:-1; 4:5; [t]:[t+1]; [t]:[t-1]; t+1]:t]; T:(T + 1); T:(T - 1); n:(n + 1); min:max; max:min; abs:; E(:(; "
    "x:y; a:b; L:mu; mu:L; F:G; xi:zeta; smooth:lipschitz; strongly_convex:pl; cocoercive:strongly_monotone; "
    "Sum:Product; [n]:[n+1]; [n]:[n-1]; [n]:[0]"
)


def read_templates():
    lines = Path(__file__).with_name("templates.txt").read_text().splitlines()
    found = []
    for line in (line for line in lines if line and not line.startswith("#")):
        if line.startswith("["):
            section = line.strip("[]")
        else:
            found.append((section, line))
    return found + [("any", line) for line in FREE * 3]


TEMPLATES = [(section, line) for section, line in read_templates() if section != "costly"]
COSTLY_TEMPLATES = [line for section, line in read_templates() if section == "costly"]
PROPERTY_TEMPLATES = [(section, line) for section, line in TEMPLATES if re.search(r"\w: \w+\(", line)]


def draft(rng):
    """A claim as one line, in the form of the templates."""
    section, line = rng.choice(TEMPLATES)
    if rng.random() < 0.15:
        section, line = rng.choice(PROPERTY_TEMPLATES)
    draws = rng.choice(DRAWS.get(section, ["", "", "", "once", "timed"]))
    if rng.random() < 0.15:
        line = with_template_as_step(rng, line, section)
    if rng.random() < 0.25:
        line = with_formula(rng, line, draws)
    line = filled(rng, line, draws)
    if rng.random() < 0.15:
        line = with_nearby_step(rng, line)
    if rng.random() < 0.3:
        line = with_own_index(rng, line)
    return line


def draft_costly(rng):
    """A claim that needs a derivative, a chain of steps, or Cauchy-Schwarz for averages."""
    line = rng.choice(COSTLY_TEMPLATES)
    return filled(rng, line, rng.choice(["once", "timed"]) if "E(" in line else "")


def filled(rng, line, draws):
    """A template with a term for each of its letters, and perhaps with further hypotheses."""
    while rng.random() < 0.2:
        line = f"{rng.choice(EXTRAS.split('; '))}; {line}"
    line = line.replace("@", "[n]" if draws == "timed" else "")
    for letter in sorted(set(re.findall(r"\$(\w)", line))):
        text = term(rng, letter, rng.choice([0, 0, 0, 1] if letter in "IJ" else [0, 0, 1, 1, 2]), draws)
        if letter.isupper() and letter not in "IJ" and "inf" not in text and rng.random() < 0.1:
            line, text = f"k{letter} := {text}; {line}", f"k{letter}"
        line = line.replace(f"${letter}", text)
    for name, relation in (("p", "p > 0"), ("c", "c >= 0")):
        if re.search(rf"\b{name}\b", line) and rng.random() < 0.8:
            line = f"{relation}; {line}"
    return line


def with_template_as_step(rng, line, section):
    """The conclusion of another template of the section becomes a step, mostly with its hypotheses."""
    given, steps, shown = split(line)
    other = rng.choice([template for place, template in TEMPLATES if place == section])
    other_given, other_steps, other_shown = split(other)
    kept = [part for part in other_given if ":=" in part or rng.random() < 0.8]
    return join([*kept, *given], [*other_steps, *other_shown, *steps], shown)


def with_nearby_step(rng, line):
    """A conclusion or hypothesis is also a step. Then one of the step and the conclusions is changed a little."""
    given, steps, shown = split(line)
    step = rng.choice([*shown, *shown, *(part for part in given if ":" not in part)])
    if rng.random() < 0.5:
        return join(given, [*steps, changed(rng, step)], shown)
    return join(given, [*steps, step], [changed(rng, part) for part in shown])


def changed(rng, text):
    """The text with one constant, sign, index or name changed."""
    options = []
    for old, new in (change.split(":") for change in CHANGES.split("; ")):
        places = list(re.finditer(rf"(?<![\w.]){old}(?![\w.])" if old.isalnum() else rf"(?<!\|){re.escape(old)}", text))
        options += [text[: place.start()] + new + text[place.end() :] for place in rng.sample(places, bool(places))]
    return rng.choice(options or [text])


def near_miss(rng, line):
    """The line with a hypothesis or property dropped, or with one small change."""
    given, steps, shown = split(line)
    droppable = [part for part in given if ":=" not in part]
    if droppable and rng.random() < 0.3:
        given.remove(rng.choice(droppable))
        return join(given, steps, shown)
    return changed(rng, line)
