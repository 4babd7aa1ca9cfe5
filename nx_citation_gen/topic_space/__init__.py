"""The topic-space model: our own, for graphs with the local structure of real ones."""
