"""Moved to `engine.lab.intervals`."""

from engine.lab.intervals import mean_interval

__all__ = ["mean_interval"]
