"""A claim as one line, `given |- show` or `given |- steps |- show`, and its keys in a claim file.

Parts stand between semicolons. A given part is a property `F: convex`, a definition `k := a`, or a hypothesis.
"""

import re

NAMES = {
    "scalars": "a b c p L mu u[t]",
    "integers": "n T",
    "vectors": "x y z v[t]",
    "functions": "F G H[t]",
    "maps": "h g[t]",
    "noise": "xi@ zeta@",
    "samples": "f@",
    "scalings": "s@",
}
WITH_PROPERTIES = ("functions", "maps", "samples", "scalings")
DECLARES_T = "t: integer"  # a part that declares t, which each binder and each declaration of a sequence hides


def split(line):
    """The given parts, the steps and the conclusions."""
    sections = [[part.strip() for part in text.split(";") if part.strip()] for text in line.split("|-")]
    given, *middle, shown = sections
    return given, middle[0] if middle else [], shown


def join(given, steps, shown):
    """The reverse of `split`."""
    sections = [given, steps, shown] if steps else [given, shown]
    return " |- ".join("; ".join(parts) for parts in sections).strip()


def owner(part):
    """The name of which a given part is a property, or "" if it is no property."""
    return part.partition(": ")[0] if ": " in part else ""


def replace_word(text, word, replacement):
    """The text with a name replaced wherever it stands alone."""
    return re.sub(rf"(?<![\w$]){re.escape(word)}\b", replacement, text)


def fields(line, mentioned=""):
    """The keys of a claim file. Each name of `NAMES` that is in the line, or is `mentioned`, is declared."""
    given, steps, shown = split(line)
    claim = {
        "let": dict(part.split(" := ") for part in given if " := " in part),
        "assume": [part for part in given if ":" not in part],
        "steps": steps,
        "show": shown,
    }
    text = f"{line} {mentioned}"
    words = re.findall(r"\w+", text)
    index = "[t]" if re.search(r"\b(xi|zeta|f|s)\[|f: iid", text) else ""
    for kind, keys in NAMES.items():
        properties = {}
        for key in keys.replace("@", index).split():
            name = key.partition("[")[0]
            if name in words:
                properties[key] = list(dict.fromkeys(part.partition(": ")[2] for part in given if owner(part) == name))
        claim[kind] = properties if kind in WITH_PROPERTIES else list(properties)
    if DECLARES_T in given:
        claim["integers"].append("t")
    return {key: value for key, value in claim.items() if value}
