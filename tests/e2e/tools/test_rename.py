"""`holm rename` changes every use of an id or none, and no other byte but its history's."""

import json
import random
import signal
import subprocess

import pytest

from fixtures import games
from fixtures.content_game import make_content_game, problems

HISTORY = "data/holm.renames"

ITEMS = """\
[ // The rope is a "rope".
  { "id":"rope",  "name": "rope" },
  { "id": "net", "made_of" : "rope", "parts": ["rope", "net"], "swaps": { "rope": 2 } }
]
"""


@pytest.fixture
def store(game):
    make_content_game(game, ITEMS)
    game.write("data/items/map.json", '{ "id": "map", "story": "A [[rope]], not a rope." }')
    game.write("lore/sea.txt", "[[rope]] and [[net]]\n")
    return game


def files_of(store):
    return {name: text for name, text in games.files_of(store).items() if name != HISTORY}


def refusal(store, *words):
    before = games.files_of(store)
    errors = store.holm("rename", *words, status=1).errors
    assert games.files_of(store) == before
    return errors


def test_a_dry_run_lists_what_a_rename_then_changes(store):
    before = files_of(store)
    places = ["data/items.json:2", *["data/items.json:3"] * 3]
    places = ["data/items/map.json:1", *places, "lore/sea.txt:1"]
    dry = store.holm("rename", "items", "rope", "cord", "--dry-run").output
    assert dry.splitlines() == [*places, 'Would rename "rope" to "cord" at 6 places in 3 files']
    assert games.files_of(store) == before

    (store.path / "data/items.json").chmod(0o640)
    done = store.holm("rename", "items", "rope", "cord", "--json").json()
    assert [f"{each['file']}:{each['line']}" for each in done["places"]] == places
    assert files_of(store) == before | {
        "data/items.json": b'[ // The rope is a "rope".\n  { "id":"cord",  "name": "rope" },\n'
        b'  { "id": "net", "made_of" : "cord", "parts": ["cord", "net"], '
        b'"swaps": { "cord": 2 } }\n]\n',
        "data/items/map.json": b'{ "id": "map", "story": "A [[cord]], not a rope." }',
        "lore/sea.txt": b"[[cord]] and [[net]]\n",
    }
    assert (store.path / "data/items.json").stat().st_mode & 0o777 == 0o640


def test_what_would_lose_or_mix_up_records_is_refused(store):
    assert '"net" is already in items' in refusal(store, "items", "rope", "net")
    assert 'did you mean "rope"?' in refusal(store, "items", "rpoe", "cord")
    assert 'did you mean "items"?' in refusal(store, "item", "rope", "cord")
    assert "cannot be an id" in refusal(store, "items", "rope", "two\nlines")
    assert "would not find" in refusal(store, "items", "rope", "a]b")

    store.write("data/items/broken.json", '[{"id": "raft", "made_of": "rope",}]')
    assert "that may hide a use" in refusal(store, "items", "rope", "cord")
    store.write("data/items/broken.json", '[{"id": "raft", "made_fo": "rope"}]')
    assert "that may hide a use" in refusal(store, "items", "rope", "cord")

    store.write("data/items/broken.json", '[{"id": "raft", "made_of": "rope", "price": -1}]')
    (store.path / "lore/sea.txt").chmod(0o444)
    assert "lore/sea.txt:1: the file is read-only" in refusal(store, "items", "rope", "cord")
    (store.path / "lore/sea.txt").chmod(0o644)
    store.holm("rename", "items", "rope", "cord")
    assert len(problems(store)) == 1


def test_a_package_from_the_registry_is_never_edited(store, make_game):
    source = make_game("source")
    source.add_package(
        "boats", {"data/items.json": '[{"id": "raft", "made_of": "rope"}]'}, 'version = "1.0.0"'
    )
    store.holm("add", source.path / "plugins/boats")
    store.configure(plugins=["boats"])
    assert "is not the game's to edit" in refusal(store, "items", "rope", "cord")
    store.holm("rename", "items", "net", "web")


