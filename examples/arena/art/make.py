"""Makes the assets of the arena, its kit and the roundup. Run it with ./dev python."""

import wave
from pathlib import Path

import images
import models
import numpy as np
import sounds
from mesh_builder import Model
from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2]

# Each file is made by the function of its name, in the module of its folder's name.
ASSETS = {
    "arena": {
        "models": "wizard slime bat boar golem king bolt blade ring lightning ruins",
        "images": "moss",
        "sounds": "zap whirl boom crack music",
    },
    "arena/kit/growth": {"models": "gem", "sounds": "gem level"},
    "arena/kit/sparks": {"sounds": "hit pop hurt"},
    "roundup": {"models": "sheep ring"},
}


def make(kind: str, path: Path) -> None:
    if kind == "models":
        model = Model()
        getattr(models, path.name)(model)
        model.write(path.with_suffix(".glb"))
    elif kind == "images":
        pixels = np.round(getattr(images, path.name)() * 255).astype(np.uint8)
        Image.fromarray(pixels).save(path.with_suffix(".png"), optimize=True)
    else:
        with wave.open(str(path.with_suffix(".wav")), "wb") as file:
            file.setparams((1, 2, sounds.RATE, 0, "NONE", ""))
            samples = np.clip(getattr(sounds, path.name)(), -1, 1)
            file.writeframes((samples * 32767).astype("<i2").tobytes())


for owner, kinds in ASSETS.items():
    for kind, names in kinds.items():
        folder = EXAMPLES / owner / "assets" / kind
        folder.mkdir(parents=True, exist_ok=True)
        for name in names.split():
            make(kind, folder / name)
