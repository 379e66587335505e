"""A client whose server says things that make no sense."""

import contextlib
import random
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from networks import Client, Server, wire


def garble(update, chance):
    """One change to an update, after which it still parses."""
    changes = wire().Changes.FromString(update.changes)
    batch = chance.choice(changes.batches)
    ids = [0, 2**64 - 1, *(each for b in changes.batches for each in (*b.set, *b.patched))]
    numbers = chance.choice([batch.removed, batch.set, batch.patched])
    lists = [each for each in (batch.values, batch.patches, batch.events) if each]
    match chance.choice(["type", "id", "remove", "repeat", "lose", "bytes", "ends", "tick"]):
        case "type":
            batch.type = chance.randrange(32)
        case "id" if numbers:
            numbers[chance.randrange(len(numbers))] = chance.choice(ids)
        case "remove":
            batch.removed.extend(chance.sample(ids, 2))
        case "repeat":
            changes.batches.extend([type(batch).FromString(batch.SerializeToString())])
        case "bytes" if lists:
            values = chance.choice(lists)
            at = chance.randrange(len(values))
            cut = chance.randrange(len(values[at]) + 1)
            noise = chance.choice([b"\xff" * 4, bytes(8), chance.randbytes(1)])
            values[at] = values[at][:cut] + noise + values[at][cut + len(noise) :]
        case "ends":  # That is where an empty list has its length.
            for each in changes.batches:
                each.values[:] = [value[:-4] + b"\xff" * len(value[-4:]) for value in each.values]
        case "tick":
            update.tick = chance.choice([0, update.tick + 1000, 2**64 - 1])
        case _:
            changes.batches.remove(batch)
    update.changes = changes.SerializeToString()


class Garbler:
    """Stands between clients and a server, and spoils `count` of the updates."""

    def __init__(self, port, count, seed):
        self.left, self.chance, self.calls = count, random.Random(seed), []
        self.sound_call = 0  # The number of the last call that has had an unspoilt snapshot.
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
                if self.left <= 0 and message.update.HasField("seat"):
                    self.sound_call = number
                if self.left > 0 and message.update.changes and self.chance.random() < 0.5:
                    garble(message.update, self.chance)
                    self.left -= 1
                yield message.SerializeToString()

    def close(self):
        self.server.stop(None).wait()
        self.channel.close()


@pytest.fixture
def server(built_game):
    return Server(built_game("tests/e2e/camp"))


@pytest.fixture(params=[1, 2])
def garbler(request, server):
    made = Garbler(server.port, 100, request.param)
    yield made
    made.close()


def test_a_client_survives_garbled_updates_and_a_snapshot_sets_it_right(server, garbler):
    server.game.set(None, "Weather", {"churn": True})
    ann = Client(server.folder, garbler.port, "Ann")
    ann.until(lambda: garbler.left <= 0)
    assert len(garbler.calls) > 1, "it has taken all the nonsense"

    last = len(garbler.calls)
    garbler.calls[last - 1].cancel()
    ann.until(lambda: garbler.sound_call > last)
    server.assert_replicated_to(ann)
    assert ann.game.status().plugins["net"].restarts == 0
