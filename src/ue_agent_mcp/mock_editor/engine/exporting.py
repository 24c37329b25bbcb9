"""The files that exporters write. The mock keeps no pixels or vertices: a texture is grey, and a mesh is its box."""

import struct
import zlib

from . import bounds
from .maths import ZERO, Pose
from .objects import UObject
from .source_files import PNG_SIGNATURE

_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def content_of(asset: UObject, suffix: str) -> bytes | None:
    """None if no exporter writes that format."""
    if asset.is_a("Texture2D") and suffix == ".png":
        return _png(*asset["size"])
    if asset.is_a("StaticMesh") and suffix in (".obj", ".fbx"):
        return (_obj if suffix == ".obj" else _fbx)(asset).encode()
    return None


def _png(width: int, height: int) -> bytes:
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress((b"\0" + b"\x80" * width) * height), b"IEND"]
    return PNG_SIGNATURE + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)


def _obj(mesh: UObject) -> str:
    points = [f"v {x} {y} {z}\n" for x, y, z in bounds.mesh_box(mesh).corners(Pose(ZERO))]
    return "".join(points + ["f " + " ".join(str(corner + 1) for corner in face) + "\n" for face in _FACES])


def _fbx(mesh: UObject) -> str:
    numbers = ",".join(str(axis) for point in bounds.mesh_box(mesh).corners(Pose(ZERO)) for axis in point)
    corners = ",".join(f"{a},{b},{c},{~d}" for a, b, c, d in _FACES)
    materials = dict(enumerate((material.name for material, _ in mesh["static_materials"] if material), 3))
    lines = [
        "; FBX 7.3.0 project file",
        "Objects: {",
        'Geometry: 1, "Geometry::", "Mesh" {',
        f"Vertices: *24 {{ a: {numbers} }}",
        f"PolygonVertexIndex: *24 {{ a: {corners} }}",
        "}",
        f'Model: 2, "Model::{mesh.name}", "Mesh" {{ }}',
        *(f'Material: {number}, "Material::{name}", "" {{ }}' for number, name in materials.items()),
        "}",
        "Connections: {",
        *(f'C: "OO",{number},2' for number in (1, *materials)),
        "}",
    ]
    return "\n".join(lines) + "\n"
