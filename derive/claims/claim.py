"""What a claim is, and how its evidence becomes a status."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import mpmath

from derive.claims.report import FAILED, FALSE, HOLDS, NOT_APPLICABLE, PROVED, Result
from derive.claims.study import Study


class Trial(NamedTuple):
    """One case that meets the hypotheses. It passes if its margin is at least minus the allowance."""

    margin: Any
    where: str
    is_equality: bool = False


Outcomes = Iterable[Trial | str]
"""Text stands for a case that does not meet the hypotheses, and says why."""


@dataclass(frozen=True)
class Claim:
    """A statement and its evidence, all of which must stand."""

    source: str
    statement: str
    proof: Callable[[], str] | None = None
    """Establishes the whole statement in symbols, and says for what."""
    cases: Callable[[Study], Outcomes] | None = None
    example: Callable[[Study], str] | None = None
    """Evaluates one particular case, and says what came out."""
    correction: "Claim | None" = None
    """If there is one, the statement is false, and `example` is its counterexample."""
    on: Callable[[Study], Sequence[Study]] = lambda study: [study]
    """The data for `cases`."""
    soil_only: bool = False


class Disagreement(Exception):
    """The evidence is not what the claim needs."""


def require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise Disagreement(otherwise)


def agreement(difference: Any, where: str) -> Trial:
    """A case of an equality, from the relative difference of its sides: a number or an array."""
    return Trial(-mpmath.norm(list(getattr(difference, "flat", [difference]))), where, is_equality=True)


def short(number: Any, digits: int = 4) -> str:
    """
    >>> short(2.0), short(0.00175801), short(1 / 3, 2)
    ('2', '1.758e-3', '0.33')
    """
    return str(mpmath.nstr(mpmath.mpf(number), digits, min_fixed=-3)).replace(".0e", "e").removesuffix(".0")


def assess(claim: Claim, section: str, study: Study) -> Result:
    heading = section, claim.source, claim.statement
    if claim.soil_only and not study.is_soil:
        return Result(*heading, NOT_APPLICABLE, "only for the soil data")
    correction = assess(claim.correction, section, study) if claim.correction else None
    try:
        with study.precision():
            evidence = [claim.proof()] if claim.proof else []
            evidence += [claim.example(study)] if claim.example else []
        trials, set_apart = _run_cases(claim, study)
        require(evidence or trials or not study.is_soil, "no case applies, though some do on the soil data")
        require(not correction or correction.status != FAILED, "its correction failed")
    except Exception as error:  # Broken code is one of the things under test.
        kind = "" if isinstance(error, Disagreement) else f"{type(error).__name__}: "
        return Result(*heading, FAILED, " ".join(f"{kind}{error}".split()), correction=correction)

    status = FALSE if correction else PROVED if claim.proof else HOLDS
    if not evidence and not trials:
        status = NOT_APPLICABLE
    closest = min(trials, key=lambda trial: trial.margin, default=None)
    if closest:
        size = "error" if closest.is_equality else "margin"
        evidence.append(
            f"{len(trials):,} case{'s' * (len(trials) > 1)}, {size} {short(abs(closest.margin), 2)}"
        )
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in set_apart.items())
    if reasons:
        evidence.append(f"{'apart' if trials else 'no case applies'}: {reasons}")
    margin = closest and mpmath.mpf(closest.margin, prec=53)
    return Result(*heading, status, "; ".join(evidence), len(trials), set_apart, margin, correction)


def _run_cases(claim: Claim, study: Study) -> tuple[list[Trial], dict[str, int]]:
    """The trials, all passed, and the number of cases set apart for each reason."""
    trials: list[Trial] = []
    set_apart: Counter[str] = Counter()
    if claim.cases is None:
        return trials, {}
    for data in claim.on(study):
        with data.precision():
            for outcome in list(claim.cases(data)):
                if isinstance(outcome, str):
                    set_apart[outcome] += 1
                elif not outcome.margin >= -data.allowance:
                    raise Disagreement(f"off by {short(-outcome.margin, 2)} at {outcome.where}")
                elif outcome.is_equality or outcome.margin > data.allowance:
                    trials.append(outcome)
                else:
                    trials.append(outcome._replace(margin=mpmath.mpf(0)))
    return trials, dict(set_apart)
