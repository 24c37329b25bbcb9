"""The tree of nodes in an FBX file, binary or text. A damaged file raises ValueError."""

import re
import struct
import zlib
from typing import Any, NamedTuple

_MAGIC = b"Kaydara FBX Binary  \0\x1a\0"
_WIDE_OFFSETS_SINCE = 7500
_NUMBERS = {"Y": "h", "C": "?", "I": "i", "F": "f", "D": "d", "L": "q"}
_ARRAYS = {"f": "f", "d": "d", "l": "q", "i": "i", "b": "?"}
_TOKEN = re.compile(r'"[^"]*"|;[^\n]*|\w+:|[{}]|[^\s,{}";]+')


class Node(NamedTuple):
    name: str
    values: list[Any]
    children: list["Node"]

    def inside(self, name: str) -> list["Node"]:
        return [child for parent in self.children if parent.name == name for child in parent.children]

    def field(self, name: str) -> list[Any]:
        """Text files keep an array in a child named `a`."""
        found = [child for child in self.children if child.name == name]
        return [value for node in found for value in (node.children[0] if node.children else node).values]


def parse(content: bytes) -> Node:
    if not content.startswith(_MAGIC):
        return _parse_text(content.decode(errors="replace"))
    try:
        (version,) = struct.unpack_from("<I", content, len(_MAGIC))
        header = struct.Struct("<QQQB" if version >= _WIDE_OFFSETS_SINCE else "<IIIB")
        return Node("", [], _binary_nodes(content, len(_MAGIC) + 4, len(content), header))
    except (struct.error, zlib.error, KeyError, IndexError) as error:
        raise ValueError("the file is corrupted") from error


def _binary_nodes(content: bytes, at: int, limit: int, header: struct.Struct) -> list[Node]:
    nodes: list[Node] = []
    while True:
        end, count, _, name_length = header.unpack_from(content, at)
        if end == 0:
            return nodes
        if not at < end <= limit:
            raise ValueError("the file is corrupted")
        at += header.size + name_length
        node = Node(content[at - name_length : at].decode(errors="replace"), [], [])
        for _ in range(count):
            at = _read_value(content, at, node.values)
        node.children.extend(_binary_nodes(content, at, end, header) if at < end else ())
        nodes.append(node)
        at = end


def _read_value(content: bytes, at: int, into: list[Any]) -> int:
    kind, at = chr(content[at]), at + 1
    if kind in _NUMBERS:
        into += struct.unpack_from(f"<{_NUMBERS[kind]}", content, at)
        return at + struct.calcsize(f"<{_NUMBERS[kind]}")
    if kind in "SR":
        (size,) = struct.unpack_from("<I", content, at)
        # `Name\0\1Class` here is `Class::Name` in a text file.
        into.append("::".join(reversed(content[at + 4 : at + 4 + size].decode(errors="replace").split("\0\1"))))
        return at + 4 + int(size)
    count, packed, size = struct.unpack_from("<III", content, at)
    data = content[at + 12 : at + 12 + size]
    into += struct.unpack(f"<{count}{_ARRAYS[kind]}", zlib.decompress(data) if packed else data)
    return at + 12 + int(size)


def _parse_text(text: str) -> Node:
    open_nodes = [Node("", [], [])]
    for token in _TOKEN.findall(text):
        siblings = open_nodes[-1].children
        if token.startswith(";"):
            continue
        if token.endswith(":"):
            siblings.append(Node(token[:-1], [], []))
        elif token == "}" and len(open_nodes) > 1:
            open_nodes.pop()
        elif not siblings or token == "}":
            raise ValueError("it is not an FBX file")
        elif token == "{":
            open_nodes.append(siblings[-1])
        else:
            siblings[-1].values.append(float(token) if re.fullmatch(r"-?[\d.]+(e.+)?", token) else token.strip('"'))
    if len(open_nodes) > 1:
        raise ValueError("the file ends too soon")
    return open_nodes[0]
