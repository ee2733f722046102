"""Experiments on simulated and recorded people."""
