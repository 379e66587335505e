"""Each function builds one model. A creature is about 1 across, and faces -Z."""

import itertools

import numpy as np
from mesh_builder import BLOCK, CONE, CYLINDER, DIAMOND, SPHERE, Model


def eyes(m: Model, color: str, size: float, x: float, y: float, z: float) -> None:
    m.add(DIAMOND, color, size, (x, y, z), sides=6, unlit=True, mirror=True)


def wizard(m: Model) -> None:
    m.add([(0, 0), (0.52, 0), (0.36, 0.5), (0.26, 1.05), (0, 1.1)], "3f6fe8", 1, sides=9)
    m.add(CYLINDER, "f5c542", (0.76, 0.09, 0.76), (0, 0.48, 0), sides=9)
    m.add(SPHERE, "f6c9a0", 0.56, (0, 1.25, 0))
    m.add(CONE, "f4f4f8", (0.44, 0.62, 0.3), (0, 1.2, -0.2), (-165, 0, 0))
    m.add(CONE, "3558c9", (1.05, 0.14, 1.05), (0, 1.44, 0.03), (10, 0, 0), sides=10)
    m.add(CYLINDER, "f5c542", (0.56, 0.1, 0.56), (0, 1.5, 0.04), (10, 0, 0))
    m.add(CONE, "3f6fe8", (0.54, 0.8, 0.54), (0, 1.55, 0.05), (18, 0, 0))
    m.add(CONE, "3558c9", (0.34, 0.55, 0.34), (0.55, 0.6, -0.15), (15, 0, 40), mirror=True)
    m.add(CYLINDER, "8a5a34", (0.08, 1.6, 0.08), (0.62, 0, -0.22), sides=5)
    m.add(DIAMOND, "9df2ff", (0.28, 0.46, 0.28), (0.62, 1.78, -0.22), sides=4, unlit=True)


def slime(m: Model) -> None:
    m.add([(0, 0), (0.48, 0), (0.55, 0.2), (0.45, 0.5), (0.2, 0.72), (0, 0.86)], "6fe05a", 1)
    eyes(m, "ffffff", 0.3, 0.19, 0.5, -0.36)
    eyes(m, "10240f", 0.17, 0.19, 0.53, -0.45)


def bat(m: Model) -> None:
    m.add(SPHERE, "a05ce8", (0.55, 0.55, 0.65), (0, 1.1, 0), sides=6)
    m.add(CONE, "c992ff", (0.2, 0.36, 0.14), (0.15, 1.28, -0.1), sides=4, mirror=True)
    for sweep, length in [(20, 0.95), (-12, 0.85), (-42, 0.62)]:
        size = (0.07, length, 0.6)
        m.add(CONE, "7b3fd0", size, (0.15, 1.15, 0), (0, sweep, -72), sides=4, mirror=True)
    eyes(m, "ffe94a", 0.16, 0.12, 1.2, -0.28)


def boar(m: Model) -> None:
    m.add(SPHERE, "c9583a", (0.8, 0.72, 1.1), (0, 0.48, 0.08))
    m.add(SPHERE, "b04630", 0.56, (0, 0.48, -0.42))
    m.add(CYLINDER, "f0a08c", (0.26, 0.14, 0.2), (0, 0.42, -0.64), (-90, 0, 0))
    m.add(CONE, "fff6dc", (0.11, 0.42, 0.11), (0.17, 0.34, -0.58), (-45, 0, -25), mirror=True)
    for z in (-0.25, -0.05, 0.15, 0.35):
        m.add(CONE, "4a2020", (0.16, 0.34, 0.26), (0, 0.74, z), (25, 0, 0), sides=4)
    for z in (-0.2, 0.32):
        m.add(CYLINDER, "4a2020", (0.17, 0.3, 0.17), (0.22, 0, z), sides=5, mirror=True)
    eyes(m, "ffe94a", 0.11, 0.15, 0.62, -0.61)


def golem(m: Model) -> None:
    m.add(BLOCK, "8f98ad", (0.62, 0.55, 0.45), (0, 0.3, 0), (-8, 0, 0), sides=4)
    m.add(BLOCK, "a3acc0", (0.3, 0.26, 0.3), (0, 0.82, -0.14), sides=4)
    m.add(SPHERE, "5d9a55", 0.34, (0.4, 0.8, 0), sides=5, mirror=True)
    m.add(BLOCK, "757e94", (0.22, 0.55, 0.25), (0.5, 0.16, -0.1), (10, 0, 8), sides=4, mirror=True)
    m.add(BLOCK, "636b80", (0.22, 0.34, 0.26), (0.17, 0, 0), sides=4, mirror=True)
    m.add(DIAMOND, "ff9a2e", 0.26, (0, 0.58, -0.26), sides=4, unlit=True)
    eyes(m, "ff9a2e", 0.1, 0.08, 0.97, -0.29)


