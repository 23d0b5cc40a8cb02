"""The components after a block of deletions, seen from the full fit: angles, swaps and loadings."""

from dataclasses import dataclass

import numpy as np

from numeric.analysis.axes import Axes, Flags, ties
from numeric.arguments import Floats, Indices


def angles_and_swaps(full: Axes, coordinates: Floats, components: Indices) -> tuple[Floats, Flags]:
    """For each unit vector: its angle to that full component, and whether another eigenspace is nearer."""
    squares, own = coordinates**2, (np.arange(len(components)), components)
    kept = squares[own]
    squares[own] = 0  # the sine comes from the other coordinates, so that a tiny angle keeps its digits
    swapped = kept < 0.5
    spaces = np.flatnonzero(np.append(True, full.apart[:-1]))
    swapped[swapped] = np.add.reduceat(squares[swapped], spaces, axis=1).max(axis=1) > kept[swapped]
    return np.arctan2(np.sqrt(np.einsum("ij->i", squares)), np.sqrt(kept)), swapped


@dataclass(frozen=True)
class Turn:
    full: Axes
    positions: Indices
    """Which subsets these are."""
    coordinates: Floats
    """(subsets, components, ·): unit vectors along the full axes, then any part that lies outside them."""
    apart: Flags
    """(subsets, components): whether a component is apart from the next, both before and after."""

    @classmethod
    def from_loadings(cls, full: Axes, positions: Indices, loadings: Floats, apart: Flags) -> "Turn":
        """From vectors in the data's coordinates, and whether each is apart from the next."""
        coordinates = loadings @ full.vectors.T
        if len(full.vectors) < loadings.shape[2]:
            coordinates = np.concatenate([coordinates, loadings - coordinates @ full.vectors], axis=2)
        return cls(full, positions, coordinates, apart & full.apart[: apart.shape[1]])

    @classmethod
    def from_refit(cls, full: Axes, position: int, refit: Axes, count: int) -> "Turn":
        """A refit of few rows has fewer axes than `count`: the rest are null and tied."""
        loadings, apart = np.zeros((1, count, full.vectors.shape[1])), np.zeros((1, count), bool)
        held = min(count, len(refit.vectors))
        loadings[0, :held], apart[0, :held] = refit.vectors[:held], refit.apart[:held]
        return cls.from_loadings(full, np.array([position]), loadings, apart)

    @property
    def count(self) -> int:
        return int(self.coordinates.shape[1])

    @property
    def tied(self) -> Flags:
        return ties(self.apart)

    def angles_and_swaps(self) -> tuple[Floats, Flags]:
        tied, (subsets, count, length) = self.tied, self.coordinates.shape
        components = np.tile(np.arange(count), subsets)
        angles, swapped = angles_and_swaps(self.full, self.coordinates.reshape(-1, length), components)
        return np.where(tied, np.nan, angles.reshape(tied.shape)), swapped.reshape(tied.shape) & ~tied

    def subspace_angles(self) -> Floats:
        """The largest principal angle between the spans of all these components, before and after."""
        inside, outside = np.split(self.coordinates, [self.count], axis=2)
        squared_sines = np.linalg.eigvalsh(outside @ outside.mT)[:, -1].clip(0, 1)
        cosines, steep = np.sqrt(1 - squared_sines), squared_sines > 0.5
        cosines[steep] = np.linalg.svdvals(inside[steep])[:, -1]
        return np.where(self.apart[:, -1], np.arctan2(np.sqrt(squared_sines), cosines), np.nan)

    def loadings(self) -> Floats:
        """Each vector in the data's coordinates, on the same side as the full fit's."""
        signs = np.sign(np.diagonal(self.coordinates, axis1=1, axis2=2))
        crosswise = self.coordinates[signs == 0]  # these take the side of the axis that they turned to
        signs[signs == 0] = np.where(crosswise.max(axis=1) < -crosswise.min(axis=1), -1, 1)
        signs[self.tied] = np.nan
        count = len(self.full.vectors)
        loadings = np.tensordot(self.coordinates[:, :, :count], self.full.vectors, 1)
        if self.coordinates.shape[2] > count:
            loadings += self.coordinates[:, :, count:]
        loadings *= signs[:, :, None]
        return loadings
