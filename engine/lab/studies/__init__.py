"""Lab studies: the file that describes one, visits, pilots and the report."""
