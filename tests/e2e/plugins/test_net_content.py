"""A client has its server's content, whatever its own files say."""

import json
import shutil

import pytest

from fixtures.networks import Server


@pytest.fixture
def camp(built_game):
    game = built_game("tests/e2e/games/camp")
    game.write(
        "schemas/references.json", '[{"type": "camp.Diary", "field": "text", "x-ref": "songs"}]'
    )
    return game


@pytest.fixture
def copy(camp, make_game):
    """The game as another machine has it."""
    other = make_game("copy")
    shutil.copytree(camp.path, other.path, symlinks=True, dirs_exist_ok=True)
    return other


def songs(peer):
    return {each["id"]: each["verses"] for each in peer.game.resource("Songs")["records"]}


def compose(folder, **verses):
    folder.write("data/songs.json", json.dumps([{"id": k, "verses": v} for k, v in verses.items()]))


def test_an_edit_reaches_those_who_play_and_those_who_join_later_with_the_old_files(camp, copy):
    server = Server(camp)
    ann = server.join("Ann", folder=copy)
    server.game.pause()
    compose(camp, shanty=9, dirge=2)
    ann.until(lambda: songs(ann) == {"shanty": 9, "dirge": 2})
    assert ann.run.output.count("playing as") == 1

    server.game.resume()
    server.kill("net")
    compose(camp, dirge=1)
    server.until(lambda: songs(server) == {"dirge": 1})
    bob = server.join("Bob", folder=copy)
    assert songs(bob) == {"dirge": 1}
    ann.until(lambda: songs(ann) == {"dirge": 1})


def test_a_client_keeps_the_servers_through_its_own_edits_kills_resets_and_swaps(camp, copy):
    server = Server(camp)
    ann = server.join("Ann", "--watch", folder=copy)
    compose(camp, shanty=9)
    ann.until(lambda: songs(ann) == {"shanty": 9})
    compose(copy, shanty=1)
    ann.kill("content")
    ann.kill("net")
    ann.run.wait_for_text("playing as Ann", 2)
    ann.run.wait_for_ticks(90)
    assert songs(ann) == {"shanty": 9}
    assert "reloaded" not in ann.run.output

    ann.game.reset()
    ann.run.wait_for_text("playing as Ann", 3)
    ann.until(lambda: songs(ann) == {"shanty": 9})
    copy.write("schemas/references.json", "[]")
    ann.until(lambda: ann.game.status().plugins["content"].swaps > 0)
    ann.run.wait_for_text("playing as Ann", 4)
    ann.until(lambda: ann.is_connected() and songs(ann) == {"shanty": 9})


def test_a_rename_on_the_server_changes_a_clients_ids_once(camp):
    compose(camp, shanty=1, dirge=2)
    server = Server(camp)
    ann = server.join("Ann")
    server.until(lambda: len(server.game.query("Diary", "Player")) == 1)
    server.game.set(server.players()["Ann"], "Diary", {"text": "shanty"})
    for old, new in [("shanty", "spare"), ("dirge", "shanty"), ("spare", "dirge")]:
        camp.holm("rename", "songs", old, new)
    ann.until(lambda: songs(ann) == {"dirge": 1, "shanty": 2})
    server.assert_replicated_to(ann)
    assert list(ann.game.query("Diary", "Player")["Diary"]["text"]) == ["dirge"]


def test_content_that_does_not_fit_a_clients_schemas_ends_it_with_the_cause(camp, copy):
    server = Server(camp, "--watch")
    ann = server.join("Ann", folder=copy)
    camp.write("data/songs.json", '[{"id": "shanty", "verses": "many"}]')
    schema = {"properties": {"id": {"type": "string"}, "verses": {"type": "string"}}}
    camp.write("plugins/camp/schemas/songs.schema.json", json.dumps({"type": "object", **schema}))
    assert "does not fit this game's schemas" in ann.run.wait(1).errors
