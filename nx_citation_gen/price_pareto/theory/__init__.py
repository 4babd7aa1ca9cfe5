"""The model's own predictions: a recurrence for the generated graphs, and the paper's mean field."""
