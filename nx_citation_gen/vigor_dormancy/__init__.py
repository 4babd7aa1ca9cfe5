"""The vigorousness-dormancy model (arXiv 1302.0463)."""
