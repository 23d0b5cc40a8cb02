"""The result of `influence`: divisors, groups, laziness, the table and the jackknife."""

import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numeric
from numeric import precise
from numeric.analysis import blocks
from tests.analysis import oracle

SOIL = numeric.soil().values


def random(n, p, seed=0):
    return np.random.default_rng(seed).normal(size=(n, p)) / np.arange(1, p + 1)


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
def test_the_promise_survives_the_other_divisor(scale):
    X, subsets = SOIL * scale, [[3], [0, 5], [8], list(range(18))]
    plain, result = numeric.influence(X, subsets), numeric.influence(X, subsets, ddof=1)
    assert_allclose(result.full, np.linalg.eigvalsh(np.cov(SOIL.T))[::-1] * scale**2)
    for i, rows in enumerate(subsets):
        exact = precise.deletion(X, rows, ddof=1).values
        assert oracle.within_bounds(result.eigenvalues[i], result.error_bound[i], exact)
        assert all(result.error_bound[i, k] <= 1e-8 * exact[k] + 1e-16 * sum(exact) for k in range(4))
        factor = Fraction(20 - len(rows), 19 - len(rows))
        for k in range(4):
            moved = abs(Fraction(result.eigenvalues[i, k]) - factor * Fraction(plain.eigenvalues[i, k]))
            assert result.error_bound[i, k] >= moved + factor * Fraction(plain.error_bound[i, k])
    assert_allclose(result.angles, plain.angles, rtol=1e-10)
    assert_allclose(result.share_change, plain.share_change, rtol=1e-10)
    assert "divisor n − 1" in repr(result.table())


def test_an_eigenvalue_that_the_divisor_overflows_is_refused():
    with pytest.raises(ValueError, match="normal range"):
        numeric.influence([[1.2e154], [-1.2e154], [0]], ddof=1)


