import numpy as np
import pytest
from matplotlib.figure import Figure

from numeric.plots.spectral import plot_contour, plot_convergence, plot_filters

A = [[2, 1], [1, 2]]


@pytest.fixture
def ax():
    return Figure().subplots()


def test_contour_shows_the_nodes_and_splits_the_spectrum(ax):
    _, points, inside, outside = plot_contour(A, 1.5, k=6, centre=3, ax=ax).lines
    z = points.get_xdata() + 1j * points.get_ydata()
    assert ((z - 3) / 1.5) ** 6 == pytest.approx([-1] * 6)
    assert (*inside.get_xdata(), *outside.get_xdata()) == pytest.approx((3, 1))


def test_filters_are_the_rational_functions(ax):
    for k, line in zip((3, 20), plot_filters(2, (3, 20), ax=ax).lines[:-1], strict=True):
        assert line.get_ydata() == pytest.approx(2**k / (line.get_xdata() ** k + 2**k), abs=1e-14)


@pytest.mark.parametrize(("radius", "rate"), [(2, 2 / 3), (1.0001, 1 / 1.0001)])
def test_measured_error_follows_the_predicted_rate(ax, radius, rate):
    for line in plot_convergence(A, radius, ax=ax).lines:
        power = rate ** np.array(line.get_xdata())
        assert line.get_ydata() == pytest.approx(power / (1 + power), abs=1e-10)
        assert power[-1] < 1e-15
