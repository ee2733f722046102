"""What carries an opinion of one item over to others: principal axes and name families."""

from collections import Counter

import numpy as np

from catalog.arrays import Floats, Ints
from catalog.kinds.column import Column
from catalog.model import Catalog

_MOST_AXES = 48
_SAMPLE = 2000
_MOST_COORDINATES = 400
_MOST_CELLS = 5_000_000  # in a huge catalog, the lightest features make way
_COMMON_WORD = 0.15


def feature_axes(catalog: Catalog) -> Floats:
    """Items × the main principal axes of the weighted features, whose whole variance is 1."""
    sample = slice(None, None, -(-len(catalog) // _SAMPLE))
    blocks: list[Floats] = []
    room = min(_MOST_COORDINATES, _MOST_CELLS / len(catalog))
    for column in sorted(catalog.compared, key=lambda column: -column.feature.weight):
        if sum(block.shape[1] for block in blocks) < room:
            blocks.append(_standardised(column, sample))
    if not blocks:
        return np.empty((len(catalog), 0), dtype=np.float32)
    sampled = np.hstack([block[sample] for block in blocks])
    variances, directions = np.linalg.eigh((sampled.T @ sampled).astype(float) / len(sampled))
    kept = np.flatnonzero(variances > 1e-6)[::-1][: min(_MOST_AXES, int(room) // 2 + 1)]
    directions = (directions[:, kept] / np.sqrt(max(variances.sum(), 1e-9))).astype(np.float32)
    # Projecting a few rows at a time never holds a second copy of every coordinate.
    axes = np.zeros((len(catalog), len(kept)), dtype=np.float32)
    for start in range(0, len(catalog), _SAMPLE):
        part = slice(start, start + _SAMPLE)
        axes[part] = np.hstack([block[part] for block in blocks]) @ directions
    return axes


def name_families(catalog: Catalog) -> Ints:
    """A code for the first telling word of each name, which tends to be a maker or a series."""
    openings = [name.lower().split(None, 3)[:3] for name in catalog.names]
    counts = Counter(word for words in openings for word in words)
    most = _COMMON_WORD * len(catalog)
    telling = {w for w, n in counts.items() if n <= most and len(w) > 3 and w[0].isalpha()}
    codes: dict[str | int, int] = {}
    firsts = (next(filter(telling.__contains__, w), row) for row, w in enumerate(openings))
    return np.array([codes.setdefault(word, len(codes)) for word in firsts])


def _standardised(column: Column, sample: slice) -> Floats:
    """Centred coordinates whose variance is the feature's weight; 0 where a cell is missing."""
    block = np.array(column.coordinates(), dtype=np.float32)
    seen = block[sample][column.known[sample]]
    if len(seen) < 2:
        return block[:, :0]
    block -= seen.mean(axis=0)
    block *= np.sqrt(column.feature.weight / max(float(seen.var(axis=0).sum()), 0.02))
    block[~column.known] = 0
    return block
