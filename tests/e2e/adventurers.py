"""Bots that play examples/realm. Each sees only its own client's world, and acts through it."""

import itertools
import math
import time
from concurrent.futures import ThreadPoolExecutor

from games import PATIENCE

PLACES = {
    "elder": (-3, -4.7),
    "store": (-7.6, -1.6),
    "forge": (6.5, -2.8),
    "healer": (-5.3, 5.5),
    "postbox": (5.3, 5.3),
    "campfire": (0, 1),
    "altar": (0, -62.7),
}
VEINS = [(-57, -6), (-63, -5), (-66, 1), (-62, 6), (-56, 6)]
LOGS = [(4, 26), (-4, 29), (5, 32)]
LEAVES = [(38, -43), (42, -38), (49, -38), (39, -50), (54, -43)]
WOLVES, BOG = (56, 0), (0, 56)
GROUNDS = {"wolf": WOLVES, "slime": BOG, "warden": PLACES["altar"]}

# In the server's ticks. A request that has had no answer for so long was lost with a connection.
LOST_AFTER = 300
# Bots find no paths. One that has not arrived after so long is wedged, and is put down anew.
WEDGED_AFTER = 600
STRIDE = 5 / 60


class Adventurer:
    """To save time, the server puts it down within a few steps of wherever it is going."""

    tags = itertools.count(1)

    def __init__(self, server, client):
        self.server, self.client = server, client
        self.game, self.name = client.game, client.name
        self.last_look, self.deadline = 0, time.monotonic() + PATIENCE
        self.set_out = 0
        for outcome in ("Applied", "Refused"):
            self.game.events(outcome)
        self.until(lambda: self.own("Bag") is not None)

    def until(self, condition):
        return self.client.until(condition)

    def tick(self):
        return self.game.resource("NetClient")["tick"]

    def me(self):
        return self.game.resource("Roster")["players"].find(self.name)["entity"]

    def own(self, component):
        rows = self.game.query("Player", component)
        names = list(rows["Player"]["name"])
        return rows[component][names.index(self.name)] if self.name in names else None

    def count(self, item):
        return sum(stack["count"] for stack in self.own("Bag")["stacks"] if stack["id"] == item)

    def holds(self, condition):
        question = {"player": self.me(), "condition": condition}
        return self.game.call("content.test", question)["holds"]

    def offers(self, group):
        found = self.game.call("content.offers", {"player": self.me(), "group": group})["actions"]
        return [each["id"] for each in found if each["enabled"]]

    def steer(self, goal, near):
        """One look at the world. True, and at rest, if the goal is that near."""
        x, _, z = self.own("Transform")["position"]
        dx, dz = goal[0] - x, goal[1] - z
        gap = math.hypot(dx, dz)
        # The longer it takes to see what a push has done, the more gently it must push.
        now, before = self.tick(), self.last_look
        self.last_look, lag = now, 25 + 3 * min(now - before, 60)
        pace = 0 if gap < near else min(1, gap / (lag * STRIDE)) / gap
        self.game.set_input(move_x=dx * pace, move_y=-dz * pace)
        if gap < near:
            self.set_out = now
        elif now > self.set_out + WEDGED_AFTER:
            self.put_down(goal)
        return gap < near

    def put_down(self, goal):
        character, self.set_out = self.server.players()[self.name], self.tick()
        self.server.game.set(character, "Transform", {"position": [goal[0], 0, goal[1] + 2]})

    def go(self, goal, near=1):
        x, _, z = self.own("Transform")["position"]
        if math.dist((x, z), goal) > 4:
            self.put_down(goal)
        while not self.steer(goal, near):
            self.wait(2)

    def wait(self, ticks):
        assert time.monotonic() < self.deadline, f"{self.name} is stuck: {self.own('Transform')}"
        goal = self.tick() + ticks
        self.until(lambda: self.tick() >= goal)

    def visit(self, place):
        self.place = place
        while not self.holds(f"place == '{place}'"):
            self.go(PLACES[place], near=1.2)
            self.wait(12)

    def choose(self, action, group="here"):
        """As a click on its button does. A bot that lags may have strayed from the place."""
        while not (action in self.offers(group) and self.is_granted(action)):
            if group == "here":
                self.visit(self.place)
            self.wait(6)
        self.wait(2)

    def is_granted(self, action):
        tag, sent, before = next(self.tags), self.tick(), self.holdings()
        self.game.send("Choose", {"action": action, "tag": tag})
        while self.tick() < sent + LOST_AFTER and tag not in self.game.events("Refused")["tag"]:
            if tag in self.game.events("Applied")["tag"] or self.holdings() != before:
                return True
            self.wait(2)
        return self.holdings() != before

    def holdings(self):
        """Whatever an action changes. It shows an outcome whose event has been lost."""
        journal = self.own("Journal")
        quests = [each["id"] for each in journal["open"]], journal["done"]
        offer, trial = self.own("Citizen")["offer"], self.holds("in_trial")
        return self.own("Bag")["stacks"], int(self.own("Purse")["coins"]), quests, offer, trial

    def gather(self, item, count, spots):
        for spot in itertools.cycle(spots):
            had = self.count(item)
            if had >= count:
                return
            self.go(spot, near=1.6)
            self.game.set_input(interact=1)
            self.wait(20)
            self.until(lambda had=had: self.count(item) > had or self.holds("task == ''"))
            self.game.set_input(interact=0)
            self.wait(5)

    def hunt(self, kind, until):
        self.game.set_input(attack=1)
        while not self.holds(until):
            rows = self.game.query("Foe", "Transform")
            prey = rows["Transform"]["position"][[each == kind for each in rows["Foe"]["kind"]]]
            here = self.own("Transform")["position"]
            if math.dist(here[::2], GROUNDS[kind]) > 28:
                self.go(GROUNDS[kind], near=6)
            elif len(prey):
                self.steer(min(prey, key=lambda at: math.dist(at, here))[::2], near=2)
            self.wait(3)
        self.game.set_input(attack=0, move_x=0, move_y=0)


