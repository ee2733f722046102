"""The laboratory: evaluations, studies, and the records that they leave."""
