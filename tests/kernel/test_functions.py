"""The exact tests of properties agree with the definitions, tried on a grid."""

import random
from itertools import pairwise, product

import pytest
from flint import arb, fmpq

from verify.language.errors import Rejected
from verify.models.exact import Affine, Profile, Separable, greatest_variance, is_mean
from verify.models.reals import Undefined
from verify.theories import PROPERTIES
from verify.theories.declarations import Limit

GRID = [fmpq(-1000), *(fmpq(i, 2) for i in range(-40, 41)), fmpq(1000)]
CONSTANTS = [fmpq(i, 4) for i in (-8, -2, 0, 1, 2, 4, 6, 8, 12)]
LAW = fmpq(1, 4), fmpq(3, 4)


def exact(*values):
    return tuple(map(fmpq, values))


def profile(knots=(), curvatures=(0,), slope=0):
    return Profile(exact(*knots), exact(*curvatures), fmpq(slope))


def separable(*axes, height=0):
    identity = tuple(exact(*(int(i == j) for j in range(len(axes)))) for i in range(len(axes)))
    return Separable(axes, identity, fmpq(height))


def random_profile(seed):
    rng = random.Random(seed)
    knots = sorted(rng.sample(range(-2, 3), rng.randrange(4)))
    return profile(knots, rng.choices([-1, 0, 0, 1, 2], k=len(knots) + 1), rng.randint(-2, 2))


PROFILES = [random_profile(seed) for seed in range(80)] + [profile([1], [2, 1], -1)]
TURN = (fmpq(3, 5), fmpq(4, 5)), (fmpq(-4, 5), fmpq(3, 5))


def test_a_profile_has_its_slope_and_curvatures():
    for p in PROFILES[:30]:
        assert (p.value(fmpq(0)), p.derivative(fmpq(0))) == (0, p.slope)
        for x, y in pairwise(GRID[33:50]):
            assert p.derivative(y) - p.derivative(x) == p.curvatures[sum(k <= x for k in p.knots)] * (y - x)
            assert p.value(y) - p.value(x) == (p.derivative(x) + p.derivative(y)) / 2 * (y - x)


def test_a_profile_at_a_ball_holds_its_values():
    for p, middle in product(PROFILES[:40], range(-4, 5)):
        for x in (fmpq(2 * middle - 1, 2), fmpq(2 * middle + 1, 2)):
            assert arb(p.derivative(arb(middle, 0.5))).contains(arb(p.derivative(x)))
            assert arb(p.value(arb(middle, 0.5))).contains(arb(p.value(x)))


def test_the_infimum_and_the_pl_inequality_are_those_on_the_grid():
    for p in PROFILES:
        values, slopes = list(map(p.value, GRID)), list(map(p.derivative, GRID))
        least = min(values[1:-1])
        assert p.infimum == (least if least == min(values) else None), p
        for mu in CONSTANTS[2:]:
            holds = least == min(values) and all(
                g * g >= 2 * mu * (y - least) for g, y in zip(slopes, values, strict=True)
            )
            assert has(separable(p, profile()), "pl", mu, False) == holds, (p, mu)


@pytest.mark.parametrize(
    ("what", "as_map", "holds"),
    [
        ("smooth", False, lambda g, rise, c: abs(rise) <= c),
        ("lipschitz", True, lambda g, rise, c: abs(rise) <= c),
        ("lipschitz", False, lambda g, rise, c: abs(g) <= c),
        ("strongly_convex", False, lambda g, rise, c: rise >= c),
        ("strongly_monotone", True, lambda g, rise, c: rise >= c),
        ("cocoercive", True, lambda g, rise, c: rise >= max(0, c * rise * rise)),
    ],
)
def test_a_property_is_that_on_the_grid(what, as_map, holds):
    for p in PROFILES:
        pairs = [(p.derivative(x), p.derivative(x + 1) - p.derivative(x)) for x in exact(-99, *range(-3, 3), 99)]
        for c in CONSTANTS:
            assert has(separable(p), what, c, as_map) == all(holds(*pair, c) for pair in pairs), (p, c)


