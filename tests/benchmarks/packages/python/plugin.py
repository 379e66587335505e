"""The benchmarks' plugin in Python."""

import os
import time
from pathlib import Path

import holm
import numpy as np

BODIES = int(os.environ.get("BODIES", "0"))
PAUSE = os.environ.get("PAUSE")


@holm.component
class Position:
    x: holm.f32
    y: holm.f32
    z: holm.f32


@holm.component
class Velocity:
    x: holm.f32
    y: holm.f32
    z: holm.f32


@holm.resource
class Baseline:
    seconds: holm.f64


def new_bodies() -> tuple[holm.Array, holm.Array]:
    index = np.arange(BODIES)
    return (
        holm.array(Position, BODIES, x=index % 320 - 160, y=index // 320 % 200 - 100),
        holm.array(Velocity, BODIES, x=index % 7 - 2.5, y=index % 5 - 2.5, z=index % 3 - 2.5),
    )


def advance(position: holm.Array, velocity: holm.Array, dt: float) -> None:
    position["x"] += velocity["x"] * dt
    position["y"] += velocity["y"] * dt
    position["z"] += velocity["z"] * dt


@holm.start
def populate(ctx: holm.Context) -> None:
    ctx.commands.spawn_batch(BODIES, *new_bodies())


@holm.system
def nothing(ctx: holm.Context) -> None:
    pass


@holm.system(stage="movement", reads=[Velocity], writes=[Position])
def move(ctx: holm.Context) -> None:
    for position, velocity in ctx.query(Position, Velocity):
        advance(position, velocity, ctx.dt)
    if PAUSE and Path(PAUSE).exists():
        Path(PAUSE).unlink()
        time.sleep(60)


own_bodies: list[holm.Array] = []


@holm.system(writes=[Baseline])
def private(ctx: holm.Context) -> None:
    if not own_bodies:
        own_bodies.extend(new_bodies())
    position, velocity = own_bodies
    began = time.perf_counter()
    advance(position, velocity, ctx.dt)
    ctx.resource(Baseline)["seconds"] = time.perf_counter() - began
