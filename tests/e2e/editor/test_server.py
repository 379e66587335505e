"""What `holm editor` does to files, and whom it answers."""

import json
import socket
from pathlib import Path

import pytest

from fixtures.editors import Editor
from fixtures.games import files_of

MESSY = (
    b'\xef\xbb\xbf// Goods\r\n[\r\n\t{"id":"bread" , "name":"a lo\\u0061f"}, // fresh\r\n'
    b'\t{"id":"rope", "name":"a rope", /* heavy */ "weight":3},\r\n'
    b'\t{"id":"lantern","name":"l"},\r\n\t{"id":"anvil","name":"a"}\r\n]'
)


@pytest.fixture
def editor(village_editor):
    return village_editor


def test_a_save_changes_only_the_edited_bytes_and_undo_brings_them_back(editor, game):
    items = game.path / "data/items.json"
    items.write_bytes(MESSY)
    items.chmod(0o640)
    before = files_of(game)
    editor.change("set", "items", "rope", field="weight", value=2**63 - 1)
    assert files_of(game) == before | {
        "data/items.json": MESSY.replace(b":3}", b":%d}" % (2**63 - 1))
    }
    assert items.stat().st_mode & 0o777 == 0o640

    editor.change("set", "items", "rope", field="weight")
    editor.post("add", collection="items", value={"id": "ä/b", "name": 'a "b"\n'})
    editor.post("clone", collection="actions", id="buy_anvil", to="buy_two")
    editor.post("rename", collection="items", id="rope", to="cord")
    editor.change("delete", "items", "ä/b")
    game.holm("check")
    after = files_of(game)
    assert game.read("data/actions/shop.json").count("// Nobody can carry it") == 2
    for way, goal in [("undo", before), ("redo", after)]:
        for _ in range(6):
            editor.post(way)
        assert files_of(game) == goal
        assert editor.post(way, 400) == f"there is nothing to {way}"


def test_a_file_that_has_changed_on_disk_is_not_overwritten(editor, game):
    editor.change("set", "items", "rope", field="weight", value=4)
    seen = {"collection": "items", "id": "rope"}
    seen["version"] = editor.get("record", **seen)["version"]
    game.replace("data/items.json", '"weight": 4', '"weight": 5')
    theirs = files_of(game)
    message = "data/items.json has changed on disk, and is left as it is"
    assert editor.post("set", 409, field="weight", value=6, **seen) == message
    assert editor.post("delete", 409, **seen) == message
    assert editor.post("undo", 409) == message
    assert files_of(game) == theirs


def test_a_record_cannot_be_deleted_while_it_is_used_or_might_be(editor, game):
    assert "scenes/square.json:5" in [
        f"{use['file']}:{use['line']}"
        for use in editor.get("record", collection="items", id="bread")["uses"]
    ]
    assert "is still used at" in editor.change("delete", "items", "bread", status=400)
    editor.post("clone", collection="items", id="bread", to="cake")
    game.write("data/actions/half.json", '[{"id": "eat", "condition": "has_item(\'cake\')"')
    before = files_of(game)
    assert "data/actions/half.json" in editor.change("delete", "items", "cake", status=400)
    assert files_of(game) == before


@pytest.mark.parametrize("id", ["rope", "", "a\nb", "x" * 201])
def test_a_bad_new_id_changes_nothing(editor, game, id):
    before = files_of(game)
    editor.post("add", 400, collection="items", value={"id": id, "name": "n"})
    editor.post("clone", 400, collection="items", id="bread", to=id)
    editor.post("rename", 400, collection="items", id="bread", to=id)
    assert files_of(game) == before


@pytest.mark.parametrize(
    ("typed", "results"),
    [
        ("mo|", ["money|"]),
        ("money > 1 && has|", ["money > 1 && has_item(|"]),
        ("has_item('r|')", ["has_item('rope'|)"]),
        ("quest.|", ["quest.well.|"]),
        ("quest.well.| == true", ["quest.well.done| == true", "quest.well.started| == true"]),
        ("clock.h|our > 3", ["clock.hour| > 3"]),
        ("money |", []),
    ],
)
def test_a_condition_is_completed_at_the_caret(editor, typed, results):
    before, after = typed.split("|")
    found = editor.post("condition", before=before, after=after)["completions"]
    assert sorted(f"{each['before']}|{each['after']}" for each in found) == results


def test_no_half_typed_condition_upsets_it(editor):
    text = '!(quest[\'well\'].done) && has_item("ro\\"pé", ]) == . [ ((clock.hour'
    for at in range(len(text)):
        for before in (text[:at], text[at:]):
            assert editor.post("condition", before=before, after=" ?")["faults"]


