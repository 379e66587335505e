"""The system fails on a fuse that has burnt for its `length`. Tests find lines by comments."""

import holm


@holm.component
class Fuse:
    burnt: holm.u32 = 0
    length: holm.u32 = 0
    name: str = ""


@holm.system(writes=[Fuse])
def burn(ctx: holm.Context) -> None:
    for fuses in ctx.query(Fuse):
        fuses["burnt"] += 1  # BURN
        for fuse in fuses[fuses["burnt"] == fuses["length"]]:
            print(f"{fuse['name']} has burnt {fuse['burnt']}")
            raise RuntimeError("bang")  # CRASH