def test_groups_are_their_subsets():
    result = numeric.influence(SOIL, groups=pd.Series(list("bacb" * 5)))
    subsets = [sorted([*range(0, 20, 4), *range(3, 20, 4)]), range(1, 20, 4), range(2, 20, 4)]
    assert result.labels == ["b", "a", "c"]
    assert_array_equal(result.eigenvalues, numeric.influence(SOIL, subsets).eigenvalues)
    assert list(result.table(top=2).to_pandas().index) == ["bac"[i] for i in np.argsort(-result.scores)[:2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "class"}, "one label for each of the 20 rows"),
        ({"groups": [1, 2]}, "one label for each"),
        ({"groups": np.ones((20, 2))}, "one label for each"),
        ({"groups": [1] * 20}, "fewer than two rows"),
        ({"groups": [1, 2] * 8 + [1, "", None, np.nan]}, "missing in 3 of 20 rows"),
        ({"groups": pd.array([1, 2] * 9 + [1, None], dtype="Int64")}, "missing in 1 of 20"),
        ({"groups": range(20), "subsets": [[0]]}, "not both"),
        ({"components": 5}, "from 1 to 4"),
        ({"ddof": 2}, "ddof"),
        ({"rtol": 0}, "rtol"),
        ({"standardize": "no"}, "True or False"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        numeric.influence(SOIL, **options)


def test_a_constant_column_cannot_be_standardised():
    with pytest.raises(ValueError, match="constant column depth"):
        numeric.influence(pd.DataFrame(SOIL).assign(depth=0.1), standardize=True)


@pytest.mark.parametrize("layout", [np.array, np.asfortranarray, lambda X: np.repeat(X, 2, axis=1)[:, ::2]])
@pytest.mark.parametrize("question", ["angles", "vectors", "share_change", "table", "jackknife"])
def test_changed_data_is_noticed(layout, question):
    X = layout(SOIL.copy())
    result = numeric.influence(X)
    X[[0, 1]] = X[[1, 0]]
    with pytest.raises(ValueError, match="data has changed"):
        getattr(result, question)()


def test_arrays_that_later_results_use_cannot_be_changed():
    result = numeric.influence(SOIL)
    for array in result.eigenvalues, result.full, result.scores, result.angles, result.share_change:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_mapped_data_and_pickles(tmp_path):
    np.save(tmp_path / "soil.npy", SOIL)
    result = pickle.loads(pickle.dumps(numeric.influence(np.load(tmp_path / "soil.npy", mmap_mode="r"))))
    assert_allclose(result.angles, numeric.influence(SOIL).angles)


@pytest.mark.parametrize(("n", "standardize"), [(3000, False), (800, True)])
def test_no_question_but_vectors_holds_them_all(n, standardize):
    X = random(n, 70)
    result = numeric.influence(X, standardize=standardize)
    tracemalloc.start()
    result.table(), result.jackknife()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes * 70 / 2


def test_the_table_is_ranked_and_labelled():
    frame = pd.DataFrame(SOIL, index=[f"<site {i}>" for i in range(20)])
    table, full = numeric.influence(frame).table(), np.linalg.eigvalsh(np.cov(SOIL.T, ddof=0))[::-1]
    found = table.to_pandas()
    for label, line in found.iterrows():
        deleted = np.linalg.eigvalsh(frame.drop(label).cov(ddof=0))[::-1]
        assert_allclose(line["influence"], abs(full - deleted).sum() / full.sum())
        assert_allclose(line["change_2"], full[1] - deleted[1])
        assert_allclose(line["share_change_3"], full[2] / full.sum() - deleted[2] / deleted.sum())
    assert found["influence"].is_monotonic_decreasing
    assert table.to_polars().to_dict(as_series=False) == found.to_dict("list")
    assert "<td>&lt;site 8&gt;</td>" in table._repr_html_()
    assert repr(table).splitlines()[1].split()[:3] == ["<site", "8>", "0.09152"]


@pytest.mark.parametrize("by", ["influence", "change_2", "share_change_1", "degrees_2", "degrees_subspace"])
def test_the_top_lines_are_those_of_the_whole_table(by):
    result = numeric.influence(SOIL, [[3], [1, 2], [8], [4, 5, 6], [13], [0]], components=2)
    whole, top = result.table(by=by).to_pandas(), result.table(3, by).to_pandas()
    pd.testing.assert_frame_equal(top, whole[:3], rtol=1e-10)
    assert whole[by].abs().is_monotonic_decreasing


def test_shares_count_the_components_that_were_not_asked_for():
    X = np.vstack([SOIL, [1e9, 0, 0, 0]])
    assert_allclose(
        numeric.influence(X, components=1).share_change, numeric.influence(X).share_change[:, :1], atol=1e-14
    )


def test_null_and_tiny_components_do_not_move_the_ranking():
    noise = 1e-7 * np.random.default_rng(0).standard_cauchy((20, 2))
    padded = np.hstack([SOIL, noise, np.zeros((20, 1))]) @ np.linalg.qr(random(7, 7))[0]
    assert_array_equal(numeric.influence(padded).table().positions, numeric.influence(SOIL).table().positions)


def test_a_long_table_prints_its_head():
    assert "... and 80 more" in repr(numeric.influence(random(100, 3)).table())


@pytest.mark.parametrize(
    ("options", "message"),
    [({"by": "degrees_5"}, "from 1 to 4"), ({"top": 0}, "top"), ({"leading": 5}, "leading")],
)
def test_bad_table_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        numeric.influence(SOIL).table(**options)


@pytest.mark.parametrize("standardize", [False, True])
def test_jackknife_against_refits(monkeypatch, standardize):
    def estimates(rows):
        values, vectors = np.linalg.eigh(np.corrcoef(rows.T) if standardize else np.cov(rows.T))
        vectors = vectors.T[::-1]
        return values[::-1], vectors * np.sign(np.vecdot(vectors, found.loadings))[:, None]

    monkeypatch.setattr(blocks, "BLOCK_CELLS", 2**13)
    n, X = 1500, random(1500, 6)
    found = numeric.influence(X, ddof=1, rtol=1e-3, standardize=standardize).jackknife()
    replicates = zip(*(estimates(np.delete(X, row, axis=0)) for row in range(n)), strict=True)
    results = [(found.eigenvalue_bias, found.eigenvalue_se), (found.loading_bias, found.loading_se)]
    for full, deleted, (bias, error) in zip(estimates(X), replicates, results, strict=True):
        assert_allclose(bias, (n - 1) * np.mean(deleted - full, axis=0), rtol=1e-6, atol=1e-9)
        assert_allclose(error, np.sqrt((n - 1) * np.var(deleted, axis=0)), rtol=1e-8)


def test_jackknife_of_wide_data_leaves_out_the_tied_components():
    found = numeric.influence(random(6, 9)).jackknife()
    assert np.isnan(found.loading_se).all(axis=1).tolist() == [False] * 4 + [True] * 2


def test_jackknife_needs_each_row():
    with pytest.raises(ValueError, match="each single row"):
        numeric.influence(SOIL, [[0]] * 20).jackknife()
