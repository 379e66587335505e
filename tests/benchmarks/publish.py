"""publish.py LOG carries the rows that ./dev bench printed into docs/performance.md, in place of
those with the same names, and draws docs/pictures/peers.svg from that page."""

import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
MILLISECONDS = {"µs": 1e-3, "ms": 1.0, "s": 1e3}
COLORS = {"Holm": "#d9622b", "Bevy": "#4a6fa5", "flecs": "#5a9c6e", "plain loop": "#9a9a9a"}
LEFT, WIDTH, BAR, TOP = 260, 420, 11, 52


def text(x: float, y: int, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {more}>{words}</text>'


def bar(x: int, y: int, width: float, color: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 1}" fill="{color}"/>'


def draw(rows: dict[str, list[float]]) -> str:
    parts = [
        text(10, 18, "Milliseconds for a tick. Shorter is better; each group has its own scale.")
    ]
    for n, (name, color) in enumerate(COLORS.items()):
        parts += [bar(LEFT + 90 * n, 28, 14, color), text(LEFT + 90 * n + 19, 37, name)]
    for n, (title, times) in enumerate(rows.items()):
        top = TOP + n * 5 * BAR
        parts.append(text(LEFT - 10, top + 2 * BAR + 3, title, 'text-anchor="end"'))
        for k, (time, color) in enumerate(zip(times, COLORS.values(), strict=True)):
            width, y = WIDTH * time / max(times), top + k * BAR
            parts += [
                bar(LEFT, y, width, color),
                text(LEFT + width + 5, y + 9, f"{time:.3g}", 'font-size="10"'),
            ]
    size = f'width="{LEFT + WIDTH + 50}" height="{TOP + len(rows) * 5 * BAR}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def cells(line: str) -> list[str]:
    """Empty for a line that is no row, or is the rule under a heading."""
    return [cell.strip() for cell in line.split("|")[1:-1]] if line.startswith("| ") else []


def updated(page: list[str], log: list[str]) -> list[str]:
    rows = {cells(line)[0]: line for line in log if cells(line)}
    if unknown := rows.keys() - {cells(line)[0] for line in page if cells(line)}:
        sys.exit(f"publish.py: the page has no row for: {'; '.join(sorted(unknown))}")
    return [rows.get(cells(line)[0], line) if cells(line) else line for line in page]


def comparisons(page: list[str]) -> dict[str, list[float]]:
    """The milliseconds of each engine, in the first table, but for the variants of a row."""
    heading = next(n for n, line in enumerate(page) if cells(line)[:2] == ["Work", "Holm"])
    rows = [cells(line) for line in page[heading + 2 : page.index("", heading)]]
    return {
        name: [float(number) * MILLISECONDS[unit] for number, unit in map(str.split, rest[:4])]
        for name, *rest in rows
        if not name.endswith(("both cores", "cold"))
    }


if __name__ == "__main__":
    path = DOCS / "performance.md"
    page = updated(path.read_text().splitlines(), Path(sys.argv[1]).read_text().splitlines())
    path.write_text("\n".join([*page, ""]))
    (DOCS / "pictures/peers.svg").write_text(draw(comparisons(page)))
