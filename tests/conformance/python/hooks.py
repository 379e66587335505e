import holm
import numpy as np
from conform_types import Health, OldHealth, Options, Ping, Position, Score, Velocity
from holm import Context
from shorthands import note, trip

from deps.partner import Note


@holm.start(writes=[Note])
def start(ctx: Context) -> None:
    print("start")
    options = ctx.options(Options)
    count, index = options.bodies, np.arange(options.bodies)
    positions = holm.array(Position, count, x=index)
    bodies = ctx.commands.spawn_batch(count, positions, holm.array(Velocity, count, x=index % 3))
    note(ctx, "start", values=[bodies[0], bodies[-1]])
    note(ctx, "options", options.greeting, [*options.steps, holm.plugin().tick_rate])
    trip("start")


@holm.create(reads=[Position])
def create(ctx: Context) -> None:
    print("create", ctx.query(Position).count())


@holm.save
def save(ctx: Context) -> bytes:
    print("save")
    return bytes([0x00, 0xFF, ctx.tick % 256])


@holm.load
def load(ctx: Context, state: bytes) -> None:
    print("load", state.hex())


@holm.reset
def reset(ctx: Context) -> None:
    print("reset")


@holm.dispose
def dispose(ctx: Context) -> None:
    print("dispose")


@holm.migrate(Health, old=OldHealth)
def to_percent(ctx: Context, old: holm.Array, now: holm.Array) -> None:
    now["percent"] = old["fraction"] * 100
    trip("migrate")


@holm.migrate(Score)
def compensate(ctx: Context, now: holm.Array) -> None:
    now["points"] += 1000


@holm.backend
def frames(frame: holm.NextFrame) -> None:
    if frame.tick == 3:
        trip("backend")
    frame.send(Ping("flat out" if frame.flat_out else "frame"))
    frame.set_dt(0.1875)
    if frame.tick >= 6:
        frame.quit()
