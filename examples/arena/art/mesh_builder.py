"""Builds flat-shaded models from lathed shapes, and writes them as binary glTF."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

Triple = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]  # Radius and height, from the bottom up.

SPHERE: Profile = [(np.sin(a) / 2, -np.cos(a) / 2) for a in np.linspace(0, np.pi, 6)]
CONE: Profile = [(0, 0), (0.5, 0), (0, 1)]
CYLINDER: Profile = [(0, 0), (0.5, 0), (0.5, 1), (0, 1)]
BLOCK: Profile = [(0, 0), (0.7, 0), (0.7, 0.9), (0.6, 1), (0, 1)]  # With four sides.
DIAMOND: Profile = [(0, -0.5), (0.5, 0), (0, 0.5)]


def rotation_matrix(degrees: Triple) -> np.ndarray:
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    pitch = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    roll = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return np.array(yaw @ pitch @ roll)


def lathe(profile: Profile, sides: int) -> np.ndarray:
    """Triangles, wound to face outwards."""
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    rings = [[(r * np.sin(a), y, r * np.cos(a)) for a in angles] for r, y in profile]
    triangles = []
    for level in range(len(profile) - 1):
        low, high = rings[level], rings[level + 1]
        for n in range(sides):
            if profile[level][0] > 1e-6:
                triangles.append((low[n], low[n + 1], high[n + 1]))
            if profile[level + 1][0] > 1e-6:
                triangles.append((low[n], high[n + 1], high[n]))
    return np.array(triangles)


class Model:
    def __init__(self) -> None:
        self.rng = np.random.default_rng(1)
        self.parts: dict[bool, list[np.ndarray]] = {}

    def add(
        self,
        profile: Profile,
        color: str,
        size: Triple | float,
        at: Triple = (0, 0, 0),
        rotation: Triple = (0, 0, 0),
        *,
        sides: int = 7,
        unlit: bool = False,
        mirror: bool = False,
    ) -> None:
        """With `mirror`, it also adds the shape's mirror image across X."""
        points = (lathe(profile, sides) * size) @ rotation_matrix(rotation).T + at
        if mirror:
            points = np.concatenate([points, points[:, ::-1] * (-1, 1, 1)])
        normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        linear = (np.array(list(bytes.fromhex(color))) / 255) ** 2.2
        colors = linear * self.rng.uniform(0.88, 1, (len(points), 1))
        faces = np.hstack([normals, colors])[:, None].repeat(3, axis=1)
        self.parts.setdefault(unlit, []).append(np.dstack([points, faces]).reshape(-1, 9))

    def write(self, path: Path) -> None:
        file: dict[str, Any] = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_unlit"],
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": []}],
            "materials": [
                {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}},
                {"extensions": {"KHR_materials_unlit": {}}},
            ],
            "accessors": [],
            "bufferViews": [],
        }
        data = b""
        for unlit, parts in self.parts.items():
            columns = np.hsplit(np.concatenate(parts).astype("<f4"), 3)
            attributes = {}
            for name, column in zip(["POSITION", "NORMAL", "COLOR_0"], columns, strict=True):
                attributes[name] = len(file["accessors"])
                file["accessors"].append(
                    {"bufferView": attributes[name], "componentType": 5126, "type": "VEC3"}
                    | {"count": len(column)}
                    | {"min": column.min(axis=0).tolist(), "max": column.max(axis=0).tolist()}
                )
                view = {"buffer": 0, "byteOffset": len(data), "byteLength": column.nbytes}
                file["bufferViews"].append(view)
                data += column.tobytes()
            primitive = {"attributes": attributes, "material": int(unlit)}
            file["meshes"][0]["primitives"].append(primitive)
        file["buffers"] = [{"byteLength": len(data)}]
        text = json.dumps(file).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(data), b"BIN") + data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
