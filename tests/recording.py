"""Which strategies lead to a claim's proof."""

from dataclasses import replace
from unittest.mock import patch

from verify.kernel.verdicts import judge
from verify.search import certify
from verify.search.budget import Budget
from verify.search.strategies import strategies


def successful_strategies(claim, first):
    """The verdict, and the name of each strategy that proved some goal on the way. One is tried `first`."""
    names = set()

    def noting(name, attempt):
        proof = attempt()
        names.update([name] if proof else [])
        return proof

    def watched(strategy):
        def attempts(prover, goal):
            return (lambda a=attempt: noting(strategy.name, a) for attempt in strategy.attempts(prover, goal))

        return replace(strategy, attempts=attempts)

    def in_order(goal):
        return sorted(map(watched, strategies(goal)), key=lambda strategy: strategy.name != first)

    with patch.object(certify, "strategies", in_order):
        certificate = certify.searched(claim.statement, Budget(120)).certificate
    return judge(claim.statement, certificate).verdict, names
