"""One open database: its stored sessions, and when its crowds are trained."""
