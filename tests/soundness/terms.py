"""Random terms of each sort, as text. The letters of the sorts are listed in templates.txt."""

import re

# For each sort, its leaves and its compound forms. Each # is a further term.
TERMS = {
    "A": (
        "a; b; c; p; a; b; 0; 1; 2; -1; 1/2; 0.1; #I",
        "#A + #A; #A - #A; #A*#A; #A*#A; #A/#P; #A/#A; -#A; #A^2; #A^3; #P; #N; #N^#K; #A^#K; sqrt(#A); log(#P); "
        "log(#A); min(#A, #A); max(#A, #A); dot(#U, #U); F(#U); G(#U); F(#U) - inf(F); u[#I]; Sum(#a, (t, #I, #I))",
    ),
    "N": ("a^2; abs(b); 0; 1; norm(x)^2; c", "#A^2; abs(#A); norm(#U); norm(#U)^2; max(#A, 0); sqrt(#N); norm(#D); #P"),
    "P": ("1; 2; 1/3; 1 + a^2; exp(b); p; p", "1 + #N; exp(#A); #P + #N; #P*#P; 1/#P; sqrt(#P); max(#A, 1); #P^#K"),
    "U": (
        "x; y; z; x; y; x - y; 0*x",
        "#U + #U; #U - #U; #A*#U; #U/#P; -#U; #D*#U; grad(F, #U); grad(G, #U); h(#U); v[#I]; Sum(#u, (t, #I, #I))",
    ),
    "D": ("diag(x); diag(y)", "diag(#U); #D^2; abs(#D); #D + #A; #D*#D; min(#D, #A); exp(#D); 1/(1 + #D^2); sqrt(#D)"),
    "I": ("0; 1; 1; 2; n; T; T; T + 1; n - 1; -1", "#I + 1; #I - #I; 2*#I; #I*#I"),
    "K": ("2; 3; 1/2; 1/3; 2/3; 3/2; -1; -1/2; -2; 0; n; a", "#K"),
    "E": ("L; mu; 1; 2; 0; -1; L + 1; 1/L; a*b; sqrt(L)", "#E"),
    "R": ("dot(xi@, x); norm(xi@)^2; f@(x); dot(xi@, zeta@); norm(s@)", "dot(#X, #U); #R*#A; #R + #A; F(#X); E(#R)"),
    "X": ("xi@; zeta@; s@*x; grad(f@, x); x + xi@", "#X + #U; #R*#U; #D*#X; grad(F, #X); grad(f@, #X); E(#X)"),
}
SORTS = dict(zip("BCQVWJ", "AAPUUI", strict=True))
INDEXED = {"A": ["u[t]", "u[t+1]", "t"], "N": ["u[t]^2"], "P": ["1 + u[t]^2"], "U": ["v[t]", "v[t-1]"], "I": ["t"]}
RANDOM = {"A": ["#R"], "U": ["#X"], "D": ["s@", "s@", "E(s@)"]}


def term(rng, letter, depth, draws="", times=()):
    """A term of one sort. With a small letter it may use the index t.

    `draws` is "" for no random names, "once" for names without a time, and "timed" for names at the `times`.
    """
    sort = SORTS.get(letter.upper(), letter.upper())
    leaves, forms = (text.split("; ") for text in TERMS[sort])
    options = forms if depth > 0 else leaves
    if letter.islower() and sort in INDEXED and rng.random() < (0.3 if depth > 0 else 0.7):
        options = INDEXED[sort]
    if draws and sort in RANDOM and rng.random() < 0.2:
        options = RANDOM[sort]

    def inner(match):
        inner_letter = match[1].lower() if letter.islower() else match[1]
        return term(rng, inner_letter, depth - rng.choice([1, 1, 2]), draws, times)

    text = re.sub(r"#(\w)", inner, rng.choice(options))
    if draws == "timed":
        choices = times or (["t", "t-1", "t-1", "t+1"] if letter.islower() else ["0", "1", "n", "n-1", "T"])
        text = re.sub("@", lambda _: f"[{rng.choice(choices)}]", text)
        if text.startswith("E(") and rng.random() < 0.6:
            text = f"{text[:-1]}, {rng.choice(choices)})"
    text = text.replace("@", "")
    return text if text.isalnum() else f"({text})"
