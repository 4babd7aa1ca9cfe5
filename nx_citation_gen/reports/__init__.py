"""How like a real graph synthetic ones are."""
