"""The parts of a sweep: its plan, its trials and their time limit, and its file."""