def test_it_answers_only_its_own_page_with_the_token_on_loopback(editor, game):
    before = files_of(game)
    token, port = editor.address.path, editor.address.port
    body = json.dumps({"collection": "items", "id": "rope", "to": "cord"})
    for path, headers in [
        ("/", {}),
        (token[:-2] + "/", {}),
        (token.swapcase(), {}),
        (token, {"Host": f"holm.invalid:{port}"}),
        (token, {"Host": "127.0.0.1"}),
        (token, {"Origin": "http://holm.invalid"}),
        (token, {"Origin": f"http://127.0.0.1:{port + 1}"}),
        (token, {"Origin": "null"}),
    ]:
        assert editor.request("GET", path, None, headers)[0] == 403
        assert editor.request("POST", path + "api/rename", body, headers)[0] == 403
    assert editor.request("GET", token + "api/undo")[0] == 404
    assert files_of(game) == before
    assert editor.request("GET", token, None, {"Host": f"localhost:{port}"})[0] == 200
    assert Editor(game).address.path != token

    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [
        each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{port:04X}")
    ]
    assert listening == [f"0100007F:{port:04X}"]
    assert "cannot listen on port" in game.holm("editor", "--port", port, status=1).errors


def test_a_request_that_is_malformed_or_too_large_is_refused(editor):
    route = editor.address.path + "api/set"
    for body in ["", "[", "[]", '{"collection": 3}', "[" * 100_000, b"\xff"]:
        assert editor.request("POST", route, body)[0] == 400
    with socket.create_connection(("127.0.0.1", editor.address.port)) as connection:
        size = (16 << 20) + 1
        head = f"POST {route} HTTP/1.1\r\nHost: {editor.address.netloc}\r\nContent-Length: {size}"
        connection.sendall(head.encode() + b"\r\n\r\n" + b" " * size)
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert "at most 16 words" in editor.get("records", 400, search="a " * 17)
    assert len(editor.get("records", collection="items")) == 4


def test_nothing_outside_the_games_folder_is_served_or_written(make_game):
    game, outside = make_game(), make_game("outside")
    game.copy("examples/village")
    outside.add_package("far", {"data/items.json": '[{"id": "far", "name": "f"}]'}, deps=["goods"])
    game.replace("game.toml", '"plugins/*"', '"plugins/*", "../outside/plugins/far"')
    (game.path / "data/items").mkdir()
    (game.path / "data/items/link.json").symlink_to(
        outside.write("list.json", '[{"id": "link", "name": "l"}]')
    )
    game.write("editor/panels/own.js", "export default () => {};")
    (game.path / "editor/panels/link.js").symlink_to(outside.write("secret.js", "secret"))
    before = files_of(outside)
    editor = Editor(game)

    for id in ("far", "link"):
        assert "outside the game's folder" in editor.change(
            "set", "items", id, field="name", value="x", status=400
        )
        editor.change("delete", "items", id, status=400)
        editor.post("rename", 400, collection="items", id=id, to="near")
        assert editor.post("clone", collection="items", id=id, to=f"../../{id}")["files"] == [
            "data/items.json"
        ]
    editor.post("add", 400, collection="items", value={"id": "new"}, file="../outside/new.json")
    assert files_of(outside) == before

    (panel,) = editor.get("game")["panels"]
    token, folder = editor.address.path, panel["url"].removesuffix("own.js")
    assert editor.request("GET", token + panel["url"])[0] == 200
    for path in [
        "link.js",
        "../../game.toml",
        "../../../outside/secret.js",
        "%2e%2e/%2e%2e/game.toml",
    ]:
        assert editor.request("GET", token + folder + path)[0] == 404


def test_a_broken_game_file_is_a_problem_and_the_content_stays(editor, game):
    game.replace("game.toml", '"village"', '"village')
    (problem,) = editor.get("game")["problems"]
    assert "game.toml:1" in problem["message"]
    assert len(editor.get("records", collection="items")) == 4
    game.replace("game.toml", '"village', '"hamlet"')
    assert editor.get("game")["name"] == "hamlet"
    assert editor.get("game")["problems"] == []


def test_a_path_that_leads_to_no_item_changes_nothing(editor, game):
    before = files_of(game)
    paths = [None, "effects", [], ["effects"], ["effects", 2], ["effects", -1], [0, 0], ["id", 0]]
    for path in [*paths, ["effects", "0"], ["effects", 0, "none"], ["effects", 0, {}]]:
        for route, to in [("item/move", 0), ("item/remove", 0), ("item/rename", "new")]:
            refusal = editor.change(route, "actions", "buy_rope", path=path, to=to, status=400)
            assert refusal == '"buy_rope" has no such item'
    editor.change("item/move", "actions", "buy_rope", path=["effects", 0], to=2, status=400)
    coins = ["effects", 0, "coins"]
    editor.change("item/rename", "actions", "buy_rope", path=coins, to="kind", status=400)
    assert files_of(game) == before
