"""The source keeps to the layout of docs/architecture.md."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# In each, a folder uses only those before it.
ORDERS = {
    "kernel": "os world schedule files transport host execute swap game debug control",
    "libs": "polling text content gltf tiled",
    "tools": "os bindings live game resolve fetch content building prepare plan watch scaffold "
    "debug export editor cli",
}
# What each part may include of the others, apart from proto/ and the SDK's public headers.
MAY_INCLUDE = {
    "kernel": (),
    "libs": (),
    "plugin-sdk": (),
    "plugins": ("libs/",),
    "renderer": ("libs/",),
    "examples": (),
    "tools": ("libs/", "kernel/os/descriptor.hpp", "kernel/files/"),
}
SYSTEM_HEADER = re.compile(
    r"(sys/|linux/).*|(unistd|fcntl|poll|spawn|signal|dirent|sched)\.h|csignal"
)


def files():
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listed, cwd=ROOT, text=True).split("\0")
    return [name for name in names if (ROOT / name).is_file()]


def includes():
    for name in files():
        if name.endswith((".cpp", ".hpp")):
            text = (ROOT / name).read_text()
            for header in re.findall(r'^#include [<"](.+)[>"]', text, re.MULTILINE):
                yield name, header


def is_allowed(source, header):
    part, folder, *_ = source.split("/")
    other_part, _, rest = header.partition("/")
    if part not in MAY_INCLUDE:
        return True
    if header.startswith("../") and part in ORDERS:
        return False
    if part == "kernel" and folder != "os" and SYSTEM_HEADER.fullmatch(header):
        return False
    if other_part not in [*MAY_INCLUDE, "tests"]:
        return True
    if other_part != part:
        return header.startswith(MAY_INCLUDE[part])
    if part not in ORDERS or source == "kernel/main.cpp":
        return True
    order = ORDERS[part].split()
    return order.index(rest.split("/")[0]) <= order.index(folder)


def test_includes_point_one_way():
    found = list(includes())
    assert len(found) > 1000
    assert [pair for pair in found if not is_allowed(*pair)] == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("kernel/execute/runner.cpp", "kernel/game/game.hpp"),
        ("kernel/host/plugin.cpp", "sys/wait.h"),
        ("kernel/game/game.cpp", "libs/text/encoding.hpp"),
        ("tools/cli/play.cpp", "plugins/net/types.hpp"),
        ("tools/content/shapes.cpp", "tools/building/builder.hpp"),
        ("renderer/plugin.cpp", "kernel/world/world.hpp"),
        ("libs/text/wording.cpp", "../content/content.hpp"),
    ],
)
def test_an_include_the_other_way_is_found(source, header):
    assert not is_allowed(source, header)


def test_no_folder_has_many_sources():
    sources = [name for name in files() if name.endswith((".cpp", ".hpp", ".py", ".rs", ".tsx"))]
    counts = Counter(name.rpartition("/")[0] for name in sources)
    assert {folder: count for folder, count in counts.items() if count > 28} == {}
