"""Little PNG, OBJ and FBX files, laid out as the usual tools write them."""

import struct
import zlib

from PIL import Image

_CORNERS = [0, 1, ~2, 0, 2, ~3, 0, 3, ~1, 1, 3, ~2]


def _points(size):
    return [(0, 0, 0), (size, 0, 0), (0, size, 0), (0, 0, size)]


def png(file, size=(8, 8), color="red"):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, color).save(file, "PNG")
    return file


def obj(file, size=100, material=None, texture=None):
    lines = ["# A tetrahedron", *(f"v {x} {y} {z}" for x, y, z in _points(size))]
    if material:
        lines += [f"mtllib {file.stem}.mtl", f"usemtl {material}"]
        file.with_suffix(".mtl").write_text(f"newmtl {material}\n" + (f"map_Kd {texture}\n" if texture else ""))
    file.write_bytes("\r\n".join([*lines, "f 1/1 2/2 3/3", "f 1 3 4", "f 1 4 2", "f -3 -1 -2", ""]).encode())
    return file


def _value(value):
    if isinstance(value, int):
        return b"L" + struct.pack("<q", value)
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value.encode())) + value.encode()
    kind = "d" if isinstance(value[0], float) else "i"
    packed = zlib.compress(struct.pack(f"<{len(value)}{kind}", *value))
    return kind.encode() + struct.pack("<III", len(value), 1, len(packed)) + packed


def _nodes(nodes, at, header):
    content = b""
    for name, values, children in nodes:
        own = b"".join(map(_value, values))
        end = at + len(content) + header.size + len(name) + len(own)
        inner = _nodes(children, end, header) if children else b""
        content += header.pack(end + len(inner), len(values), len(own), len(name)) + name.encode() + own + inner
    return content + bytes(header.size)


def fbx(file, meshes=("Mesh",), material=None, texture=None, bones=(), size=100, version=7400):
    """A binary file. Each bone is the child of the one before."""
    objects, links = [], []
    for number, name in enumerate(meshes):
        vertices = [float(axis) for point in _points(size) for axis in point]
        shape = [("Vertices", [vertices], []), ("PolygonVertexIndex", [_CORNERS], [])]
        objects += [("Geometry", [100 + number, "\0\1Geometry", "Mesh"], shape)]
        objects += [("Model", [200 + number, f"{name}\0\1Model", "Mesh"], [])]
        links += [(200 + number, 0), (100 + number, 200 + number), *([(1, 200 + number)] if material else [])]
    if material:
        objects.append(("Material", [1, f"{material}\0\1Material", ""], []))
    if texture:
        objects.append(("Texture", [2, "Map\0\1Texture", ""], [("RelativeFilename", [texture], [])]))
        links.append((2, 1))
    for number, name in enumerate(bones):
        objects.append(("Model", [300 + number, f"{name}\0\1Model", "LimbNode"], []))
        links.append((300 + number, 299 + number if number else 0))
    tree = [("Objects", [], objects), ("Connections", [], [("C", ["OO", *link], []) for link in links])]
    start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(start + _nodes(tree, len(start), struct.Struct("<QQQB" if version >= 7500 else "<IIIB")))
    return file


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    return file
