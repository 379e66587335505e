"""The benchmark of the package physics, for ./dev bench. docs/performance.md has the method."""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from holm import control
from shipped import report, start

SHIPPED = Path(__file__).resolve().parents[3] / "build/shipped"
GROUND = {"Transform": {"position": [0, -0.5, 0], "scale": [1000, 1, 1000]}, "Collider": {}}
WARM_UP, TICKS, TURN = 40, 80, 20
RAYS = """
import time

import holm
from deps.physics import Ray, cast

@holm.resource
class Timing:
    seconds: float = 0.0

@holm.message
class Batch:
    count: int = 1

@holm.manual(writes=[Timing], asks=[cast])
def shoot(ctx: holm.Context, batch: Batch) -> None:
    rays = holm.array(Ray, batch.count)
    rays["origin"] = [(n % 14, 5, n // 14 % 14) for n in range(batch.count)]
    rays["direction"] = (0, -1, 0)
    begun = time.perf_counter()
    hits = ctx.ask(cast, rays).value
    ctx.resource(Timing)["seconds"] = time.perf_counter() - begun
    assert hits["entity"].all()
"""


def timed(action: Callable[[], object]) -> float:
    """In milliseconds."""
    begun = time.perf_counter()
    action()
    return (time.perf_counter() - begun) * 1000


def timed_steps(game: control.Game, ticks: int) -> float:
    """Without the call from Python, which is no part of a tick."""
    call = min(timed(game.pause) for _ in range(3))
    return timed(lambda: game.step(ticks)) - call


def bare_program() -> Path:
    """Built as Holm builds the package, and so from the same build of Rapier."""
    command = [
        "cargo",
        "build",
        "--quiet",
        "--release",
        "--package",
        "physics",
        "--example",
        "bare",
    ]
    command += ["--config", "config.toml", "--target-dir", str(SHIPPED / "cargo")]
    subprocess.run(command, cwd=SHIPPED / "work/physics/cargo", check=True)
    return SHIPPED / "cargo/release/examples/bare"


def pile(count: int) -> list[list[float]]:
    """Eight layers, each askew on the last, so that they go on tumbling."""
    side = math.ceil(math.sqrt(count / 8))
    cells = [(n % side, n // side**2, n // side % side) for n in range(count)]
    return [
        [1.3 * x + 0.14 * math.sin(n) + 0.45 * y, 0.6 + 1.3 * y, 1.3 * z + 0.14 * math.cos(n)]
        for n, (x, y, z) in enumerate(cells)
    ]


def box(position: list[float]) -> dict[str, object]:
    return {"Transform": {"position": position}, "Collider": {}, "Body": {}}


@contextlib.contextmanager
def game_of(entities: list[dict[str, object]], has_rays: bool = False) -> Iterator[control.Game]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "rays").mkdir()
        (Path(folder) / "rays/manifest.toml").write_text('name = "rays"\n[deps]\nphysics = "*"\n')
        (Path(folder) / "rays/plugin.py").write_text(RAYS)
        with start(folder, json.dumps(["./rays" if has_rays else "physics"]), entities) as game:
            yield game


def take_turns(
    game: control.Game, program: Path, positions: list[list[float]]
) -> tuple[float, float]:
    """From the start of the pile: the mean tick of the game, and the mean step of the library."""
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as bare:
        print(
            len(positions),
            *(" ".join(map(str, one)) for one in positions),
            sep="\n",
            file=bare.stdin,
        )

        def bare_steps(steps: int) -> float:
            assert bare.stdin and bare.stdout
            print("\n" * steps, end="", file=bare.stdin, flush=True)
            lines = [bare.stdout.readline().split() for _ in range(steps)]
            assert int(lines[-1][1]) > 0.9 * len(positions)
            return 1000 * sum(float(seconds) for seconds, _ in lines)

        game.reset()
        game.step(WARM_UP)
        bare_steps(WARM_UP)
        turns = [(timed_steps(game, TURN), bare_steps(TURN)) for _ in range(TICKS // TURN)]
    assert game.query("Body")["Body"]["velocity"].any(axis=1).mean() > 0.9
    return sum(ours for ours, _ in turns) / TICKS, sum(its for _, its in turns) / TICKS


def longest_tick(game: control.Game) -> float:
    """Against the median."""
    game.reset()
    game.step(WARM_UP)
    ticks = [timed_steps(game, 1) for _ in range(TICKS)]
    return max(ticks) / median(ticks)


def against_the_library(program: Path, count: int, rounds: int) -> bool:
    positions = pile(count)
    with game_of([GROUND, *map(box, positions)]) as game:
        results = [take_turns(game, program, positions) for _ in range(rounds)]
        spike = median(longest_tick(game) for _ in range(rounds))
    tick, step = map(median, zip(*results, strict=True))
    ratio = median(ours / its for ours, its in results)
    report(f"{count:,} boxes: a tick", f"{tick:.2f} ms")
    report("  Rapier's step alone", f"{step:.2f} ms")
    met = report("  ratio", f"{ratio:.2f}", 1.3, ratio <= 1.3)
    return met & report("  the longest tick, against the median", f"{spike:.2f}", 2, spike <= 2)


def recovery() -> bool:
    entities = [GROUND, *map(box, pile(2000))]
    with game_of(entities) as game:
        game.step(WARM_UP + 24)
        calm = game.status().hash
        game.reset()
        game.step(WARM_UP)
        times = []
        for _ in range(24):
            os.kill(game.status().plugins["physics"].pid, signal.SIGKILL)
            times.append(timed(game.step))
        assert game.status().hash == calm
    report("2,000 boxes: from a kill to the end of the tick, median", f"{median(times):.0f} ms")
    return report("  longest", f"{max(times):.0f} ms", "250 ms", max(times) < 250)


def at_rest() -> bool:
    for side, sleepers in [(20, 100), (200, 10_000)]:
        tiles = [
            {"Transform": {"position": [n % side, -0.5, n // side]}, "Collider": {}}
            for n in range(side * side)
        ]
        crates = [
            box([2 * (n % (side // 2)), 0.5, 2 * (n // (side // 2))]) for n in range(sleepers)
        ]
        with game_of([*tiles, *crates], has_rays=True) as game:
            game.step(200)
            assert not game.query("Body")["Body"]["velocity"].any()
            tick = timed(lambda: game.step(1000)) / 1000
            report(f"{len(tiles):,} fixed and {sleepers:,} asleep: a tick", f"{tick:.3f} ms")
            for count in (1, 1000):
                times = []
                for _ in range(21):
                    game.call("rays.shoot", {"count": count})
                    times.append(game.resource("Timing")["seconds"] * 1000)
                report(f"  a batch of {count:,} rays", f"{median(times):.2f} ms")
    return True


def boxes() -> bool:
    program = bare_program()
    sizes = [(200, 21), (2000, 3), (10_000, 1)]
    return all([against_the_library(program, *size) for size in sizes])  # noqa: C419


if __name__ == "__main__":
    parts = sys.argv[1:] or ["boxes", "recovery", "at_rest"]
    sys.exit(not all([globals()[name]() for name in parts]))  # noqa: C419
