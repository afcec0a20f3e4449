"""Learning curves."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from .report import DOCS


def plot_curves(
    name: str, title: str, across: str, curves: Mapping[str, Mapping[int, float]]
) -> None:
    """Draw the share of right best guesses against the number of lessons."""
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=across, ylabel="Best guess right (%)")
    for (label, points), marker in zip(curves.items(), "os^", strict=False):
        axes.plot(list(points), list(points.values()), marker=marker, label=label)
        axes.set_xticks(list(points))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    (DOCS / "images").mkdir(exist_ok=True)
    figure.savefig(DOCS / "images" / f"{name}.png", dpi=110)
