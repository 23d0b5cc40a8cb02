"""Run some of the claims, which is quicker than running all."""

from dataclasses import replace

from derive.claims.claim import assess
from derive.claims.statements import SECTIONS

CLAIMS = [claim for claims in SECTIONS.values() for claim in claims]


def claim(text):
    (found,) = [claim for claim in CLAIMS if text == claim.source or text in claim.statement]
    return found


def run(text, study):
    return assess(claim(text), "", study)


def on_the_data(study):
    """The part of each claim that depends on the user's data, by source and statement."""
    chosen = (claim.correction or claim for claim in CLAIMS if not claim.soil_only)
    return {
        f"{claim.source} {claim.statement}": assess(
            replace(claim, proof=None, example=None, on=lambda study, on=claim.on: _own(on, study)), "", study
        )
        for claim in chosen
        if claim.cases
    }


def _own(on, study):
    return [data for data in on(study) if data in (study, study.excerpt)]


def failures(results):
    return {name: result.evidence for name, result in results.items() if result.status == "failed"}
