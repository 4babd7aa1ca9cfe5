"""Time things side by side and print ratios."""

import gc
import subprocess
import sys
import time
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared/data"  # the real networks, where they are at hand


def best_of(*functions, repeats=5, clock=time.perf_counter):
    """Each function's best time. They take turns, so that a slow moment hits them all alike."""
    times = [[] for _ in functions]
    for _ in range(repeats):
        for function, record in zip(functions, times, strict=True):
            gc.collect()
            start = clock()
            result = function()
            record.append(clock() - start)
            del result
    return [min(record) for record in times]


def process(*command, **options):
    """A function that runs a whole process and returns its output."""
    return lambda: subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


def script(code, *arguments, **options):
    return process(sys.executable, "-c", code, *arguments, **options)


def peak_bytes(code, *arguments, **options):
    """The most memory that a process held, on Linux."""
    peak = "; print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024)"
    return int(script(code + peak, *arguments, **options)())


def faster(name, ours, peer, target):
    report(name, f"{seconds(ours)} against {seconds(peer)}", peer / ours, "x faster", at_least=target)


def costs(name, ours, base, target=None):
    report(name, f"{seconds(ours)} against {seconds(base)}", ours / base, "x the time", at_most=target)


def report(name, detail, value, unit, at_least=None, at_most=None):
    verdict = ""
    if at_least is not None:
        verdict = f"target >= {at_least}" + " MISSED" * bool(value < at_least)
    if at_most is not None:
        verdict = f"target <= {at_most}" + " MISSED" * bool(value > at_most)
    print(f"{name:<66} {detail:>28} {value:>7.2f} {unit:<12} {verdict}".rstrip(), flush=True)


def seconds(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1e3:.3g} ms"
