"""The generated change of a subspace, against the contour integral at 50 digits."""

import mpmath
import numpy as np
import pytest

import numeric
from numeric import precise
from numeric.generated import subspace as generated
from numeric.subspace import subspace_change

TURN = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]])
# Its eigenvalues are 9, 9, 1, 1 times a constant, and every row has a score on every component.
TIED = np.vstack([TURN, -TURN]) * [3, 3, 1, 1] @ TURN
SOIL = np.asarray(numeric.soil(), float)


def contour_block(matrix, cut, inside, outside):
    projector = np.array(numeric.projector(matrix, above=cut, digits=50).matrix.tolist())
    return outside.T @ projector @ inside


def error_order(function, eigenvalues, rows, leading):
    """How fast the error falls with ε, for the perturbation that these scores define."""
    with mpmath.workdps(50):
        eigenvalues, rows = (
            np.frompyfunc(mpmath.mpf, 1, 1)(np.array(x, object)) for x in (eigenvalues, rows)
        )
        S, mean, basis = np.diag(eigenvalues), rows.mean(axis=0), np.eye(len(eigenvalues), dtype=int)
        cut, errors = eigenvalues[leading - 1 : leading + 1].mean(), []
        for eps in mpmath.ldexp(1, -30), mpmath.ldexp(1, -31):
            matrix = S + eps * (S - rows.T @ rows / len(rows)) - eps**2 * np.outer(mean, mean)
            exact = contour_block(matrix, cut, basis[:, :leading], basis[:, leading:])
            found = function(eigenvalues, rows if len(rows) == 1 else rows[None], eps, leading)
            errors.append(abs(found[0] - exact).max())
        return mpmath.log(errors[0] / errors[1], 2)


ROWS = [[3, -1, 2, 1, -2], [1, 4, -3, 2, 1], [-2, 1, 1, 5, 3]]


@pytest.mark.parametrize("eigenvalues", [[9, 7, 4, 2, 1], [9, 9, 9, 2, 2]], ids=["simple", "tied"])
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(("name", "size"), [("single", 1), ("subsets", 3)])
def test_error_falls_with_the_next_power(name, size, order, eigenvalues):
    function = getattr(generated, f"{name}_{order}")
    assert error_order(function, eigenvalues, ROWS[:size], 3) == pytest.approx(order + 1, abs=1e-3)


def test_a_wrong_second_order_term_is_noticed():
    def wrong(*arguments):
        return 2 * generated.single_1(*arguments) - generated.single_2(*arguments)

    assert error_order(wrong, [9, 9, 9, 2, 2], ROWS[:1], 3) == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize("data", [SOIL, TIED], ids=["soil", "tied"])
@pytest.mark.parametrize("order", [1, 2])
def test_real_deletions_converge_as_the_data_is_repeated(data, order):
    subsets, errors = [[1], [0, 2, 5], [3]], []
    for copies in 100, 200:
        X = np.tile(data, (copies, 1))
        change, exact = subspace_change(X, 2, subsets, order, digits=50), precise.ExactData(X)
        cut = np.linalg.eigvalsh(np.cov(X.T))[1:3].mean()
        with mpmath.workdps(50):
            blocks = [
                contour_block(exact.covariance(rows), cut, change.inside, change.outside) for rows in subsets
            ]
            errors.append(abs(change.block - blocks).max(axis=(1, 2)))
    assert np.log2((errors[0] / errors[1]).astype(float)) == pytest.approx([order + 1] * 3, abs=0.05)


def in_data_coordinates(change):
    return (change.outside @ change.block @ change.inside.T).astype(float)


@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
@pytest.mark.parametrize("data", [SOIL, TIED, TIED[:3]], ids=["soil", "tied", "wide"])
def test_float64_agrees_with_high_precision(data, scale):
    leading = 1 if len(data) == 3 else 2
    expected = in_data_coordinates(subspace_change(data, leading, digits=30))
    found = in_data_coordinates(subspace_change(data * scale, leading))
    assert found.shape == (len(data), 4, 4)
    assert abs(found - expected).max() < 1e-11 * abs(expected).max()


@pytest.mark.parametrize("digits", [None, 30])
@pytest.mark.parametrize(("data", "leading"), [(TIED, 1), (TIED, 3), (TIED[:3], 3), (np.ones((4, 2)), 1)])
def test_a_tie_across_the_edge_is_refused(data, leading, digits):
    with pytest.raises(ValueError, match=f"components {leading - 1} and {leading} are tied"):
        subspace_change(data, leading, digits=digits)


def test_a_tie_that_rounding_hides_is_refused():
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    with pytest.raises(ValueError, match="tied"):
        subspace_change(TIED @ rotation, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SOIL, 4), "from 1 to 3"),
        ((SOIL[:, :1], 1), "one column"),
        ((SOIL, 1, [[20]]), "out of range"),
        ((SOIL, 1, None, 3), "from 1 to 2"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        subspace_change(*arguments)
