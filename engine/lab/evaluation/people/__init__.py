"""Replaying held-out real people, whose own opinions answer the questions."""