def together(*jobs):
    """Each is a function and its arguments."""
    with ThreadPoolExecutor() as pool:
        for future in [pool.submit(*job) for job in jobs]:
            future.result()


def play_the_story(ann, bob):
    """Ann becomes a smith and Bob a brewer."""

    def wolves(who):
        who.visit("elder")
        who.choose("take-wolves")
        who.hunt("wolf", until="quest('wolves') == 'ready'")
        who.visit("elder")
        who.choose("finish-wolves")
        who.visit("store")
        while who.count("pelt"):
            who.choose("sell-pelt")

    def smith():
        ann.choose("buy-pickaxe")
        ann.visit("forge")
        ann.choose("take-edge")
        ann.gather("ore", 6, VEINS)
        ann.visit("postbox")
        for _ in range(2):
            ann.choose("open-parcel")
        ann.visit("forge")
        for _ in range(3):
            ann.choose("craft-ingot")
        ann.choose("craft-sword")
        ann.choose("finish-edge")

    def brewer():
        bob.gather("wood", 2, LOGS)
        bob.visit("postbox")
        for _ in range(2):
            bob.choose("mail-wood-Ann")
        bob.visit("store")
        for _ in range(3):
            bob.choose("buy-vial")
        bob.gather("herb", 6, LEAVES)
        bob.visit("healer")
        bob.choose("take-remedy")
        for _ in range(3):
            bob.choose("craft-potion")
        bob.choose("finish-remedy")

    together((wolves, ann), (wolves, bob))
    together((smith,), (brewer,))

    bob.choose("offer-potion", "trade")
    ann.choose("buy-potion-Bob", "trade")
    ann.choose("offer-pickaxe", "trade")
    bob.choose("buy-pickaxe-Ann", "trade")


def beat_the_warden(ann, bob):
    ann.visit("elder")
    ann.choose("take-bog")
    ann.hunt("slime", until="quest('bog') == 'ready'")
    ann.visit("elder")
    ann.choose("finish-bog")
    together((ann.visit, "altar"), (bob.visit, "altar"))
    ann.choose("wake-warden")
    bob.until(lambda: bob.holds("in_trial"))
    together((ann.hunt, "warden", "!in_trial"), (bob.hunt, "warden", "!in_trial"))
    ann.visit("elder")
    ann.choose("finish-warden")
