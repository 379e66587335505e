"""A client whose server sends corrupt updates."""

import contextlib
import random
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from fixtures.networks import Client, Server, wire


def corrupt(update, rng):
    """One change to an update, after which it still parses."""
    changes = wire().Changes.FromString(update.changes)
    batch = rng.choice(changes.batches)
    ids = [0, 2**64 - 1, *(each for b in changes.batches for each in (*b.set, *b.patched))]
    numbers = rng.choice([batch.removed, batch.set, batch.patched])
    lists = [each for each in (batch.values, batch.patches, batch.events) if each]
    match rng.choice(["type", "id", "remove", "repeat", "lose", "bytes", "ends", "tick"]):
        case "type":
            batch.type = rng.randrange(32)
        case "id" if numbers:
            numbers[rng.randrange(len(numbers))] = rng.choice(ids)
        case "remove":
            batch.removed.extend(rng.sample(ids, 2))
        case "repeat":
            changes.batches.extend([type(batch).FromString(batch.SerializeToString())])
        case "bytes" if lists:
            values = rng.choice(lists)
            at = rng.randrange(len(values))
            cut = rng.randrange(len(values[at]) + 1)
            noise = rng.choice([b"\xff" * 4, bytes(8), rng.randbytes(1)])
            values[at] = values[at][:cut] + noise + values[at][cut + len(noise) :]
        case "ends":  # That is where an empty list has its length.
            for each in changes.batches:
                each.values[:] = [value[:-4] + b"\xff" * len(value[-4:]) for value in each.values]
        case "tick":
            update.tick = rng.choice([0, update.tick + 1000, 2**64 - 1])
        case _:
            changes.batches.remove(batch)
    update.changes = changes.SerializeToString()


class CorruptingProxy:
    """Between clients and a server. It corrupts `count` of the updates."""

    def __init__(self, port, count, seed):
        self.left, self.rng, self.calls = count, random.Random(seed), []
        self.intact_call = 0  # The number of the last call that has had an intact snapshot.
        self.channel = grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
        methods = {"Play": grpc.stream_stream_rpc_method_handler(self.play)}
        service = grpc.method_handlers_generic_handler("holm.net.v1.Session", methods)
        self.server = grpc.server(ThreadPoolExecutor(8), [service])
        self.port = self.server.add_insecure_port("127.0.0.1:0")
        self.server.start()

    def play(self, requests, context):
        call = self.channel.stream_stream("/holm.net.v1.Session/Play")(requests)
        self.calls.append(call)
        number = len(self.calls)
        context.add_callback(call.cancel)
        with contextlib.suppress(grpc.RpcError):
            for said in call:
                message = wire().FromServer.FromString(said)
                if self.left <= 0 and message.update.HasField("player_slot"):
                    self.intact_call = number
                if self.left > 0 and message.update.changes and self.rng.random() < 0.5:
                    corrupt(message.update, self.rng)
                    self.left -= 1
                yield message.SerializeToString()

    def close(self):
        self.server.stop(None).wait()
        self.channel.close()


@pytest.fixture
def server(built_game):
    return Server(built_game("tests/e2e/games/camp"))


@pytest.fixture(params=[1, 2])
def proxy(request, server):
    made = CorruptingProxy(server.port, 100, request.param)
    yield made
    made.close()


def test_a_client_survives_garbled_updates_and_a_snapshot_sets_it_right(server, proxy):
    server.game.set(None, "Weather", {"churn": True})
    ann = Client(server.folder, proxy.port, "Ann")
    ann.until(lambda: proxy.left <= 0)
    assert len(proxy.calls) > 1, "it has taken all the nonsense"

    last = len(proxy.calls)
    proxy.calls[last - 1].cancel()
    ann.until(lambda: proxy.intact_call > last)
    server.assert_replicated_to(ann)
    assert ann.game.status().plugins["net"].restarts == 0
