"""How a run sees and changes the world.

Reads and writes go straight to shared memory. All else is recorded in the outbox, and the kernel
applies it once the run has succeeded.
"""
