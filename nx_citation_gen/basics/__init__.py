"""Checks, threads, memory and safe writing."""
