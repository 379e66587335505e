"""What the manual shows of the files and reports that `holm` writes has their keys."""

import json
import tomllib

from fixtures.package_sources import register
from fixtures.snippets import snippets


def keys_of(value):
    return {key: keys_of(each) for key, each in value.items()} if isinstance(value, dict) else None


def test_status_and_build(built_game):
    status, build = map(json.loads, snippets("reports"))
    game = built_game("tests/tools/bouncing")
    for shown, printed, listing in [
        (status, game.play(1)[0], "plugins"),
        (build, game.holm("build", "--json").json(), "packages"),
    ]:
        printed[listing] = {name: printed[listing][name] for name in shown[listing]}
        assert keys_of(shown) == keys_of(printed)


def test_the_lock(game):
    [shown] = map(tomllib.loads, snippets("lock"))
    game.add_package("ai", manifest='version = "0.1.0"', deps=["pulleys"])
    game.configure()
    register(game, "pulleys", "1.0.0")
    game.holm("install")
    written = tomllib.loads(game.read("holm.lock"))
    del written["packages"]["core"]
    for lock in (shown, written):
        assert lock["packages"]["pulleys"].pop("hash").startswith("xxh128:")
    assert shown == written
