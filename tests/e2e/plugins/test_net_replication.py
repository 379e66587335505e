"""What a server tells its clients, and what they may tell it."""

import os
import signal
import struct

import pytest

from fixtures.director import add_director, cue
from fixtures.networks import RawClient, Server
from fixtures.scenes import at, matrix_of


@pytest.fixture
def camp(built_game):
    return built_game("tests/e2e/games/camp")


@pytest.fixture
def server(camp):
    return Server(camp)


def spot_of(peer, name):
    rows = peer.game.query("Player", "Spot")
    return next(s for p, s in zip(rows["Player"], rows["Spot"], strict=True) if p["name"] == name)


def labelled(peer, text):
    rows = peer.game.query("Label")
    return int(rows.entities[list(rows["Label"]["text"]).index(text)])


def test_a_joiner_gets_the_replicated_world_with_its_links_and_nothing_else(server):
    ann = server.join("Ann")
    server.assert_replicated_to(ann)
    labels = {each["text"]: each["of"] for each in ann.game.query("Label")["Label"].tolist()}
    assert labels == {"tent": 0, "peg": labelled(ann, "tent"), "map": 0}
    assert len(ann.game.query("Buried")) == 0
    assert list(server.players()) == ["Ann"]


@pytest.mark.parametrize("seed", [1, 2])
def test_replicas_follow_random_changes(camp, seed):
    server = Server(camp, "--seed", seed)
    server.game.set(None, "Weather", {"churn": True})
    clients = [server.join("Ann"), server.join("Bob")]
    kinds = set()
    for ticks in (1, 7, *[20] * 10):
        server.game.step(ticks)
        server.assert_replicated_to(*clients)
        kinds |= {kind for each in clients for values in each.view().values() for kind in values}
    assert kinds >= {"camp.Spot", "camp.Label", "camp.Lit", "camp.Diary", "holm.Parent"}


def test_owner_only_data_never_reaches_the_wire_of_another(server):
    ann, eve = server.join("Ann"), RawClient.joined(server.port, "Eve")
    for name, entity in server.players().items():
        server.game.set(entity, "Diary", {"text": f"new entry of {name}"})
        server.game.send("Whisper", {"player": entity, "text": f"whisper to {name}"})
    server.game.send("Shout", {"text": "goodnight"})

    heard = eve.snapshot.changes
    while b"goodnight" not in heard or b"dream of Eve" not in heard:
        heard += eve.receive().update.changes
    for text in (b"secret of ", b"pocket of ", b"new entry of ", b"whisper to ", b"dream of "):
        assert text + b"Eve" in heard
        assert text + b"Ann" not in heard
    ann.until(lambda: "goodnight" in ann.game.resource("Heard")["said"])
    assert sorted(ann.game.resource("Heard")["said"]) == ["goodnight", "whisper to Ann"]


def test_a_hook_replicates_private_state_also_to_a_restarted_plugin(server):
    ann = server.join("Ann")
    ann.until(lambda: ann.game.call("recall")["text"] == "dream of Ann")
    ann.kill("camp")
    ann.until(lambda: ann.game.call("recall")["text"] == "dream of Ann")


def test_input_moves_only_the_senders_character_and_only_on_the_server(server):
    ann, bob = server.join("Ann"), server.join("Bob")
    bob.game.set_input(move_x=1)
    ann.until(lambda: spot_of(ann, "Bob")["x"] > 5)
    server.assert_replicated_to(ann, bob)
    assert spot_of(server, "Ann")["x"] == 0
    bob.run.wait_for_ticks(10)
    assert spot_of(bob, "Bob")["x"] == spot_of(server, "Bob")["x"]


def test_a_request_has_its_entities_mapped_and_cannot_name_another_sender(server):
    ann, eve = server.join("Ann"), RawClient.joined(server.port, "Eve")
    players = server.players()
    ann.game.send("Stoke", {"target": labelled(ann, "peg")})
    server.until(lambda: server.game.resource("Fire")["target"] == labelled(server, "peg"))

    eve.send_command("input.Signal", struct.pack("<IBHI6sf", 1, 1, 0, 6, b"move_x", 1))
    eve.send_command("camp.Stoke", struct.pack("<QQ", players["Ann"], 12345))
    server.until(lambda: spot_of(server, "Eve")["x"] > 0)
    server.until(lambda: server.game.resource("Fire")["target"] == 0)
    assert list(server.game.resource("Fire")["stoked_by"]) == [players["Ann"], players["Eve"]]
    assert spot_of(server, "Ann")["x"] == 0


