"""The `nx-citation-gen` command."""
