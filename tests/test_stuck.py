"""What is said of a claim that stays unknown."""

from verify import Claim, check

# True, since such a function is a multiple of the squared distance to a convex set, but beyond the search.
SETTING = {"scalars": "a", "vectors": ["x", "y"], "functions": {"F": ["smooth(1)", "pl(1)"]}}
HARD = "F(y) >= F(x) + dot(grad(F, x), y - x)"


def test_the_closest_facts_and_the_rest_are_shown():
    reason = check(Claim(**SETTING, show=HARD)).reason
    assert "It looks true" in reason and "curvature: " in reason and "which leaves to show that" in reason


def test_a_step_is_blamed_only_if_it_settles_the_claim():
    weaker = "F(y) + 1 >= F(x) + dot(grad(F, x), y - x)"
    blamed, apart = (check(Claim(**SETTING, steps=step, show=weaker)) for step in (HARD, "a >= 1"))
    assert "It follows from step 1, which is not proved" in blamed.reason
    assert apart.verdict == "unknown" and "step 1" not in apart.reason