def test_remote_motion_is_shown_between_two_values_and_turns_the_short_way(server):
    ann = server.join("Ann")
    tent = labelled(server, "tent")
    server.game.pause()
    server.game.set(tent, "Spot", {"x": 0, "heading": 350})
    server.assert_replicated_to(ann)
    ann.game.pause()
    for step in range(1, 9):
        server.game.set(tent, "Spot", {"x": step, "heading": (350 + 5 * step) % 360})
        tick = server.game.step()
    ann.until(lambda: ann.game.resource("NetClient")["tick"] == tick)

    shown = []
    for _ in range(12):
        ann.game.step()
        rows = ann.game.query("Spot", "Label")
        shown.append(rows["Spot"].copy()[0])
    xs = [each["x"] for each in shown]
    assert xs == sorted(xs) and xs[-1] == 8
    assert any(x % 1 for x in xs)
    assert all(abs((s["heading"] - 350 - 5 * s["x"] + 180) % 360 - 180) < 1e-3 for s in shown)


def test_a_rotation_is_interpolated_as_one_and_not_angle_by_angle(game):
    """Past the vertical, a steady pitch flips the yaw and the roll by half a turn."""
    game.configure(entities=[{"components": at(rotation=[70, 0, 0])}], plugins=["net", "transform"])
    server = Server(game)
    ann = server.join("Ann")
    server.game.pause()
    ann.until(lambda: len(ann.game.query("Transform")) == 1)
    ann.game.pause()
    [entity] = server.game.query("Transform").entities
    for step in range(1, 9):
        pitch = 70 + 7 * step
        rotation = [pitch, 0, 0] if pitch < 90 else [180 - pitch, 180, 180]
        server.game.set(entity, "Transform", {"position": [step, 0, 0], "rotation": rotation})
        tick = server.game.step()
    ann.until(lambda: ann.game.resource("NetClient")["tick"] == tick)

    shown = []
    for _ in range(12):
        ann.game.step()
        [place] = ann.game.query("Transform")["Transform"]
        shown.append(float(place["position"][0]))
        expected = at(shown[-1], rotation=[70 + 7 * shown[-1], 0, 0])["Transform"]
        assert matrix_of(place) == pytest.approx(matrix_of(expected), abs=1e-4)
    assert any(2 < x < 3 for x in shown)


def test_a_player_who_drops_out_leaves_and_gets_the_character_back_also_from_a_save(camp):
    camp.replace("game.toml", "grace = 600", "grace = 0.1")
    server = Server(camp)
    ann = server.join("Ann")
    character = server.players()["Ann"]
    ann.game.set_input(move_x=1)
    server.until(lambda: spot_of(server, "Ann")["x"] > 3)
    os.killpg(ann.run.process.pid, signal.SIGKILL)
    server.until(lambda: server.players() == {})

    bob, ann = server.join("Bob"), server.join("Ann")
    assert server.players()["Ann"] == character
    x = spot_of(server, "Ann")["x"]
    server.run.wait_for_ticks(5)
    assert spot_of(server, "Ann")["x"] == x
    server.game.save(camp.path / "camp.save")
    server.run.stop()
    for client in (ann, bob):
        assert "the server has ended the game" in client.run.wait().output

    server = Server(camp, "--load", camp.path / "camp.save")
    ann = server.join("Ann")
    assert (server.players()["Ann"], spot_of(server, "Ann")["x"]) == (character, x)
    server.until(lambda: list(server.players()) == ["Ann"])
    server.assert_replicated_to(ann)


def test_killing_or_swapping_a_game_plugin_disconnects_nobody(server, camp):
    ann = server.join("Ann")
    for plugin in ("camp", "player", "input", "content"):
        server.kill(plugin)
    watch = camp.spawn("watch", "--pid", server.run.process.pid)
    camp.replace("plugins/camp/plugin.py", '["ticks"] += 1', '["ticks"] = -1')
    watch.wait_until(lambda: ann.game.resource("Fire")["ticks"] == -1)
    server.assert_replicated_to(ann)
    assert server.run.output.count("is connected") == 1
    assert "disconnected" not in server.run.output


def test_a_swap_keeps_the_net_that_only_the_flag_has_brought(camp):
    camp.configure("[player]", plugins=["plugins/*"])
    server = Server(camp, "--watch")
    ann = server.join("Ann")
    camp.replace("plugins/camp/plugin.py", '["ticks"] += 1', '["ticks"] = -1')
    server.until(lambda: ann.game.resource("Fire")["ticks"] == -1)
    assert server.run.output.count("is connected") == 1


