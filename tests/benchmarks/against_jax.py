"""Simulation beside JAX with Optax, on one core and in float64. Both give the mean of norm(grad F)^2 along a run."""

from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter

import jax
import jax.numpy as jnp
import numpy as np
import optax

import verify
from lemmas.adam import setting as adam
from lemmas.storm import setting as storm
from verify import toys

jax.config.update("jax_enable_x64", True)

SHAPES = [(20_000, 10, 100), (256, 10, 8000), (16, 2, 100_000), (64, 1000, 500)]
SIGMA, ETA, BETA, BETA2, G0 = 0.5, 0.01, 0.1, 0.01, 1.0
K, C, W = 0.1, 10.0, 8.0
GRADIENTS = {
    "quadratic": lambda x: x * jnp.asarray(np.geomspace(1, 0.1, x.shape[1])),
    "ratio": lambda x: 2 * x / (1 + x * x) ** 2,
}


def ours(method, problem, noise, shape, sigma):
    """A function that runs the experiment."""
    trials, d, T = shape
    F = toys.ratio(d) if problem == "ratio" else toys.quadratic(d, 10)
    law = toys.signs if noise == "sign" else toys.gaussian
    bind = {"F": F, "f[t]": toys.additive(F, law, sigma), "T": T}
    fields = {"integers": ["T"], "functions": {"F": []}, "samples": {"f[t]": ["mean(F)"]}}
    mean = "Sum(E(norm(g[t])^2), {})/T <= 1000".format("(t, 1, T)" if method == "STORM" else "(t, 0, T - 1)")
    if method == "own":
        (claim,) = verify.load(Path(__file__).with_name("heavy-ball.toml"))
        bind = {
            "F": F,
            "xi[t]": law(d, sigma),
            "T": T,
            "L": 2,
            "sigma": sigma,
            "eta": ETA,
            "beta": 0.9,
            "x0": np.ones(d),
        }
    elif method == "STORM":
        let = storm.ALGORITHM_1
        claim = verify.Claim(**fields, scalars=["k", "c", "w"], vectors=["x1"], let=let, show=mean)
        bind |= {"k": K, "c": C, "w": W, "x1": np.ones(d)}
    else:
        fields |= {"scalings": {"s[t]": [f"between(0, 1/{G0})"]}, "let": adam.algorithm("beta", "eta")}
        claim = verify.Claim(**fields, scalars=["beta", "eta"], vectors=["x0"], show=mean)
        bind |= {"beta": BETA, "eta": ETA, "beta2": BETA2, "G0": G0, "x0": np.ones(d), **adam.TABLE_2[method]}
    experiment = verify.Experiment("benchmark", bind, trials)
    return partial(experiment.run, claim)


def optimiser(method, gradient, x, first):
    """The first state, and a step. A large count turns off Optax's bias correction, which the paper does not have."""
    if method == "STORM":

        def step(state, noise):
            x, d, g, total = state
            eta = K / (W + total) ** (1 / 3)
            moved = x - eta * d
            h = gradient(moved)
            d = h + noise + (1 - C * eta**2) * (d - g - noise)
            return (moved, d, h, total + ((h + noise) ** 2).sum(1, keepdims=True)), g

        return (x, first, gradient(x), (first**2).sum(1, keepdims=True)), step
    if method == "own":
        rule = optax.sgd(ETA, momentum=0.9)
        memory = rule.init(x)
    else:
        rule = (optax.adam if method == "Adam" else optax.amsgrad)(ETA, 1 - BETA, 1 - BETA2, eps=G0)
        moments, *rest = rule.init(x)
        memory = (moments._replace(count=jnp.int32(10**9), mu=first), *rest)

    def step(state, noise):
        x, memory = state
        g = gradient(x)
        change, memory = rule.update(g + noise, memory)
        return (optax.apply_updates(x, change), memory), g

    return (x, memory), step


@partial(jax.jit, static_argnums=range(5))
def theirs(method, problem, noise, shape, chunk, key, sigma):
    trials, d, T = shape

    def draw(key, steps):
        size = (steps, trials, d)
        if noise == "gaussian":
            return jax.random.normal(key, size) * (sigma / d**0.5)
        bits = jnp.unpackbits(jax.random.bits(key, (steps * trials * d // 8 + 1,), jnp.uint8))
        return (2.0 * bits[: steps * trials * d].reshape(size) - 1) * (sigma / d**0.5)

    x, keys = jnp.ones((trials, d)), jax.random.split(key, T // chunk + 1)
    state, step = optimiser(method, GRADIENTS[problem], x, GRADIENTS[problem](x) + draw(keys[0], 1)[0])

    def inner(carry, noise):
        state, g = step(carry[0], noise)
        return (state, carry[1] + (g * g).sum(1)), None

    def outer(carry, key):
        return jax.lax.scan(inner, carry, draw(key, chunk))

    return jax.lax.scan(outer, (state, jnp.zeros(trials)), keys[1:])[0][1].mean() / T


def timed(job, repeats=2):
    """The time of the first call beyond a warm one, the best warm time, and the value."""
    times = []
    while len(times) <= repeats or sum(times[1:]) < 0.3 * repeats:
        start, value = perf_counter(), jax.block_until_ready(job())
        times.append(perf_counter() - start)
    return max(0, times[0] - min(times[1:])), min(times[1:]), value


def fastest_form(noise, shape):
    """The generator, and the number of steps drawn at once, that suit JAX best on a shorter run."""
    trials, d, T = shape
    chunks = {1, max(n for n in (1, 10, 25, 500) if n == 1 or n * trials * d <= 2**17)}
    forms = list(product(chunks, (jax.random.key(0, impl=name) for name in ("threefry2x32", "rbg", "unsafe_rbg"))))
    run = partial(theirs, "Adam", "ratio", noise, (trials, d, T // 5))
    return min(forms, key=lambda form: timed(partial(run, *form, SIGMA), 1)[1])


def targets(shapes=SHAPES):
    for shape, noise in product(shapes, ("gaussian", "sign")):
        form = fastest_form(noise, shape)
        for row in product(("Adam", "AMSGrad", "STORM", "own"), GRADIENTS, [noise], [shape]):
            our_start, our_time, our_value = timed(ours(*row, SIGMA))
            their_start, their_time, their_value = timed(partial(theirs, *row, *form, SIGMA))
            assert abs(our_value.left - their_value) <= np.ptp(our_value.interval)
            if noise == "sign":
                np.testing.assert_allclose(ours(*row, 1e-100)().left, theirs(*row, *form, 1e-100), rtol=1e-6)
            each = 1e9 / np.prod(shape)
            yield {
                "name": "simulation against JAX: {}, {}, {} noise, {}".format(*row),
                "value": their_time / our_time,
                **({"at_least": 3} if noise == "gaussian" else {}),
                "detail": f"{our_time * each:.1f} against {their_time * each:.1f} ns a coordinate;"
                f" compiling {our_start:.1f} against {their_start:.1f} s",
            }
