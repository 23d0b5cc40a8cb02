import cmath
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from numeric.spectral import closed_form, contour_integral, nodes, resolvent_sum
from tests.spectral.matrices import error, with_spectrum

FORMS = pytest.mark.parametrize("form", [closed_form, resolvent_sum])
PRECISIONS = pytest.mark.parametrize(("digits", "tolerance"), [(None, 1e-12), (30, 1e-30)])
SPECTRUM = [82, 7, "1/4", "1/4", -3]


def test_nodes_are_roots_where_a_root_finder_fails():
    assert np.abs((nodes(82, 64) / 82) ** 64 + 1).max() < 1e-13
    assert len(set(nodes(82, 64))) == 64
    exact = nodes("0.1", 7, digits=40)
    with mpmath.workdps(60):
        assert max(abs((10 * z) ** 7 + 1) for z in exact) < 1e-40


@FORMS
@PRECISIONS
@pytest.mark.parametrize("k", [1, 2, 3, 10, 33])
def test_filter_is_the_rational_function(form, k, digits, tolerance):
    A, expected = with_spectrum(SPECTRUM, lambda value: 2**k / (value**k + 2**k))
    assert error(form(A, 2, k, digits), expected) < tolerance
    assert mpmath.mp.prec == 53


@FORMS
@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_filter_at_any_scale(form, scale):
    A, expected = with_spectrum(SPECTRUM, lambda value: 1 / (value**64 + 1))
    assert error(form(A.astype(float) * scale, scale, 64), expected) < 1e-12


def test_conjugate_nodes_share_a_solve(monkeypatch):
    solves, inverse = [], np.linalg.inv
    monkeypatch.setattr(np.linalg, "inv", lambda matrix: solves.append(1) or inverse(matrix))
    resolvent_sum(np.eye(2), 2, 10)
    assert len(solves) == 5


@FORMS
@pytest.mark.parametrize("digits", [None, 20])
def test_odd_k_has_a_pole(form, digits):
    for A in (np.diag([-3, 1]), with_spectrum(SPECTRUM, abs)[0]):
        with pytest.raises(ValueError, match="even k"):
            form(A, 3, 5, digits)


@FORMS
@pytest.mark.parametrize(
    ("A", "radius", "k", "cause"),
    [
        ([[1, 2], [0, 1]], 1, 2, "not symmetric"),
        ([[1]], 0, 2, "positive"),
        ([[1]], np.inf, 2, "finite"),
        ([[1]], 1, 0, "k must"),
        ([[1, 1], [1, 1]], 1e-20, 2, "more digits"),
        ([[1e300]], 1e-300, 2, "more digits"),
        ([["1e400"]], "1e400", 2, "digits"),
    ],
)
def test_filter_refuses(form, A, radius, k, cause):
    with pytest.raises(ValueError, match=cause):
        form(A, radius, k)


def ellipse(centre, width, height, turns=1):
    return lambda t: centre + width * mpmath.cospi(2 * turns * t) + 1j * height * mpmath.sinpi(2 * turns * t)


@pytest.mark.parametrize(("digits", "tolerance"), [(None, 1e-12), (20, 1e-20)])
@pytest.mark.parametrize("curve", [ellipse(1, 2, 3), [-1 - 2j, 3 - 2j, 3 + 2j, -1 + 2j]])
def test_quadrature_converges_to_the_projector(curve, digits, tolerance):
    A, expected = with_spectrum([7, 1, 1], lambda value: value == 1)
    result = contour_integral(A, curve, digits=digits)
    assert result.rank == 2
    assert error(result.matrix, expected) < tolerance


@pytest.mark.parametrize("k", [25, 26])
def test_quadrature_on_the_circle_is_the_filter(k):
    A, expected = with_spectrum([3, 1], lambda value: 2**k / (value**k + 2**k))
    result = contour_integral(A, lambda t: 2 * cmath.exp(2j * cmath.pi * (t + 0.5 / k)), k)
    assert error(result.matrix, expected) < 1e-13
    assert result.error_estimate == pytest.approx(Fraction(2, 3) ** k, rel=0.01)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_quadrature_at_any_scale(scale):
    A, expected = with_spectrum([7, 1, 1], lambda value: value == 1)
    result = contour_integral(A.astype(float) * scale, ellipse(scale, scale, scale))
    assert error(result.matrix, expected) < 1e-12


def with_lobe(t):
    """A small circle whose narrow lobe, between two of 8 nodes, reaches round the eigenvalue 3."""
    return 2 + (0.1 + 1.5 * np.exp(-(((t - 1 / 16) * 60) ** 2))) * cmath.exp(2j * cmath.pi * (t - 1 / 16))


@pytest.mark.parametrize(
    ("curve", "k", "cause"),
    [
        (ellipse(0, 1, 1), None, "on the curve"),
        (ellipse(0, 1, 1), 64, "on the curve"),
        (ellipse(0, 1.001, 1), 64, "too few"),
        (ellipse(2, 5, 1e-9), 64, "too few"),
        (with_lobe, 8, "too few"),
        ([1 - 1j, 2, 1 + 1j], None, "on the curve"),
        (ellipse(1, 1, 1, turns=2), None, "winding number"),
        (ellipse(1, 1, 1, turns=-1), None, "anticlockwise"),
        ([1j, 2, -1j], None, "anticlockwise"),
        (ellipse(1, 1, 1, turns=0.5), None, "not closed"),
        (lambda t: 1 + 0.5 * cmath.exp(2j * cmath.pi * t) * (1 + t * (1 - t)), None, "smooth"),
        (lambda t: 5, None, "three different"),
        ([1, 1j, np.nan], None, "finite"),
        (7, None, "vertices"),
    ],
)
def test_quadrature_never_returns_half_a_projector(curve, k, cause):
    with pytest.raises(ValueError, match=cause):
        contour_integral([[2, 1], [1, 2]], curve, k)


def test_a_curve_in_floats_cannot_give_many_digits():
    with pytest.raises(ValueError, match="mpmath"):
        contour_integral([[2, 1], [1, 2]], lambda t: 1 + cmath.exp(2j * cmath.pi * t) / 2, digits=60)
