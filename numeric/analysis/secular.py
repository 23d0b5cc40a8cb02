"""Eigenvectors of diag(d) − aaᵀ from its secular form, in O(p) for each vector.

The vector of the eigenvalue μ is proportional to a_j/(d_j − μ). So it needs each d_j − μ to full relative
accuracy, which μ alone does not give: μ is held as the nearest pole d_o less an offset τ, and τ is polished.
"""

import numpy as np

from numeric.arguments import Floats, Indices

MAX_STEPS = 12
# The last step, over the distance to the nearest other pole: the relative error of the vector's entries.
SETTLED = 1e-11
# By how much the secular sum may cancel before the vector is left to a safer route.
CANCELLATION = 1e4


def secular_vectors(
    poles: Floats, margins: Floats, weights: Floats, row: Indices, k: Indices, starts: Floats
) -> Floats:
    """The unit vector of component k[i], for a = weights[row[i]], whose eigenvalue is near starts[i].

    A vector is NaN where this form cannot give it accurately, or where a second eigenvalue may lie
    within the margin of its pole.
    """
    padded = np.concatenate([[np.inf], poles, [-np.inf]])
    vectors = np.full((len(k), len(poles)), np.nan)
    entry, origin, offset = np.arange(len(k)), k, poles[k] - starts
    with np.errstate(all="ignore"):  # an entry that divides by zero never settles
        for _ in range(MAX_STEPS):
            origin, offset = _from_nearest_pole(padded, k, origin, offset)
            pole, a, own = poles[origin], weights[row], (np.arange(len(k)), origin)
            ratios = poles - pole[:, None]
            ratios += offset[:, None]
            np.divide(a, ratios, out=ratios)
            ratios[own] = 0

            # The other poles' sum is replaced by its tangent, which leaves slope·τ² + level·τ = a_o².
            slope, weight = np.vecdot(ratios, ratios), a[own]
            level = 1 - np.vecdot(ratios, a) - slope * offset
            root = np.sqrt(level**2 + 4 * slope * weight**2)
            side = np.where(origin == k, 1, -1)
            near = side * level > 0
            half = (level + np.where(near, side, -side) * root) / 2
            polished = np.where(near, weight**2 / half, -half / slope)

            room = np.minimum(padded[origin] - pole + offset, pole - padded[origin + 2] - offset)
            settled = abs(polished - offset) <= SETTLED * room
            done = np.flatnonzero(settled)
            ratios, a = (ratios, a) if settled.all() else (ratios[done], a[done])
            sound = (CANCELLATION * root[done] > 1 + np.vecdot(abs(ratios), abs(a))) & (
                np.minimum(room, root / slope) > margins[origin]
            )[done]
            at_pole, elsewhere = np.where(near, half, weight)[done], np.where(near, weight, polished)[done]
            length = np.where(sound, np.hypot(at_pole, elsewhere * np.sqrt(slope[done])), np.nan)
            ratios *= (elsewhere / length)[:, None]
            ratios[np.arange(len(done)), origin[done]] = at_pole / length
            vectors[entry[done]] = ratios

            entry, row, k, origin, offset = (array[~settled] for array in (entry, row, k, origin, polished))
            if not entry.size:
                break
    return vectors


def _from_nearest_pole(padded: Floats, k: Indices, origin: Indices, offset: Floats) -> tuple[Indices, Floats]:
    """Keep the k-th eigenvalue between the poles k + 1 and k, and measure it from the nearer."""
    gap, upper = padded[k + 1] - padded[k + 2], origin == k
    distance = np.clip(np.where(upper, offset, -offset), 0, gap)
    crossed = distance > gap / 2
    distance = np.where(crossed, gap - distance, distance)
    upper ^= crossed
    return np.where(upper, k, k + 1), np.where(upper, distance, -distance)
