"""The benchmarks' plugin in Python."""

import os
import time
from pathlib import Path

import holm
import numpy as np

BODIES = int(os.environ.get("BODIES", "0"))
DOOM = os.environ.get("DOOM")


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
    velocities = holm.array(Velocity, BODIES, x=index % 1000, y=index % 7 - 3, z=0.5)
    return holm.array(Position, BODIES), velocities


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
    if DOOM and Path(DOOM).exists():
        Path(DOOM).unlink()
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
