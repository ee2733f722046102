"""Reading a file of ratings or comparisons against a catalog."""
