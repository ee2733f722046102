"""Taking records out of a database, into it, and away: export, merge and forget."""
