"""What the assertions share: the true answer, the reading of the caller's answer, and the failure."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any, NoReturn

import mpmath
import numpy as np
from flint import arb, arb_mat

from numeric import precise
from numeric.precise.covariance import check_deleted
from numeric.precise.exact import cells
from numeric.reading import as_table

_GUARD_DIGITS = 30
_MOST_CELLS_SHOWN = 400


class Oracle:
    """The eigenpairs of a matrix, or of data without some rows, 30 digits beyond the tolerance."""

    def __init__(self, matrix: Any, data: Any, deleted: Iterable[int], ddof: int, rtol: Any) -> None:
        exact_rtol = precise.rational(rtol)
        if not 0 < exact_rtol < 1:
            raise ValueError(f"rtol must be between 0 and 1, not {rtol!r}")
        if (matrix is None) == (data is None):
            raise ValueError("give either matrix= or data=")
        self.digits = _GUARD_DIGITS + len(str((1 / exact_rtol).floor()))
        if data is None:
            if ddof or np.size(np.array(deleted)):
                raise ValueError("deleted= and ddof= go with data=, not with matrix=")
            self.subject, self._cells, self._call = "the matrix", cells(matrix), "eigh({}"
            fit = precise.eigh(self._cells, self.digits)
        else:
            table = as_table(data)
            rows = list(check_deleted(deleted, len(table.values)))
            self.subject = f"the covariance{f' without rows {rows}' if rows else ''} (ddof={ddof})"
            self._cells, self._call = table.exact(), f"deletion({{}}, {rows}, ddof={ddof}"
            fit = precise.deletion(table, rows, self.digits, ddof)
        self.p, self.clusters = len(fit.values), fit.clusters
        with self.precision():
            self.rtol = arb(exact_rtol)
            self.values = [arb(*pair) for pair in zip(fit.values, fit.error_bound, strict=True)]
            self.norm = max(abs(value.mid()) for value in self.values)
            self.vectors = arb_mat(fit.vectors.tolist())

    def precision(self) -> AbstractContextManager[None]:
        return precise.working_precision(precise.bits_for(self.digits) + 32)

    def read(self, actual: Any, name: str, shape: tuple[int, ...], hint: str = "") -> arb_mat:
        """The caller's answer as a matrix, a vector being one column. It must be real and finite."""
        __tracebackhide__ = True
        entries = np.array(actual.tolist() if hasattr(actual, "tolist") else actual, dtype=object)
        column = len(shape) == 1 and entries.shape == (*shape, 1)
        if entries.shape != shape and not column:
            self.fail(f"the shape of the {name} is {entries.shape}, not {shape}{hint}")
        exact = []
        for index, entry in np.ndenumerate(entries):
            try:
                exact.append(arb(precise.rational(entry)))
            except ValueError as error:
                self.fail(f"in the {name}{f' at {list(index)}' if index else ''}, {error}")
        rows = shape[0] if shape else 1
        return arb_mat(rows, len(exact) // rows, exact)

    def fail(self, *lines: str) -> NoReturn:
        __tracebackhide__ = True
        if self._cells.size <= _MOST_CELLS_SHOWN:
            source = repr([[_literal(cell) for cell in row] for row in self._cells.tolist()])
        else:
            source = "your_{}_by_{}_input".format(*self._cells.shape)
        call = f"numeric.precise.{self._call.format(source)}, digits={self.digits})"
        raise AssertionError("\n".join([f"For {self.subject}:", *lines, f"Reproduce: {call}"])) from None


def show(number: arb, digits: int = 3) -> str:
    """A number of any size, for a message."""
    return str(mpmath.nstr(mpmath.mpf(precise.to_mpf(number), dps=digits + 5), digits))


def _literal(cell: object) -> object:
    if type(cell) in (int, float, str):
        return cell
    exact = precise.rational(cell)
    return Fraction(int(exact.p), int(exact.q))
