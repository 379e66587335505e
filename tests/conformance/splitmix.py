"""proto/holm/layout/random.hpp, to work out what a run should draw."""

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15


def scramble(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


class Random:
    def __init__(self, state):
        self.state = state

    @classmethod
    def of_run(cls, seed, system, runs):
        random = cls(seed)
        for letter in system.encode():
            random = random.fork(letter)
        return cls(random.fork(runs).next())

    def next(self):
        self.state = self.state + STEP & MASK
        return scramble(self.state)

    def fraction(self, bits):
        return (self.next() >> 64 - bits) / 2**bits

    def fork(self, key):
        return Random(scramble(self.state ^ scramble(key + STEP & MASK)))
