import pytest

from numeric.downdate import Fit, stages


@pytest.fixture(params=["as for small work", "as for large work"])
def either_route(request, monkeypatch):
    """Small work skips the early stages' verdicts; run each test with them too."""
    if request.param == "as for large work":
        monkeypatch.setattr(stages, "SMALL_WORK", 0)


@pytest.fixture
def refits(monkeypatch):
    """The subsets that get a fit of their own."""
    seen, without = [], Fit.without
    monkeypatch.setattr(Fit, "without", lambda fit, rows, rtol: seen.append(rows) or without(fit, rows, rtol))
    return seen
