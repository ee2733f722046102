"""Several Gaussian processes over the same items, all learning from the same answers.

Each is kept in the online form of Csató and Opper (2002), over the points asked about:

    mean(x) = prior(x) + k(x)ᵀ weights        cov(x, y) = k(x, y) + k(x)ᵀ shrinkage k(y)

A comparison is a probit observation with lapses (Chu and Ghahramani, 2005), absorbed by
expectation propagation (Minka, 2001). The first axis of every array is the process.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints

# Old comparisons are revisited within a fixed budget, so a long session is no slower.
_MOST_REVISITS = 12
_REVISIT_CELLS = 150_000


class _Site(NamedTuple):
    """An observation of `signs · f[points]`, and the Gaussian that stands in for it."""

    points: list[int]
    signs: Floats
    noise: Floats
    precision: Floats
    pull: Floats
    is_comparison: bool


@dataclass
class Gaussians:
    """Change only a fresh copy, from `grown` or `only`."""

    prior: Floats
    kernel: Floats
    weights: Floats
    shrinkage: Floats
    sites: list[_Site]
    lapse: float
    cursor: int = 0

    @classmethod
    def empty(cls, count: int, lapse: float) -> "Gaussians":
        none, square = np.zeros((count, 0)), np.zeros((count, 0, 0))
        return cls(none, square, none, square, [], lapse)

    @property
    def size(self) -> int:
        return int(self.prior.shape[1])

    def grown(self, prior: Floats, kernel: Floats) -> "Gaussians":
        """With more points, given their prior means and their kernel with old and new points."""
        old, size = self.size, kernel.shape[2]
        whole, shrinkage = np.zeros((2, len(prior), size, size))
        whole[:, :old, :old], shrinkage[:, :old, :old] = self.kernel, self.shrinkage
        whole[:, old:], whole[:, :, old:] = kernel, kernel.mT
        return replace(
            self,
            prior=np.hstack([self.prior, prior]),
            kernel=whole,
            weights=np.hstack([self.weights, np.zeros_like(prior)]),
            shrinkage=shrinkage,
            sites=list(self.sites),
        )

    def only(self, kept: Ints) -> "Gaussians":
        prior, kernel, weights = self.prior[kept], self.kernel[kept], self.weights[kept]
        sites = [
            s._replace(noise=s.noise[kept], precision=s.precision[kept], pull=s.pull[kept])
            for s in self.sites
        ]
        return Gaussians(
            prior, kernel, weights, self.shrinkage[kept], sites, self.lapse, self.cursor
        )

    def shifted(self, change: Floats) -> "Gaussians":
        """What the same answers would have taught from other prior means."""
        weights = self.weights + (self.shrinkage @ change[..., None])[..., 0]
        return replace(self, prior=self.prior + change, weights=weights)

    def measure(self, points: list[int], signs: list[int], value: float, noise: Floats) -> None:
        """Learn that the signed sum of these points is about `value`."""
        site = _Site(points, np.array(signs), noise, noise**-2, value * noise**-2, False)
        self.sites.append(site)
        self._absorb(*self._marginal(site), site.precision, site.pull)

    def compare(self, points: list[int], signs: list[int], noise: Floats) -> Floats:
        """Learn that the signed sum is probably positive. Gives how likely that was."""
        self.sites.append(_Site(points, np.array(signs), noise, 0 * noise, 0 * noise, True))
        return self._refit(len(self.sites) - 1)

    def reconsider(self) -> None:
        """Refit some earlier comparisons in the light of later ones, in rotation."""
        budget = min(_MOST_REVISITS, _REVISIT_CELLS // self.kernel.size, len(self.sites) - 1)
        for _ in range(budget):
            self.cursor = (self.cursor + 1) % len(self.sites)
            if self.sites[self.cursor].is_comparison:
                self._refit(self.cursor)

    def sampled_weights(self, which: Ints, departures: Floats, normals: Floats) -> Floats:
        """Weights that turn draws from the priors into draws from the posteriors (Matheron's rule).

        For each process in `which`, `departures` are points × draws from its prior, less its mean,
        and `normals` are sites × draws.
        """
        design = np.zeros((self.size, len(self.sites)))
        for at, site in enumerate(self.sites):
            design[site.points, at] = site.signs
        precisions = np.reshape([site.precision for site in self.sites], (-1, len(self.prior)))
        errors = design @ (np.sqrt(precisions.T[which, :, None]) * normals)
        missed = self.shrinkage[which] @ (departures + self.kernel[which] @ errors)
        return np.asarray(self.weights[which, :, None] + missed + errors)

    def _marginal(self, site: _Site) -> tuple[Floats, Floats, Floats]:
        """The direction in which a site moves the weights, and its mean and variance."""
        link = site.signs @ self.kernel[:, site.points]
        direction = (self.shrinkage @ link[..., None])[..., 0]
        direction[:, site.points] += site.signs
        mean = self.prior[:, site.points] @ site.signs + np.vecdot(link, self.weights)
        return direction, mean, np.maximum(np.vecdot(link, direction), 1e-9)

    def _refit(self, at: int) -> Floats:
        site = self.sites[at]
        direction, mean, variance = self._marginal(site)
        rest = np.maximum(1 / variance - site.precision, 1e-3)
        rest_pull = mean / variance - site.pull
        likelihood, new_mean, new_variance = self._tilted(rest_pull / rest, 1 / rest, site.noise)
        # An answer that looks like a slip may move the mean, but never widens the belief.
        precision = np.maximum(1 / new_variance - rest, 0)
        pull = new_mean * (rest + precision) - rest_pull
        self._absorb(direction, mean, variance, precision - site.precision, pull - site.pull)
        self.sites[at] = site._replace(precision=precision, pull=pull)
        return likelihood

    def _absorb(
        self, direction: Floats, mean: Floats, variance: Floats, precision: Floats, pull: Floats
    ) -> None:
        scale = 1 + precision * variance
        self.weights += direction * ((pull - precision * mean) / scale)[:, None]
        scaled = direction * (precision / scale)[:, None]
        self.shrinkage -= np.einsum("pi,pj->pij", scaled, direction)

    def _tilted(self, mean: Floats, variance: Floats, noise: Floats) -> tuple[Floats, ...]:
        """The mass, mean and variance of a Gaussian times a probit likelihood with lapses."""
        width = np.sqrt(variance + noise**2)
        z = mean / width
        above = np.array([math.erfc(value) for value in (z / -math.sqrt(2)).tolist()]) / 2
        mass = self.lapse / 2 + (1 - self.lapse) * above
        slope = (1 - self.lapse) / math.sqrt(2 * math.pi) * np.exp(-z * z / 2) / mass
        shrink = variance / width**2 * slope * (slope + z)
        return mass, mean + variance * slope / width, variance * (1 - shrink)
