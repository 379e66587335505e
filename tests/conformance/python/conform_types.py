from enum import IntEnum
from typing import Annotated

import holm


@holm.enum(holm.i16)
class Mood(IntEnum):
    calm = 0
    angry = -3
    asleep = 300


@holm.struct
class Point:
    x: holm.f32 = 0
    y: holm.f32 = 0


@holm.struct
class Label:
    weight: holm.u8 = 9
    name: str = ""


@holm.component
class Everything:
    flag: bool = True
    tiny: holm.i8 = -8
    small: holm.i16 = -16
    medium: holm.i32 = -32
    large: holm.i64 = -9007199254740995
    byte: holm.u8 = 8
    word: holm.u16 = 16
    dword: holm.u32 = 32
    qword: holm.u64 = 18446744073709551613
    single: holm.f32 = 0.5
    wide: holm.f64 = 0.1
    mood: Mood = Mood.angry
    other: holm.Entity = holm.field()
    grid: tuple[holm.i32, holm.i32, holm.i32] = (1, 2, 3)
    at: Point = holm.field(Point(1, 2))
    corners: tuple[Point, Point] = holm.field()
    text: str = "héllo"
    numbers: list[holm.i32] = holm.field([4, 5])
    words: list[str] = holm.field()
    labels: list[Label] = holm.field()


@holm.component(attributes={"replicated": ""})
class Position:
    x: holm.f32 = holm.field(attributes={"unit": "m"})
    y: holm.f32 = 0


@holm.component
class Velocity:
    x: holm.f32
    y: holm.f32


@holm.component
class Boost:
    factor: holm.f32 = 2


@holm.component
class Frozen:
    pass


@holm.component(transient=True)
class Scratch:
    value: holm.u32


@holm.resource
class Bank:
    coins: holm.u32 = 10
    open: bool = True


@holm.enum(holm.u8)
class Verb(IntEnum):
    spawn = 0
    despawn = 1
    add = 2
    remove = 3
    adopt = 4
    orphan = 5
    scene = 6
    look = 7
    ping = 8
    ask = 9
    pay = 10
    shut = 11
    post = 12
    fail = 13
    mail = 14


@holm.event
class Order:
    verb: Verb
    coins: holm.u32
    entity: holm.Entity
    other: holm.Entity


@holm.event
class Ping:
    text: str


@holm.message
class Question:
    entity: holm.Entity


@holm.message
class Weight:
    x: holm.f32
    text: str


@holm.message
class Amount:
    coins: holm.u32


@holm.component
class Counter:
    value: holm.u32
    other: holm.Entity
    made: str
    copied: str
    later: str


@holm.event
class Pulse:
    amount: holm.u32


@holm.component
class Tile:
    value: holm.u32
    filler: Annotated[list[holm.u64], holm.Length(31)] = holm.field()


@holm.event
class Poke:
    way: holm.u8
    entity: holm.Entity
    other: holm.Entity


@holm.options
class Options:
    bodies: holm.u32 = 3
    greeting: str = "hello"
    steps: list[holm.f32] = holm.field()
    fuses: str = ""


@holm.enum(holm.u8, formerly={"fine": "good"})
class Grade(IntEnum):
    plain = 0
    fine = 1


@holm.component(formerly="Shield")
class Armour:
    grade: Grade
    strength: holm.i64 = holm.field(formerly="power")
    polish: holm.f32 = 1.5


@holm.component
class Health:
    percent: holm.u8
    name: str


@holm.message
class OldHealth:
    name: str
    fraction: holm.f32


@holm.resource
class Score:
    points: holm.u32