def test_every_axis_counts():
    tilted = separable(profile(slope=3), profile(slope=4))
    assert [has(tilted, "lipschitz", fmpq(c), False) for c in (4, 5)] == [False, True]
    bent = separable(profile(), profile(curvatures=[-1]))
    assert not any(has(bent, what, fmpq(0), False) for what in ("smooth", "convex", "lipschitz", "pl"))
    assert not has(bent, "lipschitz", fmpq(9), False)
    assert not separable(profile()).is_within(Limit.SPREAD, fmpq(0))
    with pytest.raises(Undefined):
        bent.infimum()


def test_a_function_is_turned_and_lifted():
    f = Separable((profile(curvatures=[2], slope=2), profile(curvatures=[1])), TURN, fmpq(7))
    assert (f.value(exact(5, 0)), f.gradient(exact(5, 0)), f.infimum()) == (30, exact(8, 4), 6)


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (separable(profile([1], [0, 4], 4), height=4), True),
        (separable(profile([1], [0, 4], 4), height=5), False),
        (separable(profile([1], [0, 4], 4), height=3), False),
        (separable(profile([1], [0, 4], 3), height=4), False),
        (separable(profile([1], [0, 4], 5), height=4), False),
        (separable(profile([1], [0, 5], 4), height=4), False),
        (separable(profile([0, 1], [1, 0, 4], 4), height=4), False),
        (separable(profile([-9, 1], [1, 0, 4], 4), height=4), False),
        (separable(profile([1, 9], [0, 4, 5], 4), height=4), False),
        (Separable((profile([1], [0, 4], 4),), (exact(-1),), fmpq(4)), False),
    ],
)
def test_a_mean_is_the_mean_everywhere(first, expected):
    assert is_mean(separable(profile([1], [0, 1], 1), height=1), [first, separable(profile())], LAW) == expected


def test_a_mean_has_the_knots_and_rotation_of_its_samples():
    flat, mirrored = separable(profile()), Separable((profile(),), (exact(-1),), fmpq(0))
    assert not is_mean(separable(profile([9], [0, 1])), [flat, flat], LAW)
    assert not is_mean(mirrored, [flat, flat], LAW)


def test_the_variance_is_greatest_at_a_knot_and_adds_over_axes():
    samples = [separable(profile([0, 2, 4], [0, c, -c, 0], 1), profile(slope=c)) for c in (3, -1)]
    assert greatest_variance(separable(profile(slope=1), profile()), samples, LAW) == 12 + 3


@pytest.mark.parametrize("curvatures", [(3, 0, 0), (0, 0, -3)])
def test_a_variance_that_grows_is_rejected(curvatures):
    samples = [separable(profile([0, 1], curvatures)), separable(profile())]
    with pytest.raises(Rejected):
        greatest_variance(separable(profile()), samples, LAW)


SPIRAL = Affine((exact(3, 4), exact(-4, 3)), exact(1, 2))


@pytest.mark.parametrize(
    ("what", "best", "past"),
    [
        ("lipschitz", 5, fmpq(499, 100)),
        ("lipschitz", 5, -5),
        ("strongly_monotone", 3, fmpq(301, 100)),
        ("cocoercive", fmpq(3, 25), fmpq(1, 8)),
    ],
)
def test_an_affine_map_has_its_best_constant_and_no_better(what, best, past):
    assert has(SPIRAL, what, fmpq(best), True)
    assert not has(SPIRAL, what, fmpq(past), True)


def test_an_affine_map_is_tested_in_every_direction():
    assert SPIRAL.gradient(exact(1, 2)) == exact(12, 4)
    assert not has(Affine((exact(1, 3), exact(0, 1)), exact(0, 0)), "monotone", fmpq(0), True)
    assert not SPIRAL.is_within(Limit.SLOPE, fmpq(9))
    assert not has(Affine((exact(fmpq(-1, 9)),), exact(0)), "monotone", fmpq(0), True)
    assert not has(Affine((exact(0),), exact(0)), "lipschitz", fmpq(-1, 2), True)
    with pytest.raises(Rejected):
        has(SPIRAL, "lipschitz", arb(5, 1), True)


def has(f, what, argument, as_map):
    """By the model of a declared property."""
    (limit,) = PROPERTIES["maps" if as_map else "functions"][what].model
    return f.is_within(limit, argument)
