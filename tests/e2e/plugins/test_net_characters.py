"""A character belongs to one user, who can always get it back."""

import os
import random
import signal
import stat
import subprocess

import pytest

from fixtures.games import ROOT, Game
from fixtures.networks import Client, RawClient, Server, make_certificate, wire


@pytest.fixture
def camp(built_game):
    return built_game("tests/e2e/games/camp")


@pytest.fixture
def user(camp, tmp_path):
    """user(NAME) gives the game as a user with a data folder of their own has it. Each is `pi`."""
    folders = []

    def folder_of(name):
        own = {"XDG_DATA_HOME": str(tmp_path / name), "USER": "pi"}
        folders.append(Game(camp.path, camp.environment | own))
        return folders[-1]

    yield folder_of
    for each in folders:
        each.close()


def refusal(folder, server, *flags):
    return folder.holm("run", "--headless", "--join", server.port, *flags, status=1).errors


def disconnect(server, raw):
    before = server.run.output.count("is disconnected")
    raw.close()
    server.run.wait_for_text("is disconnected", before + 1)


def test_two_users_with_one_login_keep_their_own_characters_over_a_save(camp, user, tmp_path):
    server, first, second = Server(camp), user("first"), user("second")
    assert [server.join(None, folder=each).name for each in (first, second)] == ["pi", "pi 2"]
    characters = server.players()
    server.game.save(camp.path / "camp.save")
    file = tmp_path / "first/holm/client.secret"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_text().strip() not in str(server.dump())
    server.run.stop()

    server = Server(camp, "--load", camp.path / "camp.save")
    assert "pi belongs to another player" in refusal(second, server, "--name", "pi")
    assert [server.join(None, folder=each).name for each in (second, first)] == ["pi 2", "pi"]
    assert server.players() == characters


def test_a_character_of_an_older_save_goes_to_the_first_who_asks_for_it(camp):
    server = Server(camp, "--load", ROOT / "tests/e2e/games/saves/camp-0.1.save")
    characters = server.players()
    disconnect(server, RawClient.joined(server.port, "Ann", secret=b"first"))
    server.kill("net")
    server.run.wait_for_text("serving on", 2)
    late = RawClient.after_hello(server.port, "Ann", secret=b"second")
    assert "Ann belongs to another player" in late.wait_for_disconnect().reason
    assert (
        "Ann belongs to another player"
        in RawClient.after_hello(server.port, "Ann").wait_for_disconnect().reason
    )
    ann = RawClient.joined(server.port, "Ann", secret=b"first")
    assert server.players() == characters == {"Ann": characters["Ann"]}
    ann.close()


def test_the_host_releases_a_character_whether_or_not_it_is_played(camp):
    server = Server(camp)
    ann = server.join("Ann")
    characters = server.players()
    typo = server.run.holm("call", "net.release", '{"name": "Anne"}', status=1)
    assert 'did you mean "Ann"?' in typo.errors + typo.output

    server.run.holm("call", "net.release", '{"name": "Ann"}')
    assert "the host has released Ann" in ann.run.wait(1).errors
    disconnect(server, RawClient.joined(server.port, "Ann", secret=b"heir"))
    assert "belongs to another player" in refusal(camp, server, "--name", "Ann")
    server.game.call("net.release", {"name": "Ann"})
    server.join("Ann")
    assert server.players() == characters


@pytest.mark.parametrize("name", ["Ann", None])
def test_a_new_run_replaces_a_silent_one_which_cannot_take_the_character_back(camp, user, name):
    server, folder = Server(camp), user("ann")
    old = server.join(name, folder=folder)
    characters, net = server.players(), old.game.status().plugins["net"].pid
    os.kill(net, signal.SIGSTOP)
    new = server.join(name, folder=folder)
    assert (new.name, server.players()) == (old.name, characters)

    # Its next process has received no Disconnect, and connects again.
    os.kill(net, signal.SIGKILL)
    assert "is playing already" in old.run.wait(1).errors
    server.assert_replicated_to(new)
    assert new.run.output.count("playing as") == 1


def test_a_second_window_gets_a_second_character_unless_it_names_the_first(camp, user):
    server, folder = Server(camp), user("ann")
    first, second = server.join(None, folder=folder), server.join(None, folder=folder)
    assert (first.name, second.name) == ("pi", "pi 2")
    characters = server.players()
    third = server.join("pi", folder=folder)
    assert "has joined again in another run" in first.run.wait(1).errors
    assert server.players() == characters
    server.assert_replicated_to(second, third)


def test_in_any_order_of_comings_and_goings_each_user_gets_the_same_character(camp):
    server, rng, names, here = Server(camp), random.Random(5), {}, {}
    for _ in range(30):
        secret = rng.choice([b"a", b"b", b"c"])
        if secret in here:
            disconnect(server, here.pop(secret))
            continue
        here[secret] = RawClient.joined(server.port, "pi", secret=secret, any_name=True)
        name = here[secret].snapshot.player_slot.name
        character = (name, server.players()[name])
        assert names.setdefault(secret, character) == character
    assert len(set(names.values())) == 3


def test_another_user_cannot_end_a_connection_by_its_session(camp):
    server = Server(camp)
    ann = RawClient.joined(server.port, "Ann", secret=b"ann", session=7)
    other = RawClient.after_hello(server.port, "Ann", secret=b"bob", session=7)
    assert other.wait_for_disconnect().kind == wire().Disconnect.KIND_REFUSED
    assert "Ann is disconnected" not in server.run.output
    ann.close()


def test_a_client_that_can_keep_no_secret_says_where(camp):
    home = camp.write("not-a-folder", "")
    result = camp.holm("run", "--join", 9, "--headless", env={"XDG_DATA_HOME": str(home)}, status=1)
    assert f"secret in {home}/holm/client.secret" in result.output + result.errors


# Stands in for the system's module for multicast DNS.
RESOLVER = """
#include <dlfcn.h>
#include <string.h>

int getaddrinfo(const char* name, const char* port, const void* hints, void* found) {
  int (*real)() = dlsym(RTLD_NEXT, "getaddrinfo");
  return real(name && strcmp(name, "camp.local") == 0 ? "127.0.0.1" : name, port, hints, found);
}
"""


def test_a_name_that_only_the_system_resolves_can_be_joined(camp, tmp_path):
    library = tmp_path / "resolver.so"
    command = ["cc", "-std=gnu17", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=RESOLVER, text=True, check=True)
    certificate, key = make_certificate(camp.path, "server", "DNS:camp.local")
    secure = ["--tls-cert", certificate, "--token-file", camp.write("token", "open sesame")]
    server = Server(camp, *secure, "--tls-key", key)
    camp.environment["LD_PRELOAD"] = str(library)
    server.assert_replicated_to(Client(camp, f"camp.local:{server.port}", "Ann", *secure))
