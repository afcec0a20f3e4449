"""Tables of figures beside their targets, and their place in the docs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs"


@dataclass(frozen=True, slots=True)
class Target:
    """One figure and the bound that it must meet."""

    figure: float
    bound: float
    is_floor: bool
    wording: str

    @property
    def met(self) -> bool:
        """Compare, allowing only for rounding in the arithmetic."""
        return (self.figure - self.bound) * (1 if self.is_floor else -1) >= -1e-9  # noqa: PLR2004

    def __str__(self) -> str:
        return f"{self.wording}: {'met' if self.met else '**missed**'}"


def at_least(figure: float, bound: float, what: str = "", unit: str = "%") -> Target:
    """Return a floor."""
    return Target(
        figure, bound, is_floor=True, wording=f"{what} ≥ {bound:.4g}{unit}".strip()
    )


def at_most(figure: float, bound: float, what: str = "", unit: str = "%") -> Target:
    """Return a ceiling."""
    return Target(
        figure, bound, is_floor=False, wording=f"{what} ≤ {bound:.4g}{unit}".strip()
    )


def percent(count: int, total: int) -> float:
    """Return a share of a total that must not be empty."""
    return 100 * count / total


def share(count: int, total: int) -> str:
    """Word a share with its counts."""
    return f"{percent(count, total):.1f}% ({count}/{total})"


@dataclass(slots=True)
class Table:
    """Rows of figures. A last column holds each row's targets."""

    columns: Sequence[str]
    rows: list[tuple[Sequence[str], Sequence[Target]]] = field(default_factory=list)

    def add(self, *cells: str, targets: Sequence[Target] = ()) -> None:
        """Append a row, one cell for each column."""
        if len(cells) != len(self.columns):
            raise ValueError(f"{cells} does not fit {self.columns}")
        self.rows.append((cells, targets))

    @property
    def misses(self) -> list[str]:
        """Describe each target that was not met."""
        return [
            f"{cells[0]}: {target.figure:.4g}, wanted {target.wording}"
            for cells, targets in self.rows
            for target in targets
            if not target.met
        ]

    def __str__(self) -> str:
        lines = [[*self.columns, "Target"], ["---"] * (len(self.columns) + 1)]
        lines += [
            [*cells, "<br>".join(map(str, targets))] for cells, targets in self.rows
        ]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def write_tables(part: str, tables: Sequence[Table]) -> None:
    """Replace what stands between this part's markers in docs/benchmarks.md."""
    page = DOCS / "benchmarks.md"
    start, end = f"<!-- {part} -->", f"<!-- /{part} -->"
    section = "\n\n".join([start, *map(str, tables), end])
    text, found = re.subn(
        f"{start}.*?{end}", lambda _: section, page.read_text("utf-8"), flags=re.DOTALL
    )
    page.write_text(text if found else f"{text}\n{section}\n", "utf-8")
