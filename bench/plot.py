"""Ratio against size."""

from itertools import groupby
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure


def plot(path: Path, machine: str, points: list[tuple[str, int, float]]) -> None:
    """Each point is a series, a size in bits and a ratio."""
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for series, group in groupby(points, lambda point: point[0]):
        _, sizes, ratios = zip(*group, strict=True)
        axes.plot(sizes, ratios, marker="o", markersize=3, linewidth=1.2, label=series)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.set(title=machine, xlabel="Modulus, bits", ylabel="Fastest peer's time over modlane's", ylim=(0, None))
    axes.grid(alpha=0.3)
    if points:
        axes.legend(loc="best", fontsize="small")
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "modlane"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
