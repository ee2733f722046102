"""The many ways in which a person might judge how alike two items are.

A viewpoint weighs the features, reads numbers by value or by percentile, treats missing cells in
one of two ways, and is more or less consistent. A channel is one measure of one feature.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from catalog.arrays import Floats, Ints, Rows
from catalog.kinds.column import Column
from catalog.model import Catalog
from engine.strategies.belief.config import BeliefConfig

_FAMILIES = ("exact", "vague", "private", "narrow")
_PRIVATE_SHAPE = 1.3
_SAMPLE = 40
_MOST_CELLS = 8_000_000


@dataclass(frozen=True)
class Viewpoints:
    columns: tuple[Column, ...]
    attention: Floats  # viewpoints × features, each row summing to 1
    weights: Floats  # viewpoints × channels; the last channels mark missing cells
    skipped: Floats  # viewpoints × features with gaps: the weight that a missing cell gives up
    noise: Floats
    family: Ints
    family_share: Floats
    middle: Floats  # the mean similarity of two items
    spread: Floats  # and its standard deviation

    def __len__(self) -> int:
        return len(self.noise)

    def part(self, some: slice) -> "Viewpoints":
        arrays = {k: v[some] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    @property
    def prior(self) -> Floats:
        shares = self.family_share / np.bincount(self.family)[self.family]
        return np.asarray(shares / shares.sum(), dtype=np.float32)

    def channels(self, rows: Ints, others: Rows) -> Floats:
        """Rows × channels × others."""
        tables, gaps = [], []
        for column in self.columns:
            measured = [measure(rows, others) for measure in column.measures]
            if not column.is_complete:
                gaps.append(np.isnan(measured[0]))
                measured = [np.fmax(table, 0, out=table) for table in measured]
            tables += measured
        return np.stack(tables + gaps, axis=1, dtype=np.float32)

    def standing(self, channels: Floats) -> Floats:
        """Rows × viewpoints × others: similarity in standard deviations, not centred."""
        alike = (self.weights / self.spread[:, None]) @ channels
        if gaps := self.skipped.shape[1]:
            kept = -self.skipped @ channels[:, -gaps:]
            kept += 1
            alike /= kept
        return np.asarray(alike)

    def paired(self, rows: Rows, targets: Ints, viewpoints: Ints) -> Floats:
        """Rows × people, where each person is one target seen from one viewpoint."""
        every = np.arange(len(self.columns[0].cells))[rows]
        parts = -(-len(every) * len(targets) * self.weights.shape[1] // _MOST_CELLS)
        if 1 < parts <= len(every):  # a wide catalog, in bounded memory
            some = np.array_split(every, parts)
            return np.concatenate([self._paired(part, targets, viewpoints) for part in some])
        return self._paired(rows, targets, viewpoints)

    def _paired(self, rows: Rows, targets: Ints, viewpoints: Ints) -> Floats:
        distinct, which = np.unique(targets, return_inverse=True)
        channels = self.channels(distinct, rows)[which]
        alike = self.weights[viewpoints, None] @ channels
        if gaps := self.skipped.shape[1]:
            alike /= 1 - self.skipped[viewpoints, None] @ channels[:, -gaps:]
        return np.ascontiguousarray(alike[:, 0].T / self.spread[viewpoints])


class _Viewpoint(NamedTuple):
    family: str
    attention: Floats
    reading: int  # which of a feature's measures, where it has several
    skips: int  # 1: a missing cell is left out; 0: a typical similarity stands in
    noise: float


def viewpoints_on(catalog: Catalog, config: BeliefConfig) -> Viewpoints:
    columns = catalog.compared
    rng = np.random.default_rng(0)
    gappy = [at for at, column in enumerate(columns) if not column.is_complete]
    sampled = _sample(columns, bool(gappy), config, rng)
    family, attention, reading, skips, noise = map(np.array, zip(*sampled, strict=True))
    family = np.array([_FAMILIES.index(name) for name in family])
    attention = (attention / attention.sum(axis=1, keepdims=True)).astype(np.float32)
    by_measure = [
        attention[:, at] * (np.where(reading < len(column.measures), reading, 0) == measure)
        for at, column in enumerate(columns)
        for measure in range(len(column.measures))
    ]
    stand_ins = [attention[:, at] * columns[at].typical * (1 - skips) for at in gappy]
    unscaled = Viewpoints(
        columns,
        attention,
        weights=np.array(by_measure + stand_ins, dtype=np.float32).T.copy(),
        # Just under the whole weight, so that two items with no feature in common divide safely.
        skipped=(0.999 * attention[:, gappy] * skips[:, None]).astype(np.float32),
        noise=noise.astype(np.float32),
        family=family,
        family_share=np.array(config.viewpoint_shares)[family],
        middle=np.zeros(config.viewpoints, dtype=np.float32),
        spread=np.ones(config.viewpoints, dtype=np.float32),
    )
    sample = rng.choice(len(catalog), (2, _SAMPLE))
    alike = unscaled.standing(unscaled.channels(*sample))
    spread = np.maximum(alike.std(axis=(0, 2)), 0.01)
    return replace(unscaled, middle=alike.mean(axis=(0, 2)) / spread, spread=spread)


def _sample(
    columns: tuple[Column, ...], gaps: bool, config: BeliefConfig, rng: np.random.Generator
) -> list[_Viewpoint]:
    """Ordered so that any first few are a fair sample too, which large catalogs make do with."""
    stated = np.array([column.feature.weight for column in columns])
    bases = [stated, np.ones(len(columns))] if np.ptp(stated) else [stated]
    readings = max(len(column.measures) for column in columns)
    exact = [
        _Viewpoint("exact", base, reading, skips, noise)
        for noise, skips, reading, base in product(
            config.exact_noises, range(1 + gaps), range(readings), bases
        )
    ]
    vague = [
        _Viewpoint("vague", base, 0, 0, noise)
        for base, noise in product(bases, config.vague_noises)
    ]
    sampled = []
    for at in range(config.viewpoints):
        reading, skips = int(rng.integers(readings)), int(rng.integers(2))
        noise = float(rng.choice(config.private_noises))
        if listed := (exact, vague, [])[at % 3]:
            sampled.append(listed.pop(0))
        elif at % 4 == 3:
            noticed = rng.permutation(len(columns)) < rng.integers(1, 5)
            sampled.append(_Viewpoint("narrow", noticed + 0.02, reading, skips, noise))
        else:
            weights = bases[at % len(bases)] * rng.gamma(_PRIVATE_SHAPE, size=len(columns))
            sampled.append(_Viewpoint("private", weights, reading, skips, noise))
    return sampled
