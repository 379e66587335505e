"""One plugin in each language, in as many editions as a test wants, and a watch over its game.

Its `start` spawns one entity. Each of its three systems writes the edition into its Marks.
"""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path
from string import Template


@dataclass
class Field:
    name: str
    kind: str
    default: float = 0
    formerly: str = ""


STATS = (Field("health", "i16"), Field("speed", "f32"))

CPP = """
#include <cstdint>
#include <cstdlib>
#include <holm/holm.hpp>

using i16 = std::int16_t;
using i32 = std::int32_t;
using f32 = float;
using f64 = double;
struct Stats { $fields };
HOLM_COMPONENT(Stats, $names);
$extra
struct Marks { i32 ticked = 0, dozed = 0, poked = 0; };
HOLM_COMPONENT(Marks, ticked, dozed, poked);

HOLM_PLUGIN(plugin) {
  $opening
  plugin.start([](holm::Commands& commands) { commands.spawn(Stats{}, Marks{}); });
  plugin.system("tick", [](holm::Query<Marks> all) {
    $ticking
    all.each([](Marks& marks) { marks.ticked = $edition; });
  });
  plugin.system("doze", {.tick = holm::Every(1)}, [](holm::Query<Marks> all) {
    all.each([](Marks& marks) { marks.dozed = $edition; });
  });
  plugin.system("poke", {.tick = holm::Manual()}, [](holm::Query<Marks> all) {
    all.each([](Marks& marks) { marks.poked = $edition; });
  });
}
"""

RUST = """
use holm::prelude::*;

#[derive(Component, Clone, Copy)]
#[repr(C)]
struct Stats { $fields }
impl Default for Stats { fn default() -> Self { $opening Self { $defaults } } }
$extra
#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Marks { ticked: i32, dozed: i32, poked: i32 }

#[hook(start)]
fn begin(mut commands: Commands) { commands.spawn((Stats::default(), Marks::default())); }
#[system]
fn tick(mut all: Query<&mut Marks>) { $ticking for marks in &mut all { marks.ticked = $edition; } }
#[system(every = 1.0)]
fn doze(mut all: Query<&mut Marks>) { for marks in &mut all { marks.dozed = $edition; } }
#[system(manual)]
fn poke(mut all: Query<&mut Marks>) { for marks in &mut all { marks.poked = $edition; } }

holm::main!();
"""

PYTHON = """
import os
import holm
$opening

@holm.component
class Stats:
$fields
$extra
@holm.component
class Marks:
    ticked: holm.i32 = 0
    dozed: holm.i32 = 0
    poked: holm.i32 = 0

def mark(ctx, field):
    for marks in ctx.query(Marks):
        marks[field] = $edition

@holm.start
def begin(ctx):
    ctx.commands.spawn(Stats(), Marks())

@holm.system(writes=[Marks])
def tick(ctx):
    $ticking
    mark(ctx, "ticked")

@holm.system(tick=holm.Every(1), writes=[Marks])
def doze(ctx):
    mark(ctx, "dozed")

@holm.manual(writes=[Marks])
def poke(ctx):
    mark(ctx, "poked")
"""


def cpp_source(fields, migrates, **parts):
    hook = "plugin.migrate([](Stats& now) { now.speed = 77; });" if migrates else ""
    return Template(CPP).substitute(
        parts | {"opening": parts["opening"] + hook},
        fields=" ".join(f"{f.kind} {f.name} = {f.default};" for f in fields),
        names=", ".join(f.name for f in fields),
        extra="".join(
            f'HOLM_FIELD_FORMERLY(Stats, {f.name}, "{f.formerly}");' for f in fields if f.formerly
        ),
    )


def rust_source(fields, migrates, **parts):
    def declare(field):
        attribute = f'#[holm(formerly = "{field.formerly}")] ' if field.formerly else ""
        return f"{attribute}{field.name}: {field.kind}"

    return Template(RUST).substitute(
        parts,
        fields=", ".join(map(declare, fields)),
        defaults=", ".join(f"{f.name}: {f.default}{f.kind}" for f in fields),
        extra="#[hook(migrate)] fn carry(now: &mut Stats) { now.speed = 77; }" if migrates else "",
    )


def python_source(fields, migrates, **parts):
    def declare(field):
        former = [field.formerly] if field.formerly else []
        value = f"holm.field(default={field.default}, formerly={former})"
        return f"    {field.name}: holm.{field.kind} = {value}"

    hook = '@holm.migrate(Stats)\ndef carry(ctx, now):\n    now["speed"] = 77\n'
    return Template(PYTHON).substitute(
        parts, fields="\n".join(map(declare, fields)), extra=hook if migrates else ""
    )


CARGO = """
    [package]
    name = "probe"
    version = "0.1.0"
    edition = "2024"

    [dependencies]
    holm = "0.1"
    deps = "0.0.0"

    [workspace]
"""

# The file, how it is made, and a statement that ends the process.
LANGUAGES = {
    "cpp": ("probe.cpp", cpp_source, "std::_Exit(9);"),
    "rust": ("src/main.rs", rust_source, "if true { std::process::exit(9); }"),
    "python": ("plugin.py", python_source, "os._exit(9)"),
}


class Probe:
    def __init__(self, game, language):
        file, self._source, self._exit = LANGUAGES[language]
        self.game = game
        self.file = f"plugins/probe/{file}"
        game.add_package("probe", {"Cargo.toml": CARGO} if language == "rust" else {})
        game.configure()
        self.save(1)

    def source(self, edition, fields=STATS, migrates=False, dies=None):
        """`dies` is "opening", before it shakes hands, or "ticking"."""
        places = {place: self._exit if dies == place else "" for place in ["opening", "ticking"]}
        return self._source(fields, migrates, edition=edition, **places)

    def save(self, *arguments, **settings):
        save(self.game, self.file, self.source(*arguments, **settings))


def save(game, file, text):
    """By a rename, as many editors do."""
    (game.path / file).parent.mkdir(parents=True, exist_ok=True)
    game.write(".saving", text).rename(game.path / file)


def marks(running):
    (entity,) = running.query("Marks")
    return entity["probe.Marks"]


def children_of(pid):
    """The oldest first."""
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = stat.read_text().rpartition(")")[2].split()
            if int(fields[1]) == pid:
                children.append((int(fields[19]), int(stat.parent.name)))
    return [child for _, child in sorted(children)]


class Watch:
    """A `holm watch --json`, and the events in which something happened."""

    def __init__(self, game, *flags):
        self.process = game.spawn("watch", "--json", *flags)
        self.process.wait_for_text("Watching for changes")
        self._taken = len(self._events())

    def _events(self):
        events = map(json.loads, self.process.output.split("\n")[:-1])
        deeds = ["message", "swapped", "added", "removed"]
        return [each for each in events if any(each.get(deed) for deed in deeds)]

    def next(self, result):
        self.process.wait_until(lambda: len(self._events()) > self._taken)
        event = self._events()[self._taken]
        self._taken += 1
        assert event["result"] == result, event
        return event
