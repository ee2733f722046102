"""The screen that plays a session, and its stages: find, compare, result and ranking."""
