"""Who may join, and what gets a client dropped."""

import struct

import pytest

from fixtures.networks import Client, RawClient, Server, make_certificate, wire

JUMP = struct.pack("<IBHI4sf", 1, 1, 0, 4, b"jump", 1)


@pytest.fixture
def camp(built_game):
    return built_game("tests/e2e/games/camp")


def refusal(game, port, *flags):
    return game.holm("run", "--headless", "--join", port, *flags, status=1).errors


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--serve 0.0.0.0:7777", "is not loopback, so it needs a join token and TLS"),
        ("--serve [::]:7777 --token-file game.toml", "needs a join token and TLS"),
        ("--serve seven", "is no address"),
        ("--serve 70000", "is no address"),
        ("--join 0", "is no address"),
        ("--serve 0 --name Ann", "--name goes with --join"),
        ("--serve 0 --tls-cert game.toml", "--tls-key goes with"),
        ("--serve 0 --verify", "--verify cannot repeat"),
    ],
)
def test_flags_that_cannot_work_are_refused_before_anything_starts(game, flags, message):
    game.configure(plugins=[])
    assert message in game.holm("run", *flags.split(), status=2, cwd=game.path).errors


def test_a_bare_port_listens_on_loopback_and_a_port_in_use_is_named(camp):
    server = Server(camp)
    assert f"serving on 127.0.0.1:{server.port}" in server.run.output
    second = camp.holm("run", "--headless", "--serve", server.port, status=1)
    assert f"cannot listen on 127.0.0.1:{server.port}" in second.errors


def test_a_token_and_tls_let_in_only_those_who_have_both(camp):
    certificate, key = make_certificate(camp.path, "server")
    token = camp.write("token", "open sesame\n")
    secure = ["--tls-cert", certificate, "--token-file"]
    server = Server(camp, *secure, token, "--tls-key", key)
    (camp.path / "as-saved").write_bytes(b"\xef\xbb\xbfopen sesame\r\n")
    server.assert_replicated_to(Client(camp, server.port, "Ann", *secure, camp.path / "as-saved"))

    assert "token is wrong" in refusal(camp, server.port, *secure, camp.write("other", "open"))
    assert "token is wrong" in refusal(camp, server.port, "--tls-cert", certificate)
    stranger, _ = make_certificate(camp.path, "stranger")
    assert "is not the one of --tls-cert" in refusal(camp, server.port, "--tls-cert", stranger)
    assert "is for another name" in refusal(camp, f"localhost:{server.port}", *secure, token)
    camp.replace("game.toml", "patience = 600", "patience = 0")
    assert "both sides have TLS or neither" in refusal(camp, server.port, "--token-file", token)
    assert list(server.players()) == ["Ann"]


def test_a_key_of_another_certificate_is_named(camp):
    (certificate, _), (_, key) = (
        make_certificate(camp.path, "one"),
        make_certificate(camp.path, "two"),
    )
    result = camp.holm("run", "--serve", 0, "--tls-cert", certificate, "--tls-key", key, status=1)
    assert "two.key is not the certificate's key" in result.output + result.errors


def test_a_client_with_other_content_or_types_is_told_the_difference(camp):
    camp.write("game.toml", camp.read("game.toml") + "[options.content]\nwatch = false\n")
    server = Server(camp)
    camp.write("data/songs.json", '[{"id": "shanty", "verses": 4}, {"id": "dirge"}]')
    errors = refusal(camp, server.port)
    assert 'the record "shanty" of songs differs' in errors
    assert 'the server lacks the record "dirge" of songs' in errors

    camp.replace("plugins/camp/plugin.py", "class Shout:", "class Shout:\n    volume: holm.u8")
    assert (
        "the type camp.Shout is an event {volume: u8, text: string} here, "
        "and an event {text: string} there"
    ) in refusal(camp, server.port)


def test_a_name_in_use_and_a_full_game_are_refused(camp):
    server = Server(camp)
    raw_clients = [RawClient.joined(server.port, name) for name in ("Ann", "Bob", "Cat")]
    assert "Ann is playing already" in refusal(camp, server.port, "--name", "Ann")
    assert "the game is full" in refusal(camp, server.port, "--name", "Dan")
    assert len(server.players()) == len(raw_clients)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"request"', '"server"', 'camp.Stoke cannot be replicated: "server" is no route'),
        ("    player: holm.Entity\n    text", "    text", "needs an entity field for its player"),
        ("heading: float", "heading: int", "which only the floats of a component can be"),
    ],
)
def test_attributes_that_make_no_sense_are_named(camp, old, new, message):
    camp.replace("plugins/camp/plugin.py", old, new)
    camp.replace("plugins/camp/plugin.py", "holm.field(0.0", "holm.field(0")
    result = camp.holm("run", "--headless", "--serve", 0, status=1)
    assert message in result.output + result.errors


def test_bad_messages_drop_their_sender_alone(camp):
    server = Server(camp)
    ann = server.join("Ann")
    offences = [
        (lambda eve: eve.send_command("input.Signal", JUMP[:-1]), "malformed"),
        (lambda eve: eve.send_command("input.Signal", JUMP + b"\0"), "malformed"),
        (lambda eve: eve.send_command("input.Signal", JUMP[:-4] + b"\xff" * 4), "malformed"),
        (
            lambda eve: eve.send_command("input.Signal", JUMP.replace(b"jump", b"\xff" * 4)),
            "malformed",
        ),
        (lambda eve: eve.send_command("camp.Shout", struct.pack("<I", 0)), "malformed"),
        (lambda eve: eve.send_command(9999, b""), "malformed"),
        (lambda eve: eve.send(hello={}), "malformed"),
        (lambda eve: eve.send_command("camp.Stoke", bytes(16), times=1000), "too much, too fast"),
        (
            lambda eve: [eve.send_command("input.Signal", JUMP, 2000) for _ in range(99)],
            "too much, too fast",
        ),
        (lambda eve: eve.send_command("input.Signal", bytes(70_000)), ""),
        (lambda eve: eve.outbox.put(b"\xff" * 20), ""),
    ]
    for count, (offend, reason) in enumerate(offences, 1):
        eve = RawClient.joined(server.port, "Eve")
        offend(eve)
        assert reason in eve.wait_for_disconnect().reason
        server.run.wait_for_text("Eve is disconnected", count)
    assert len(server.game.resource("Fire")["stoked_by"]) == 0
    assert not any(each.restarts for each in server.game.status().plugins.values())
    server.assert_replicated_to(ann)
    assert "Ann is disconnected" not in server.run.output


def test_a_stranger_who_says_nothing_or_nonsense_is_let_go(camp):
    server = Server(camp)
    silent, rude = RawClient(server.port), RawClient(server.port)
    rude.send(hello={"name": "two\nlines"})
    assert rude.wait_for_disconnect().kind == wire().Disconnect.KIND_REFUSED
    silent.wait_for_disconnect()
    assert server.players() == {}


def test_a_client_that_does_not_read_is_dropped_while_the_others_play_on(camp):
    server = Server(camp)
    ann, sloth = server.join("Ann"), RawClient.joined(server.port, "Sloth")
    server.game.set(None, "Weather", {"ballast": 100_000})
    server.run.wait_for_text("Sloth is disconnected: it has fallen too far behind")
    server.game.set(None, "Weather", {"ballast": 0})
    server.assert_replicated_to(ann)
    assert server.game.resource("NetServer")["clients"] == 1
    sloth.close()
