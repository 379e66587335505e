"""What the protocol's optional extras could get wrong: batches, written rows and spares."""

import os

import holm
import numpy as np
from conform_types import Bank, Counter, Frozen, Options, Poke, Pulse, Tile
from holm import Context, Entity, Optional, With
from shorthands import stall, trip

if starts := os.environ.get("CONFORM_STARTS"):
    with open(starts, "a") as log:
        log.write(f"{os.getpid()}{' spare' if 'HOLM_SPARE' in os.environ else ''}\n")


def mix(counters: holm.Array, factor: int, addend: object) -> None:
    counters["value"] = (counters["value"] * factor + addend) % 1000003


@holm.system(stage="combat", writes=[Counter])
def first(ctx: Context) -> None:
    drawn = ctx.rng().below(100)
    for counters in ctx.query(Counter):
        mix(counters, 3, drawn)


@holm.system(stage="combat", after="first", writes=[Counter, Pulse], commands=True)
def second(ctx: Context) -> None:
    for counters in ctx.query(Counter):
        mix(counters, 5, ctx.tick)
        for counter in counters:
            match ctx.tick:
                case 6:
                    ctx.send(Pulse(60))
                case 9:
                    counter["made"] = f"second-{ctx.tick}"
                case 12 | 13:
                    counter["other"] = ctx.commands.spawn_batch(20, Frozen)[-1]
                case 15:
                    holm.post(Pulse(150))
                case 18:
                    counter["copied"] = ctx.options(Options).greeting
                case 21:
                    ctx.commands.spawn(Counter)
    trip(f"second-{ctx.tick}")
    stall(f"stall-{ctx.tick}")


@holm.system(stage="combat", after="second", reads=[Bank], writes=[Counter])
def third(ctx: Context) -> None:
    for counters in ctx.query(Counter):
        mix(counters, 7, ctx.tick + ctx.resource(Bank)["coins"] + ctx.alive(counters["other"]))
        if ctx.tick in (9, 18):
            counters["later"] = [f"{text}third-{ctx.tick}" for text in counters["later"]]
    trip(f"third-{ctx.tick}")


@holm.system(stage="combat", after="third", reads=[Pulse], writes=[Counter])
def fourth(ctx: Context) -> None:
    for counters in ctx.query(Counter):
        mix(counters, 11, ctx.events(Pulse)["amount"].sum())


@holm.on(Poke, stage="input", reads=[With(Frozen)], writes=[Tile])
def poke(ctx: Context, poke: Poke) -> None:
    if poke.way > 5:
        return
    ctx.get(Tile, poke.entity)["value"] += 1
    match poke.way:
        case 0:
            ctx.get(Tile, poke.other)["value"] += 1
        case 1:
            ctx.query(Entity, Optional(Tile), With(Tile)).get(poke.other)[1]["value"] += 1
        case 2:
            ctx.set(Tile, poke.other, Tile(ctx.get(Tile, [poke.other])["value"][0] + 1))
        case 3:
            for tag in (With(Frozen), holm.Without(Frozen)):
                for entities, tiles in ctx.query(Entity, Tile, With(Tile), tag):
                    tiles["value"] += entities == poke.other
        case _:
            for entities, tiles in ctx.query(Entity, Tile):
                tiles["value"] += entities == poke.other


all_tiles = holm.Query(Entity, holm.Write(Tile))


@holm.on(Poke, stage="input", queries=[all_tiles])
def overwrite(ctx: Context, poke: Poke) -> None:
    if poke.way == 6:
        # The null entity has no tile, so nothing is written for it.
        entities = np.array([poke.entity, 0, poke.other], np.uint64)
        tiles = ctx.query(all_tiles).get(entities)[1].copy()
        tiles["value"] += 1
        ctx.query(all_tiles).set(entities, tiles)


@holm.on(Poke, stage="input", writes=["conform.Tile"])
def untyped(ctx: Context, poke: Poke) -> None:
    if poke.way < 7:
        return
    ctx.get("conform.Tile", poke.entity)["value"] += 1
    if poke.way == 7:
        ctx.get("conform.Tile", poke.other)["value"] += 1
        return
    for entities, tiles in ctx.query(Entity, "conform.Tile"):
        tiles["value"] += entities == poke.other
