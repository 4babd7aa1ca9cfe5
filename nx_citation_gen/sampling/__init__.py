"""What growth processes share: communities, out-degrees, flows and rounding."""
