"""A few Gaussians over a person's weights and quirks, and how an answer changes them.

    u(item) = w · φ(item) + the quirk of its name family + its own quirk
    (w, quirks) = mean + root · ε,  with ε standard normal

An answer is absorbed by assumed density filtering: each Gaussian is multiplied by the answer's
likelihood, and replaced by the Gaussian with the same mean and covariance. The likelihood depends
on a few contrasts only, so those moments are sums over a fixed grid in a few dimensions. A quirk
joins the Gaussians when an answer is first about it. Until then it is independent of all else.
"""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from catalog.arrays import ALL, Floats, Ints, Rows, largest
from engine.strategies.belief.basis import Basis
from engine.strategies.belief.likelihoods import Likelihood

_FANS_QUIRK = 0.4  # a taste whose quirks spread more than this is hardly about the features
_NODES = 1024
_MOST_DIMENSIONS = 16
_MOST_CELLS = 400_000  # of all the roots; past it, a long session drops its least likely taste


@dataclass(frozen=True)
class Tastes:
    """The first axis of every array but `met` is the taste."""

    basis: Basis
    shares: Floats
    means: Floats  # the weights, then the quirks in `met`
    roots: Floats  # a square root of their covariance
    quirk_spreads: Floats  # the prior standard deviations of a family's quirk and an item's own
    noises: Floats
    met: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # codes of `basis.groups`

    def observed(
        self, rows: Ints, likelihood: Likelihood, more_noise: float = 0.0
    ) -> tuple["Tastes", float]:
        """The tastes after an answer about these rows, and the chance that they gave it."""
        tastes = self._meeting(rows)._within_budget()
        design = np.zeros((len(rows), tastes.means.shape[1]), dtype=np.float32)
        design[np.arange(len(rows)), tastes._places(rows)] = 1
        design[:, : len(self.basis.axes)] = self.basis.table[rows]
        return tastes.conditioned(design, likelihood, more_noise)

    def conditioned(
        self, contrasts: Floats, likelihood: Likelihood, more_noise: float = 0.0
    ) -> tuple["Tastes", float]:
        """The same for any contrasts, each a row of coefficients on the first parameters."""
        count, width = contrasts.shape
        if likelihood.is_relative:
            count, contrasts = count - 1, contrasts - contrasts.mean(axis=0)
        if not count:
            return self, 1.0
        left, scales, right = np.linalg.svd(contrasts @ self.roots[:, :width], full_matrices=False)
        directions = right[:, : min(count, _MOST_DIMENSIONS)]
        nodes = _nodes(rank := directions.shape[1])
        values = (left * scales[:, None])[..., :rank] @ nodes
        values += (self.means[:, :width] @ contrasts.T)[..., None]
        chances = likelihood(values.swapaxes(0, 1), self.noises[:, None] + more_noise)
        weights = chances / chances.sum(axis=1, keepdims=True)
        shifts = (weights @ nodes.T)[..., None]
        spreads = np.linalg.cholesky((nodes * weights[:, None]) @ nodes.T - shifts * shifts.mT)
        along = self.roots @ directions.mT
        roots = along @ ((spreads - np.eye(rank)) @ directions).astype(np.float32)
        roots += self.roots
        means, shares = self.means + (along @ shifts)[..., 0], self.shares * chances.mean(axis=1)
        tastes = replace(self, shares=shares / shares.sum(), means=means, roots=roots)
        return tastes, float(shares.sum())

    def widened(self, means: Floats, spreads: Floats) -> "Tastes":
        """With more parameters, which are independent of the rest and of each other."""
        (count, old), new = self.means.shape, np.arange(spreads.shape[-1])
        roots = np.zeros((count, old + len(new), old + len(new)), dtype=np.float32)
        roots[:, :old, :old], roots[:, old + new, old + new] = self.roots, spreads
        means = np.hstack([self.means, np.broadcast_to(means, (count, len(new)))])
        return replace(self, means=means, roots=roots)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.shares @ self.means)

    @cached_property
    def fans(self) -> float:
        """The chance that the person likes each item for its own sake."""
        return float(self.shares @ (self.quirk_spreads[:, 1] > _FANS_QUIRK))

    @cached_property
    def liking(self) -> Floats:
        """Each row's expected utility."""
        return self.utilities(ALL, self.mean)

    def utilities(self, rows: Rows, parameters: Floats) -> Floats:
        """Rows × people, for a column of parameters each. Quirks that were not met count as 0."""
        parameters = parameters.astype(np.float32, copy=False)
        total = self.basis.table[rows] @ parameters[: len(self.basis.axes)]
        for places in self._places(rows):
            at = np.flatnonzero(places)
            total[at] += parameters[places[at]]
        return np.asarray(total)

    def unmet_spreads(self, rows: Rows) -> Floats:
        """Rows × tastes: the standard deviation of what `utilities` leaves out."""
        variances = (self._places(rows) == 0).T @ self.quirk_spreads.T**2
        return np.asarray(np.sqrt(variances), dtype=np.float32)

    def covariance(self, rows: Ints) -> Floats:
        """Of these rows' utilities, under the likeliest taste."""
        tastes = self._only(largest(self.shares, 1))._meeting(rows)
        root = tastes.utilities(rows, tastes.roots[0]).astype(float)
        return np.asarray(root @ root.T)

    def _places(self, rows: Rows) -> Ints:
        """2 × rows: where each row's quirks stand among the parameters, or 0 if not met."""
        places = np.zeros(2 * len(self.basis.table), dtype=np.int32)
        places[self.met] = len(self.basis.axes) + np.arange(len(self.met))
        return places[self.basis.groups[:, rows]]

    def _meeting(self, rows: Ints) -> "Tastes":
        is_new = (self._places(rows) == 0) & (self.quirk_spreads.max(axis=0)[:, None] > 0)
        if not is_new.any():
            return self
        new = np.flatnonzero(np.bincount(self.basis.groups[:, rows][is_new]))
        spreads = self.quirk_spreads[:, new // len(self.basis.table)]
        return replace(self.widened(np.zeros(len(new)), spreads), met=np.r_[self.met, new])

    def _within_budget(self) -> "Tastes":
        if self.roots.size <= _MOST_CELLS or len(self.shares) == 1:
            return self
        return self._only(largest(self.shares, len(self.shares) - 1))

    def _only(self, kept: Ints) -> "Tastes":
        arrays = self.means[kept], self.roots[kept], self.quirk_spreads[kept], self.noises[kept]
        return Tastes(self.basis, self.shares[kept] / self.shares[kept].sum(), *arrays, self.met)


@cache
def _nodes(dimensions: int) -> Floats:
    """Dimensions × points, evenly spread over a standard normal and with exactly its covariance."""
    half = np.arange(_NODES // 2) + 0.5
    quantiles = np.array([NormalDist().inv_cdf(share) for share in half / len(half)])
    # Each further dimension takes the same quantiles, in the order of a Kronecker sequence.
    sequences = np.outer(2 ** (np.arange(dimensions) / dimensions), half) % 1
    nodes = quantiles[np.argsort(np.argsort(sequences, kind="stable"))]
    nodes = np.hstack([nodes, -nodes])
    return np.linalg.solve(np.linalg.cholesky(nodes @ nodes.T / _NODES), nodes)
