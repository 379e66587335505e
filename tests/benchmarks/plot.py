"""plot.py build/peers.tsv docs/pictures/peers.svg draws the warm figures of ./dev bench peers."""

import sys
from pathlib import Path

COLORS = {"Holm": "#d9622b", "Bevy": "#4a6fa5", "flecs": "#5a9c6e", "plain loop": "#9a9a9a"}
LEFT, WIDTH, BAR, TOP = 150, 460, 11, 52


def text(x, y, words, more=""):
    return f'<text x="{x:.0f}" y="{y}" {more}>{words}</text>'


def bar(x, y, width, color):
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR - 1}" fill="{color}"/>'


def draw(rows):
    parts = [
        text(10, 18, "Milliseconds for a tick. Shorter is better; each group has its own scale.")
    ]
    for n, (name, color) in enumerate(COLORS.items()):
        parts += [bar(LEFT + 90 * n, 28, 14, color), text(LEFT + 90 * n + 19, 37, name)]
    for n, (title, _, *seconds) in enumerate(rows):
        times, top = [1000 * float(each) for each in seconds], TOP + n * 5 * BAR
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


if __name__ == "__main__":
    table = [line.split("\t") for line in Path(sys.argv[1]).read_text().splitlines()]
    Path(sys.argv[2]).write_text(draw([row for row in table if row[1] in ("warm", "paced")]))