def test_a_swap_of_types_ends_a_client_only_if_they_are_replicated(camp):
    server = Server(camp, "--watch")
    ann = server.join("Ann")
    camp.replace("plugins/camp/plugin.py", "    depth: int\n", "    depth: int\n    width: int\n")
    server.until(lambda: server.game.status().plugins["camp"].swaps == 1)
    server.assert_replicated_to(ann)
    assert server.run.output.count("is connected") == 1

    server.game.resume()
    camp.replace("plugins/camp/plugin.py", "class Lit:\n    pass", "class Lit:\n    lumens: int")
    told = "camp.Lit is a component {} here, and a component {lumens: i64} there"
    assert told in ann.run.wait(1).errors


@pytest.mark.parametrize("side", ["server", "client"])
def test_when_net_is_killed_the_client_comes_back_with_its_entities_and_held_keys(server, side):
    ann = server.join("Ann")
    server.game.set(None, "Weather", {"churn": True})
    mine, character = ann.game.resource("Roster")["players"][0]["entity"], server.players()["Ann"]
    ann.game.set_input(move_x=1)
    server.until(lambda: spot_of(server, "Ann")["x"] > 0)

    (server if side == "server" else ann).kill("net")
    ann.run.wait_for_text("playing as Ann", 2)
    server.run.wait_for_ticks(10)
    x = spot_of(server, "Ann")["x"]
    server.until(lambda: spot_of(server, "Ann")["x"] > x + 30)
    server.assert_replicated_to(ann)
    assert server.players() == {"Ann": character}
    assert ann.game.resource("Roster")["players"][0]["entity"] == mine


def test_clients_follow_a_reset_on_either_side(server):
    ann = server.join("Ann")
    server.game.set(None, "Weather", {"churn": True})
    server.run.wait_for_ticks(30)
    for times, peer in enumerate([server, ann], 2):
        peer.game.reset()
        ann.run.wait_for_text("playing as Ann", times)
        server.assert_replicated_to(ann)
        server.game.resume()


def test_a_servers_recording_replays_with_no_client(camp):
    recording = camp.path / "camp.recording"
    server = Server(camp, "--record", recording)
    ann = server.join("Ann")
    ann.game.set_input(move_x=1)
    ann.game.send("Stoke")
    server.until(lambda: spot_of(server, "Ann")["x"] > 9)
    server.game.pause()
    played = server.game.status()
    server.run.stop()
    replayed, _ = camp.play(played.tick, "--headless", "--serve", 0, "--input", recording)
    assert replayed["hash"] == played.hash


def test_a_host_that_is_not_dedicated_is_player_one_and_a_script_plays_on_a_client(camp):
    host = camp.start("--serve", 0)
    host.wait_for_text("serving on 127.0.0.1:")
    port = host.output.split("serving on 127.0.0.1:")[1].split()[0]
    script = camp.write("walk.txt", "0 press move_x")
    camp.start("--join", port, "--input", script)
    camp.start("--join", port)

    def spots():
        rows = host.query("Player", "Spot")
        return {each["player.Player"]["number"]: each["camp.Spot"]["x"] for each in rows}

    host.wait_until(lambda: len(spots()) == 3 and max(spots().values()) > 0)
    assert spots()[1] == 0
    assert sorted(spots().values())[1] == 0


def test_each_machine_has_its_own_keys_and_clients_stay_through_a_scene_and_a_load(camp, tmp_path):
    add_director(camp)
    server = Server(camp)
    server.game.call("input.bind", {"action": "move_x", "controls": ["key_h"]})
    camp.environment["XDG_DATA_HOME"] = str(tmp_path / "ann")
    ann = server.join("Ann")
    ann.game.call("input.bind", {"action": "move_x", "controls": [], "negative": ["key_h"]})
    ann.until(
        lambda: any(
            len(each) for each in ann.game.query("ClientRebound")["ClientRebound"]["bindings"]
        )
    )
    ann.game.set_input(key_h=1)
    server.until(lambda: spot_of(server, "Ann")["x"] != 0)
    assert spot_of(server, "Ann")["x"] < 0

    character = server.players()["Ann"]
    server.game.save("user:slot")
    cue(ann.game, "change_scene", "start")
    ann.run.wait_for_text("the server has the world")
    cue(server.game, "change_scene", "start")
    server.until(lambda: server.players()["Ann"] != character)
    server.until(lambda: len(server.game.query("ClientRebound").entities) == 1)
    server.assert_replicated_to(ann)

    server.game.load("user:slot")
    server.game.resume()
    server.run.wait_for_ticks(10)
    assert server.players()["Ann"] == character
    server.assert_replicated_to(ann)
