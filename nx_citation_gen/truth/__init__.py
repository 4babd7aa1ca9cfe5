"""Who is in which community, at which level; mixing; and the scores of what a detector found."""
