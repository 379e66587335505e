"""Generates the protocol's modules, holm.v1, for a wheel or an editable install."""

import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GenerateProtocol(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if (root / "PKG-INFO").exists():  # A source distribution has them already.
            return
        proto = root.parents[1] / "proto"
        outputs = [f"--python_out={root}", f"--pyi_out={root}"]
        subprocess.run(
            ["protoc", f"-I{proto}", *outputs, *proto.glob("holm/v1/*.proto")], check=True
        )
        (root / "holm/v1/__init__.py").touch()
