"""Balanced random assignment in permuted blocks."""

from collections.abc import Mapping
from random import Random

from engine.lab.studies.design import Study


def draw_arm(study: Study, chance: Random, sizes: Mapping[str, int]) -> str:
    """One of the places left in the present block, each as likely as another.

    The block is read off the arms' sizes, so an arm that fell behind through `forget` or
    `merge` catches up.
    """
    names = [arm.name for arm in study.arms]
    places = (study.block_size or len(names)) // len(names)
    counts = [sizes.get(name, 0) for name in names]
    full = (min(counts) // places + 1) * places
    return chance.choices(names, [max(full - count, 0) for count in counts])[0]
