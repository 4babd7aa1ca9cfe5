"""What everything stands on: checks, random streams, running kernels, memory and safe writing."""