class Writer:
    """Random files in random styles. With one seed, they differ only in how ids are spelt."""

    def __init__(self, seed, ids):
        self.rng = random.Random(seed)
        self.ids = ids

    def gap(self):
        return self.rng.choice(["", " ", "\n", "\t", ' /* "rope" */ ', " // [[rope]]\n"])

    def id(self):
        return self.ids[self.rng.randrange(len(self.ids))]

    def text(self, value):
        return self.gap() + json.dumps(value, ensure_ascii=False) + self.gap()

    def record(self, own):
        keys = self.rng.sample(range(len(self.ids)), 2)
        fields = [
            f'"made_of":{self.text(self.id())}',
            f'"name":{self.text("rope")}',
            f'"parts":[{self.text(self.id())},{self.text(self.id())}]',
            '"swaps":{' + ",".join(self.text(self.ids[key]) + ":1" for key in keys) + "}",
            f'"story":"\\u00e9\\ud83d\\ude00\\n rope '
            f'[[{json.dumps(self.id(), ensure_ascii=False)[1:-1]}]]"',
        ]
        fields = [*self.rng.sample(fields, self.rng.randrange(6)), f'"id":{self.text(own)}']
        self.rng.shuffle(fields)
        return "{" + ",".join(self.gap() + field for field in fields) + "}"

    def files(self):
        texts = {"lore/sea.txt": f"rope\n[[{self.id()}]] é [[{self.id()}]]\n"}
        for n in range(2):
            records = ",".join(self.record(own) for own in self.ids[n::2])
            texts[f"data/items/{n}.json"] = f"{self.gap()}[{records}]{self.gap()}"
        return {name: self.saved(text) for name, text in texts.items()}

    def saved(self, text):
        ending = self.rng.choice(["\n", "\r\n"])
        return (self.rng.choice(["", "\ufeff"]) + text.replace("\n", ending)).encode()


def test_a_rename_gives_the_files_that_would_have_been_typed_with_the_new_id(store):
    words = ["rope", "ropes", "ro", "épée", 'a "b"', "c\\d", "e/*f*/", "😀", "it's", "id", "a b"]
    store.write("data/items.json", "[]")
    (store.path / "data/items/map.json").unlink()
    for seed in range(60):
        new, *ids = random.Random(seed).sample(words, 6)
        for name, text in Writer(seed, ids).files().items():
            (store.path / name).write_bytes(text)
        expected = files_of(store) | Writer(seed, [new, *ids[1:]]).files()
        store.holm("rename", "items", ids[0], new)
        assert files_of(store) == expected, seed


# Kills the process at the Nth of its calls that change what is on disk.
TRIPWIRE = """
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

static void step(void) {
  static int steps;
  if (++steps == atoi(getenv("STEPS"))) raise(SIGKILL);
}
#define REAL(name) (step(), (int (*)())dlsym(RTLD_NEXT, #name))
int fsync(int file) { return REAL(fsync)(file); }
int rename(const char* from, const char* to) { return REAL(rename)(from, to); }
int unlink(const char* path) { return REAL(unlink)(path); }
"""


@pytest.fixture
def killed_at(tmp_path):
    library = tmp_path / "tripwire.so"
    command = ["cc", "-std=gnu17", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=TRIPWIRE, text=True, check=True)
    return lambda steps: {"LD_PRELOAD": str(library), "STEPS": str(steps)}


def test_a_rename_killed_at_any_step_is_whole_or_undone(store, killed_at):
    before = files_of(store)
    store.holm("rename", "items", "rope", "cord")
    after = files_of(store)
    store.holm("rename", "items", "cord", "rope")
    (store.path / HISTORY).unlink()

    halfway = 0
    for steps in range(1, 100):
        ended = store.holm("rename", "items", "rope", "cord", env=killed_at(steps), status=None)
        if ended.status == 0:
            break
        assert ended.status == -signal.SIGKILL
        left = {name: files_of(store)[name] for name in before}
        halfway += left not in (before, after)
        # What undoes it may be killed too.
        store.holm("rename", "items", "net", "web", "--dry-run", env=killed_at(4), status=None)
        store.holm("rename", "items", "net", "web", "--dry-run")
        assert files_of(store) in (before, after), steps
        assert (store.path / HISTORY).exists() == (files_of(store) == after), steps
        if files_of(store) == after:
            store.holm("rename", "items", "cord", "rope")
            (store.path / HISTORY).unlink()
    assert halfway >= 2
    assert files_of(store) == after


def test_an_edit_after_a_killed_rename_is_kept(store, killed_at):
    for steps in range(1, 100):
        store.holm("rename", "items", "rope", "cord", env=killed_at(steps), status=None)
        if "cord" in store.read("data/items/map.json"):
            break
    store.replace("data/items/map.json", "not a", "never a")
    found = problems(store)
    assert "was edited since and is left as it is" in found[0]
    assert 'no "cord" in items' in found[1]
    assert "never a" in store.read("data/items/map.json")
    assert store.read("data/items.json") == ITEMS
