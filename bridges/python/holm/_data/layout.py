"""Code generated from proto/holm/layout/constants.toml. DO NOT EDIT."""

# A handle counts its offset in units of this many bytes.
HANDLE_UNIT = 8

# Set in a handle that points into the outbox, or into the heap of a message.
LOCAL_BIT = 0x80000000

# 64 MiB. A run that makes a larger string or list fails.
MAX_HANDLE_SIZE = 0x4000000

# The offset of a column, a view, arguments or answers is a multiple of this.
ARRAY_ALIGNMENT = 64

# Each part of a command's record is padded to a multiple of this.
RECORD_ALIGNMENT = 8

# 1 GiB: the size of the outbox, and so the most that one run can pass. Pages that are never
# touched cost no memory. What a run leaves there is gone by the next.
OUTBOX_SIZE = 0x40000000

# Where a plugin stores the id of each run of a batch: a u64 just past the outbox, in its segment.
PROGRESS_OFFSET = 0x40000000

# 256 MiB: where the SDKs begin commands and events in the outbox, after strings, lists and
# arrays. The kernel accepts any division.
COMMANDS_OFFSET = 0x10000000

# A run that spawns more entities than this, or sends more events, fails.
MAX_ROWS_PER_RUN = 0x1000000

# The lanes of a wave take turns at blocks of this many entity ids.
SPAWN_BLOCK = 64

# What SplitMix64 adds to its state for each number.
RANDOM_STEP = 0x9E3779B97F4A7C15

# The first multiplier of SplitMix64's output function.
SCRAMBLE_FIRST = 0xBF58476D1CE4E5B9

# The second multiplier of SplitMix64's output function.
SCRAMBLE_SECOND = 0x94D049BB133111EB

# Any number of components. The rows take the run's next ids.
OP_SPAWN = 1

# No types. Descendants go too.
OP_DESPAWN = 2

# Components. One that exists is replaced only if the system writes its type.
OP_ADD = 3

# Components.
OP_REMOVE = 4

# One event, which the system declared that it sends.
OP_SEND = 5

# Copies of a scene, one for each row. Each takes as many of the run's next ids as the scene
# has entities. Any components are added to each copy's first entity, or replace its own.
OP_SPAWN_SCENE = 6
