"""Declarations, layouts and values, without a game."""

import ctypes
import dataclasses
import random
from enum import IntEnum
from typing import Annotated

import holm
import numpy as np
import pytest
from holm._data.heap import MessageHeap


class Side(IntEnum):
    left = -1
    right = 1


def integer(hint, c_type):
    bits = 8 * ctypes.sizeof(c_type)
    return hint, c_type, lambda seeds: c_type(seeds.getrandbits(bits)).value


HANDLE = ctypes.c_uint32 * 2
LEAVES = [
    *(integer(getattr(holm, f"i{n}"), getattr(ctypes, f"c_int{n}")) for n in (8, 16, 32, 64)),
    *(integer(getattr(holm, f"u{n}"), getattr(ctypes, f"c_uint{n}")) for n in (8, 16, 32, 64)),
    integer(holm.Entity, ctypes.c_uint64),
    (bool, ctypes.c_bool, lambda seeds: seeds.random() < 0.5),
    (holm.f32, ctypes.c_float, lambda seeds: seeds.randrange(-99, 99) / 8),
    (float, ctypes.c_double, lambda seeds: seeds.random()),
    (Side, ctypes.c_int32, lambda seeds: seeds.choice(list(Side))),
    (str, HANDLE, lambda seeds: "".join(seeds.choices("aé\0\n😀", k=seeds.randrange(5)))),
]


def random_field(seeds, depth):
    """An annotation, the same in C, and a maker of values."""
    kind = seeds.choice(["leaf", "leaf", "list", "array", "struct"]) if depth else "leaf"
    if kind == "leaf":
        return seeds.choice(LEAVES)
    if kind == "struct":
        return random_struct(seeds, depth - 1, holm.struct)
    hint, c_type, make = random_field(seeds, depth - 1)
    if kind == "list":
        return list[hint], HANDLE, lambda seeds: [make(seeds) for _ in range(seeds.randrange(3))]
    count = seeds.randint(1, 3)
    array = Annotated[list[hint], holm.Length(count)]
    return array, c_type * count, lambda seeds: [make(seeds) for _ in range(count)]


def random_struct(seeds, depth, decorator):
    fields = {f"f{nth}": random_field(seeds, depth) for nth in range(seeds.randint(1, 4))}
    hints = {name: hint for name, (hint, _, _) in fields.items()}
    cls = decorator(type(f"S{seeds.getrandbits(40)}", (), {"__annotations__": hints}))
    c_fields = [(name, c_type) for name, (_, c_type, _) in fields.items()]
    c_struct = type("C", (ctypes.Structure,), {"_fields_": c_fields})
    return cls, c_struct, lambda seeds: cls(*(make(seeds) for _, _, make in fields.values()))


def test_any_struct_is_laid_out_as_in_c_and_keeps_its_values():
    for seed in range(150):
        seeds = random.Random(seed)
        cls, c_struct, make = random_struct(seeds, 3, holm.component)
        declared, heap = cls.__holm__, MessageHeap()
        assert declared.dtype.itemsize == ctypes.sizeof(c_struct), seed
        for name, (_, offset) in declared.dtype.fields.items():
            assert offset == getattr(c_struct, name).offset, seed

        values = [make(seeds) for _ in range(3)]
        data = b"".join(declared.encode(value, heap) for value in values)
        assert declared.codec.decode_all(data, 3, heap) == values, seed

        assert holm.unpack(holm.array(cls, 2)) == [cls(), cls()], seed
        if declared.codec.has_handles:
            rows, others = holm.array(cls, 3), holm.array(cls, 3)
            rows[:] = values
            for name in declared.dtype.names:
                others[name] = rows[name]
            assert holm.unpack(others) == values, seed
            assert holm.unpack(others[1]) == values[1], seed


@holm.struct
class Item:
    name: str = "stone"
    weight: holm.u8 = 1


@holm.component
class Bag:
    owner: str = "nobody"
    room: holm.u8
    best: Item
    items: list[Item] = [Item("rope", 2)]  # noqa: RUF012
    dice: list[holm.i8]
    marks: tuple[str, str]


def test_defaults_are_not_shared_and_reach_into_structs():
    first, second = Bag(), Bag()
    first.items[0].weight = 9
    assert second == Bag("nobody", 0, Item("stone", 1), [Item("rope", 2)], [], ("", ""))


