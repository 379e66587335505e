"""The benchmark of particles, for ./dev bench. docs/performance.md has the method."""

import tempfile
import time
from pathlib import Path
from statistics import median

from shipped import report, start

CAMERA = {"Transform": {"position": [0, 3, 9]}, "Camera": {}}
SMALL = {"life": 2, "size": 0.04, "speed": 4, "spread": 50}


def measure(name: str, emitters: list[dict[str, object]]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        start(
            folder, ["particles"], [CAMERA, *emitters], '[options.renderer]\nquality = "low"'
        ) as game,
    ):
        game.step(150)
        begun = time.perf_counter()
        game.step(600)
        tick = (time.perf_counter() - begun) / 0.6
        found = []
        for _ in range(12):
            game.screenshot(Path(folder) / "a.png")
            game.step()
            found.append(game.resource("Statistics"))
    report(f"{name}: a tick and a frame", f"{tick:.2f} ms")
    report("  the run that takes a picture", f"{median(each['take_ms'] for each in found):.2f} ms")
    device = found[0]["device"].split()[0]
    report(f"  drawing it, on {device}", f"{median(each['draw_ms'] for each in found):.1f} ms")


def main() -> None:
    measure("no particles", [])
    for count in (1, 1000):
        emitters: list[dict[str, object]] = [
            {
                "Transform": {"position": [n % 9 - 4 * (count > 1), 0, 0]},
                "Emitter": SMALL | {"rate": 50_000 / count},
            }
            for n in range(count)
        ]
        measure(f"100,000 particles, {count:,} emitting", emitters)


if __name__ == "__main__":
    main()
