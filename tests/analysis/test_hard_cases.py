"""Small inputs that PCA software gets wrong, and what is known of the public tables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import numeric
from tests.analysis import oracle


def both_signs(*rows):
    return np.array([np.multiply(sign, row) for row in rows for sign in (1, -1)], dtype=float)


def rotation(p, seed=0):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(p, p)))[0]


def test_gross_outlier():
    result = numeric.influence([*both_signs((1, 0), (0, 2)), (1e9, 1e9)])
    assert_allclose(result.eigenvalues[4], [2, 0.5], rtol=1e-14)
    assert_allclose(result.vectors[4], [[0, 1], [1, 0]], atol=1e-15)
    assert_allclose(result.angles[4], np.pi / 4, rtol=1e-14)
    assert_allclose(result.share_change[4], [0.2, -0.2], rtol=1e-14)
    assert result.table(top=1)["deleted"] == ["5"]


@pytest.mark.parametrize(("offset", "dtype"), [(1e9, np.float64), (1e4, np.float32)])
def test_large_offset(offset, dtype):
    result = numeric.influence((np.repeat(np.eye(2), 10, axis=0) + offset).astype(dtype))
    assert_allclose(result.full, [0.5, 0], rtol=1e-14)
    assert_allclose(result.eigenvalues, np.tile([180 / 361, 0], (20, 1)), rtol=1e-14)
    assert_allclose(result.angles, 0, atol=1e-15)


def test_tiny_eigenvalue():
    X = both_signs((1 + 1e-9, 1 - 1e-9), (1 - 1e-9, 1 + 1e-9))
    result = numeric.influence(X)
    assert_allclose(result.full, [2, 2e-18], rtol=1e-6)
    expected = oracle.angles(oracle.overlaps(oracle.eigenpairs(X), oracle.eigenpairs(X, [0])))
    assert_allclose(result.angles[0], expected, rtol=1e-5)


@pytest.mark.parametrize("scale", [1e-12, 1e-100, 1e100, 1e152])
@pytest.mark.parametrize("standardize", [False, True])
def test_scale(scale, standardize):
    X, factor = numeric.soil().values, 1 if standardize else scale**2
    plain, scaled = (numeric.influence(data, standardize=standardize) for data in (X, X * scale))
    assert_allclose(scaled.eigenvalues / factor, plain.eigenvalues, rtol=1e-10)
    for name in "angles", "scores", "share_change", "vectors":
        assert_allclose(getattr(scaled, name), getattr(plain, name), rtol=1e-7)
    assert_allclose(scaled.jackknife().eigenvalue_se / factor, plain.jackknife().eigenvalue_se, rtol=1e-10)


def test_components_swap():
    result = numeric.influence([(4, 0), (-2, 0), (-2, 0), (0, 3), (0, -3)])
    assert_allclose([result.full, result.eigenvalues[0]], [[4.8, 3.6], [4.5, 1]])
    assert result.swapped.tolist() == [[True, True]] + [[False, False]] * 4
    assert_allclose(result.angles[0], np.pi / 2)
    assert_allclose(abs(result.vectors[0]), [[0, 1], [1, 0]], atol=1e-15)
    assert "PC1 PC2" in repr(result.table())


def test_tie_before():
    result = numeric.influence(both_signs((1, 0), (0, 1)), [[0]])
    assert_allclose([result.full, result.eigenvalues[0]], [[1 / 2, 1 / 2], [2 / 3, 2 / 9]])
    assert result.tied.all()
    assert not result.swapped.any()
    assert all(np.isnan(array).all() for array in (result.angles, result.vectors, result.full_vectors))
    assert "tied" in repr(result.table())


def test_hidden_tie():
    X = both_signs((3, 0, 0), (0, 1, 0), (0, 0, 1)) @ rotation(3)
    result = numeric.influence(X)
    assert result.tied.tolist() == [[False, True, True]] * 6
    assert_allclose(result.eigenvalues[:, 0], [1.44] * 2 + [3.6] * 4)
    assert_allclose([result.angles[:, 0], result.subspace_angles(1)], 0, atol=1e-14)
    assert np.isnan(result.subspace_angles(2)).all()


def test_identical_rows():
    result = numeric.influence([[0.1], [0.1], [0.1], [5]])
    assert result.eigenvalues[3, 0] == result.error_bound[3, 0] == result.angles[3, 0] == 0
    assert np.isnan(result.share_change[3, 0])


def test_data_without_variance():
    X = np.full((5, 3), 0.1)
    result = numeric.influence(X)
    assert not result.eigenvalues.any()
    assert not result.table()["influence"].any()
    assert not result.jackknife().eigenvalue_se.any()
    assert list(numeric.most_influential(X, 2, 2).subsets) == [(0, 1), (0, 2)]
    assert numeric.masking(X).rows.size == 0


def test_tie_after():
    result = numeric.influence([(1, 1, 0), (1, 0, 1), (0, 1, 1), (2, 0, 0)], [[3]])
    assert_allclose([result.full, result.eigenvalues[0]], [[3 / 4, 1 / 4, 0], [1 / 3, 1 / 3, 0]], atol=1e-15)
    assert result.tied.tolist() == [[True, True, False]]
    assert_allclose(result.vectors[0, 2], np.full(3, 3**-0.5))
    assert_allclose(result.subspace_angles(2), 0, atol=1e-15)


def test_more_columns_than_rows():
    result = numeric.influence(np.eye(5)[:3])
    assert_allclose([result.full, *result.eigenvalues], [[1 / 3, 1 / 3, 0, 0, 0]] + [[1 / 2, 0, 0, 0, 0]] * 3)
    assert result.vectors.shape == (3, 5, 5)
    assert result.tied.all()


def test_column_becomes_constant():
    X = [(1, 0), (2, 0), (3, 0), (4, 1)]
    assert_allclose(numeric.influence(X).eigenvalues[3], [2 / 3, 0])
    result = numeric.influence(X, standardize=True)
    for array in result.eigenvalues, result.angles, result.share_change:
        assert np.isnan(array).tolist() == [[False, False]] * 3 + [[True, True]]
    assert np.isinf(result.error_bound[3]).all()
    assert result.notes == ["Deleting row 4 leaves column V2 constant: no correlation is defined."]
    assert result.notes[0] in repr(result.table(top=1))
    with pytest.raises(ValueError, match="row 4 leaves column V2 constant"):
        result.jackknife()


def test_sign_flips():
    found = numeric.influence(both_signs((3, -2), (2, -3), (1, 1))).jackknife()
    assert_allclose(found.loading_se[0], 0.1289, atol=5e-5)


def test_missing_values():
    with pytest.raises(ValueError, match="row 0, column 2"):
        numeric.influence(both_signs((1, 1, np.nan), (np.nan, 1, 1), (1, np.nan, -1)))


def test_soil_figures_of_the_paper():
    result = numeric.influence(numeric.soil())
    assert_allclose(np.degrees(result.angles[3, 0]), 2.8511, atol=5e-5)
    assert_allclose(np.sin(result.angles[3, 1]), 0.0811403, atol=5e-8)
    assert sorted(np.argsort(result.eigenvalues[:, 0])[-7:] + 1) == [3, 5, 10, 12, 14, 16, 20]


def test_alaska(shared_data):
    result = numeric.influence(numeric.read(shared_data / "tables/USArrests.tab"), standardize=True)
    assert_allclose(result.full[0], 2.4802, atol=5e-5)
    assert_allclose(result.table().to_pandas().loc["Alaska", "eigenvalue_1"], 2.5364, atol=5e-5)


def test_oils_swaps(shared_data):
    swapped = numeric.influence(numeric.read(shared_data / "tables/oils.csv")).swapped
    assert (np.flatnonzero(swapped[:, 1:3].any(axis=1)) + 1).tolist() == [42, 57, 58, 59, 60, 91, 93]


def test_kasserine(shared_data):
    table = numeric.influence(numeric.read(shared_data / "tables/Temp_Tunisie.csv")).table(1, "degrees_1")
    assert table["deleted"] == ["Kasserine"]
    assert_allclose(table["degrees_1"], 46.3, atol=0.05)


def test_hbk_masking(shared_data):
    X = numeric.read(shared_data / "tables/hbk.csv").values[:, :3]
    found = numeric.masking(X)
    assert (sorted(found.rows), len(found.path)) == (list(range(14)), 18)
    assert_allclose(found.eigenvalues[[0, 1, 14]], [213.3, 195.5, 1.30], rtol=4e-3)


@pytest.mark.parametrize("standardize", [False, True])
def test_public_tables_against_refits(shared_data, standardize):
    for path in sorted((shared_data / "tables").iterdir()):
        X = numeric.read(path, drop_missing=True).values
        result = numeric.influence(X, components=2, standardize=standardize)
        for row in result.table(top=3).positions:
            rest = np.delete(X, row, axis=0)
            rest = (rest - rest.mean(axis=0)) / (rest.std(axis=0) if standardize else 1)
            _, singular, vectors = np.linalg.svd(rest, full_matrices=False)
            assert_allclose(result.eigenvalues[row], singular[:2] ** 2 / len(rest), rtol=1e-8)
            signs = np.sign(np.vecdot(vectors[:2], result.full_vectors))[:, None]
            assert_allclose(result.vectors[row], signs * vectors[:2], atol=1e-10, err_msg=path.name)