def test_strings_and_lists_in_an_array():
    bags = holm.array(Bag, 3, owner=["Ann", "Bo", "Ann"], room=[1, 2, 3], dice=[6, 6])
    assert list(bags["owner"]) == ["Ann", "Bo", "Ann"]
    assert bags[bags["owner"] == "Ann"]["room"].tolist() == [1, 3]
    assert "Bo" in bags["owner"] and "Cy" not in bags["owner"]
    bags["dice"][1:] = [[], [1, 2, 3]]
    bags[0]["dice"] += (5,)
    assert list(bags["dice"]) == [(6, 6, 5), (), (1, 2, 3)]
    bags["best"]["name"][bags["room"] > 1] = "gem"
    bags[2]["marks"][1] = "x"
    assert holm.unpack(bags[2]) == Bag(
        "Ann", 3, Item("gem"), [Item("rope", 2)], [1, 2, 3], ("", "x")
    )
    items = bags[0]["items"]
    assert (items["rope"], items["axe"], items.find("axe")) == (Item("rope", 2), Item(), None)
    with pytest.raises(ValueError, match="owner: 3 values are needed, not 2"):
        bags["owner"] = ["a", "b"]
    with pytest.raises(ValueError, match='did you mean "owner"'):
        bags["onwer"]
    with pytest.raises(TypeError, match="cannot work on strings"):
        np.concatenate([bags, bags])


@pytest.mark.parametrize(
    "bag, message",
    [
        (Bag(room=256), "Bag.room: 256 is no u8"),
        (Bag(room=1.5), "Bag.room: 1.5 is no u8"),
        (Bag(owner=b"Ann"), "Bag.owner: b'Ann' is no str"),
        (Bag(dice="123"), "Bag.dice: '123' is no list"),
        (Bag(dice=[1, 200]), "Bag.dice.1: 200 is no i8"),
        (Bag(marks=("a",)), "Bag.marks: it has 2 elements, not 1"),
        (Bag(items=[Item(weight=-1)]), "Bag.items.0.weight: -1 is no u8"),
        (Bag(best=Bag()), "Bag.best: .* does not have the fields name, weight"),
    ],
)
def test_a_value_that_does_not_fit_is_named(bag, message):
    with pytest.raises(ValueError, match=message):
        Bag.__holm__.encode(bag, MessageHeap())


@holm.component
class Tag:
    pass


@pytest.mark.parametrize(
    "body, message",
    [
        ({"__annotations__": {"x": dict}}, r"Wrong\.x: dict cannot be a field"),
        ({"__annotations__": {"x": list}}, r"Wrong\.x: list cannot be a field"),
        ({"__annotations__": {"x": int | None}}, "cannot be a field"),
        ({"__annotations__": {"x": tuple[int, float]}}, "cannot be a field"),
        ({"__annotations__": {"x": tuple[int, ...]}}, "cannot be a field"),
        ({"__annotations__": {"x": Tag}}, "has no fields"),
        ({"__annotations__": {"x": Annotated[list[int], holm.Length(10**9)]}}, "64 KiB"),
        ({"area": 1.0}, r"Wrong\.area needs an annotation"),
    ],
)
def test_an_invalid_field_is_refused(body, message):
    with pytest.raises(TypeError, match=message):
        holm.component(type("Wrong", (), body))


@pytest.mark.parametrize(
    "declare, message",
    [
        (lambda: holm.system(read=[Bag]), 'did you mean "reads"'),
        (lambda: holm.system(reads=Bag), "`reads` takes a list"),
        (lambda: holm.system(reads="a.Bag"), "`reads` takes a list"),
        (lambda: holm.system(reads=holm.With(Bag)), "`reads` takes a list"),
        (lambda: holm.system(tick=holm.Fixed), "`tick` takes"),
        (lambda: holm.system("move"), 'name="move"'),
        (lambda: holm.system(lambda: None), r"must take \(ctx\)"),
        (lambda: holm.system(lambda ctx: (yield)), "without `async` or `yield`"),
        (lambda: holm.on(lambda ctx, event: None), r"@holm.on\(Event\)"),
        (lambda: holm.start(stage="input"), "no option `stage`"),
        (lambda: holm.manual(lambda ctx, order: None), "annotate `order`"),
        (lambda: holm.enum(Side), "say how Side is stored"),
        (lambda: holm.enum(holm.u8)(Side), "Side.left does not fit"),
        (lambda: holm.component(dataclasses.make_dataclass("A", [])), "needs no @dataclass"),
    ],
)
def test_a_wrong_declaration_is_explained(declare, message):
    with pytest.raises(TypeError, match=message):
        declare()


def test_every_public_name_is_there():
    assert all(getattr(holm, name) is not None for name in holm.__all__)
    assert sorted(holm.__all__) == sorted(holm._MODULES)