def king(m: Model) -> None:
    m.add(
        [(0, 0), (0.48, 0), (0.55, 0.2), (0.47, 0.5), (0.25, 0.74), (0, 0.8)], "e8406a", 1, sides=12
    )
    m.add(CYLINDER, "ffc93a", (0.48, 0.14, 0.48), (0, 0.72, 0), sides=12)
    for angle in np.arange(6) * np.pi / 3:
        x, z = 0.2 * np.sin(angle), 0.2 * np.cos(angle)
        m.add(CONE, "ffc93a", (0.14, 0.2, 0.14), (x, 0.85, z), sides=4)
        m.add(DIAMOND, "7df9ff", 0.07, (x, 1.07, z), sides=4, unlit=True)
    eyes(m, "fff3b0", 0.24, 0.19, 0.5, -0.39)
    eyes(m, "30060f", 0.12, 0.19, 0.52, -0.47)


def sheep(m: Model) -> None:
    for x, z in itertools.product((-0.16, 0.16), (-0.16, 0.22)):
        m.add(SPHERE, "fbf8ee", 0.6, (x, 0.55, z), sides=6)
        m.add(CYLINDER, "332d33", (0.11, 0.3, 0.11), (x, 0, z), sides=4)
    m.add(SPHERE, "332d33", (0.32, 0.34, 0.44), (0, 0.7, -0.52), sides=6)
    m.add(
        CONE, "332d33", (0.1, 0.22, 0.14), (0.12, 0.78, -0.45), (0, 0, -100), sides=4, mirror=True
    )


def gem(m: Model) -> None:
    m.add(
        [(0, -0.6), (0.42, 0.1), (0.24, 0.4), (0, 0.4)], "c0c0c0", 1, rotation=(0, 0, 25), sides=6
    )
    m.add(CONE, "ffffff", (0.46, 0.04, 0.46), (-0.17, 0.365, 0), (0, 0, 25), sides=6, unlit=True)


def bolt(m: Model) -> None:
    m.add(DIAMOND, "ffffff", (0.55, 1.6, 0.55), rotation=(90, 0, 0), sides=4)


def blade(m: Model) -> None:
    for yaw in (0, 120, 240):
        m.add(CONE, "ffffff", (0.42, 0.62, 0.1), rotation=(90, yaw, 0), sides=4)


def ring(m: Model) -> None:
    m.add([(0.5, 0), (0.485, 0.012), (0.47, 0)], "ffffff", 1, sides=48)
    m.add([(0.43, 0), (0.42, 0)], "b0b0b0", 1, sides=48)


def lightning(m: Model) -> None:
    for n in range(6):
        side = 1 if n % 2 else -1
        m.add(DIAMOND, "ffffff", (0.1, 0.85, 0.1), (0, n * 0.5, 0), (0, 0, 24 * side), sides=4)
    m.add([(0.5, -0.2), (0.44, -0.2)], "ffffff", 1, sides=20)


def ruins(m: Model) -> None:
    """All that stands still. Within the walls, it is low enough to be walked through."""
    between = m.rng.uniform
    for along, side in itertools.product(range(-24, 25, 2), (-24.6, 24.6)):
        for x, z in [(along, side), (side, along)][: 1 if abs(along) == 24 else 2]:
            height = 2.6 if along % 8 == 0 else between(0.7, 1.3)
            m.add(BLOCK, "7c84a0", (1.9, height, 1.9), (x, 0, z), (0, between(-5, 5), 0), sides=4)
            if along % 8 == 0:
                m.add(DIAMOND, "ffb14a", (0.7, 1.3, 0.7), (x, 3.2, z), sides=5, unlit=True)
    for x, z in between(-40, 40, (420, 2)):
        if max(abs(x), abs(z)) > 28:
            size = between(2.5, 4)
            m.add(CONE, "1f5a52", (size, size, size), (x, 0.4, z), sides=5)
            m.add(CONE, "2a7060", (size * 0.7, size, size * 0.7), (x, size * 0.6, z), sides=5)
    for n, (x, z) in enumerate(between(-23, 23, (330, 2))):
        if np.hypot(x, z) < 6.5:
            continue
        if n % 9 == 0:
            color = "5ff0dc" if n % 2 else "ff8ad8"
            for dx, dz, size in [(0, 0, 0.42), (0.36, 0.16, 0.26), (-0.12, 0.36, 0.2)]:
                m.add(CONE, "d8d2c4", (size / 3, size, size / 3), (x + dx, 0, z + dz), sides=3)
                at = (x + dx, size * 0.7, z + dz)
                m.add(CONE, color, (size, size / 2, size), at, sides=6, unlit=True)
        elif n % 5 == 0:
            m.add(BLOCK, "77809a", (0.5, 0.22, 0.36), (x, 0, z), (0, n * 40, 6), sides=5)
        else:
            for lean in (-28, 0, 28):
                size3 = (0.14, between(0.35, 0.6), 0.14)
                m.add(CONE, "4f9a62", size3, (x, 0, z), (0, n * 50, lean), sides=3)
    for radius, count in [(1.3, 6), (2.65, 12), (4.0, 18), (5.35, 24)]:
        for yaw in np.arange(count) * 360 / count + radius * 20:
            x, z = radius * np.sin(np.radians(yaw)), radius * np.cos(np.radians(yaw))
            color = str(m.rng.choice(["687088", "5e6780", "717891"]))
            m.add(BLOCK, color, (1.2, 0.05, 1.22), (x, 0, z), (0, yaw + between(-4, 4), 0), sides=4)
    m.add([(6.3, 0.03), (6.22, 0.03)], "4fc4c8", 1, sides=64, unlit=True)
