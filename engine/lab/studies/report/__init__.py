"""From what participants answered to the tables of a paper."""
