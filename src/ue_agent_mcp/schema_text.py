"""An argument's schema in words, for refusals, `call --help` and the command reference."""

import json

from ue_agent_mcp.envelope import Json

_KIND_NAMES = {
    "vector": "{x, y, z} or [x, y, z]",
    "scale": "{x, y, z}, [x, y, z] or one number",
    "rotation": "{pitch, yaw, roll}",
}
_TYPE_NAMES = {"string": "text", "boolean": "true or false"}
_BOUNDS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "minItems": "At least {} item(s).",
    "maxItems": "At most {} items.",
    "minLength": "At least {} character(s).",
    "maxLength": "At most {} characters.",
    "minProperties": "At least {} key(s).",
}


def type_name(schema: Json) -> str:
    kind: str = schema.get("type", "any value")
    if kind == "array":
        return f"list of {type_name(schema.get('items', {}))}"
    return _KIND_NAMES.get(schema.get("x-kind", "")) or _TYPE_NAMES.get(kind, kind)


def constraints(schema: Json) -> list[str]:
    """One sentence for each limit on the value, and one for its default."""
    sentences = [sentence.format(schema[keyword]) for keyword, sentence in _BOUNDS.items() if keyword in schema]
    if "enum" in schema:
        sentences.insert(0, f"One of {', '.join(map(str, schema['enum']))}.")
    if schema.get("default") is not None:
        sentences.append(f"Default: {json.dumps(schema['default'])}.")
    return sentences
