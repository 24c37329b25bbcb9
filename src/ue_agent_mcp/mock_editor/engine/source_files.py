"""Reading PNG, OBJ and FBX files, as far as the mock models what they hold. A damaged file raises ValueError."""

import hashlib
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from . import fbx
from .maths import Triple

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


class Image(NamedTuple):
    width: int
    height: int
    digest: str


@dataclass
class Mesh:
    name: str
    points: list[Triple] = field(default_factory=list)
    triangles: int = 0
    materials: list[str] = field(default_factory=list)


@dataclass
class Scene:
    meshes: list[Mesh] = field(default_factory=list)
    textures: dict[str, Path] = field(default_factory=dict)
    """By the name of the material that uses each."""
    bones: dict[str, str] = field(default_factory=dict)
    """Each with its parent."""


def read_image(file: Path) -> Image:
    content = file.read_bytes()
    if not content.startswith(PNG_SIGNATURE):
        raise ValueError("it is not a PNG file")
    chunks: dict[bytes, bytes] = {}
    at = len(PNG_SIGNATURE)
    try:
        while b"IEND" not in chunks:
            size, kind = struct.unpack_from(">I4s", content, at)
            body = content[at + 8 : at + 8 + size]
            if struct.unpack_from(">I", content, at + 8 + size) != (zlib.crc32(kind + body),):
                raise ValueError("CRC error")
            chunks[kind] = chunks.get(kind, b"") + body
            at += 12 + size
        width, height, depth, colour = struct.unpack_from(">IIBB", chunks[b"IHDR"])
        pixels = zlib.decompress(chunks[b"IDAT"])
        needed = height * (1 + (width * depth * _PNG_CHANNELS[colour] + 7) // 8)
    except (struct.error, zlib.error, KeyError) as error:
        raise ValueError("the file is cut short or corrupted") from error
    if not width or not height or len(pixels) < needed:
        raise ValueError("not enough image data")
    return Image(width, height, hashlib.sha256(pixels).hexdigest()[:32].upper())


def read_scene(file: Path) -> Scene:
    readers = {".obj": _read_obj, ".fbx": _read_fbx}
    if file.suffix.lower() not in readers:
        raise ValueError("the mock editor reads only PNG, OBJ and FBX files")
    try:
        scene = readers[file.suffix.lower()](file)
    except (IndexError, TypeError) as error:
        raise ValueError("the file is corrupted") from error
    scene.meshes = [mesh for mesh in scene.meshes if mesh.triangles]
    if not scene.meshes:
        raise ValueError("there is no data to import")
    return scene


def _lines(file: Path) -> list[list[str]]:
    return [words for line in file.read_text("utf-8-sig", "replace").splitlines() if (words := line.split())]


def _read_obj(file: Path) -> Scene:
    mesh = Mesh(file.stem)
    scene = Scene([mesh])
    for keyword, *rest in _lines(file):
        if keyword == "v":
            mesh.points.append((float(rest[0]), float(rest[1]), float(rest[2])))
        elif keyword == "f":
            if len(rest) < 3 or not all(0 < abs(int(corner.split("/")[0])) <= len(mesh.points) for corner in rest):
                raise ValueError("a face has no such vertex")
            mesh.triangles += len(rest) - 2
        elif keyword == "usemtl" and rest[0] not in mesh.materials:
            mesh.materials.append(rest[0])
        elif keyword == "mtllib" and (library := file.parent / " ".join(rest)).is_file():
            scene.textures |= _read_mtl(library)
    return scene


def _read_mtl(file: Path) -> dict[str, Path]:
    textures, material = {}, ""
    for keyword, *rest in _lines(file):
        if keyword == "newmtl":
            material = rest[0]
        elif keyword == "map_Kd":
            textures[material] = file.parent / " ".join(rest)
    return textures


def _read_fbx(file: Path) -> Scene:
    root, scene = fbx.parse(file.read_bytes()), Scene()
    objects = {node.values[0]: node for node in root.inside("Objects")}
    links = [(objects.get(link.values[1]), objects.get(link.values[2])) for link in root.inside("Connections")]

    def name_of(node: fbx.Node) -> str:
        return str(node.values[1]).rpartition("::")[2]

    def under(owner: fbx.Node, kind: str) -> list[fbx.Node]:
        return [child for child, parent in links if parent is owner and child and child.name == kind]

    for node in objects.values():
        for geometry in under(node, "Geometry") if node.name == "Model" else ():
            scene.meshes.append(_fbx_mesh(name_of(node), geometry, list(map(name_of, under(node, "Material")))))
        for texture in under(node, "Texture") if node.name == "Material" else ():
            relative = PureWindowsPath(texture.field("RelativeFilename")[0])
            scene.textures[name_of(node)] = file.parent / relative.as_posix()
        if node.name == "Model" and node.values[2] == "LimbNode":
            parents = [p for child, p in links if child is node and p and p.values[2] == "LimbNode"]
            scene.bones[name_of(node)] = name_of(parents[0]) if parents else "None"
    return scene


def _fbx_mesh(name: str, geometry: fbx.Node, materials: list[str]) -> Mesh:
    numbers, corners = list(map(float, geometry.field("Vertices"))), geometry.field("PolygonVertexIndex")
    points = list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))
    # A polygon's last corner is stored as its bitwise complement.
    if any(max(corner, ~int(corner)) >= len(points) for corner in corners):
        raise ValueError("a polygon has no such vertex")
    return Mesh(name, points, len(corners) - 2 * sum(corner < 0 for corner in corners), materials)
