"""Keep results that are computed at different times true to the same data, without the cost of a copy."""

from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from numeric.analysis.blocks import slices


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """For an array that later results are built from."""
    array.flags.writeable = False
    return array


def fingerprint(values: NDArray[Any]) -> int:
    digest = xxhash.xxh3_64()
    lines = values.T if values.flags.f_contiguous else values
    for block in slices(*lines.shape):
        digest.update(np.ascontiguousarray(lines[block]).data)
    return digest.intdigest()
