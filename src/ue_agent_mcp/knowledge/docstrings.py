"""Reads the docstrings that the engine generates. They are the same in its stub and in a running editor."""

import re

from ue_agent_mcp.knowledge.model import ApiClass, Kind, Member, Parameter

_EDITOR_PROPERTY = re.compile(r"^- ``(\w+)`` \((.*?)\):  \[Read-(Write|Only)\](.*(?:\n(?!- ``).*)*)", re.MULTILINE)
_PROPERTY = re.compile(r"\((.*?)\):  ?(?:\[Read-(Write|Only)\])? ?")
_CALL = re.compile(r"(?:[xX]\.)?(\w+)\((.*?)\)(?: -> (.*?))?(?: -- |\n|$)")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\](){},]|[^"\[\](){},]+|"')
_NUMBERS = {"double": "float"} | {f"{sign}int{bits}": "int" for sign in ("", "u") for bits in (8, 16, 32, 64)}


def read_class(name: str, base: str | None, doc: str) -> tuple[ApiClass, list[Member]]:
    """The class, and the editor properties that its docstring lists."""
    head, _, listing = doc.partition("**Editor Properties:**")
    source = dict(re.findall(r"^- \*\*(\w+)\*\*: (.*)", head, re.MULTILINE))
    description = head.partition("**C++ Source:**")[0].strip()
    properties = [
        Member(name, found, Kind.EDITOR_PROPERTY, python_type(kind), text.strip(), writable=access == "Write")
        for found, kind, access, text in _EDITOR_PROPERTY.findall(listing)
    ]
    return ApiClass(name, base, description, source.get("Module", ""), source.get("Plugin", "")), properties


def read_property(owner: str, name: str, doc: str) -> Member:
    head = _PROPERTY.match(doc)
    if head is None:
        return Member(owner, name, Kind.PROPERTY, doc=doc, writable=True)
    return Member(owner, name, Kind.PROPERTY, python_type(head[1]), doc[head.end() :].strip(), None, head[2] != "Only")


def read_callable(owner: str, name: str, kind: Kind, doc: str) -> Member:
    """With the signature that opens the docstring, and the types of its Args section."""
    head = _CALL.match(doc)
    if head is None or head[1] != name:
        return Member(owner, name, kind, doc=doc)
    types = dict(re.findall(r"^    (\w+) \((.*?)\):", doc, re.MULTILINE))
    parameters = tuple(p._replace(type=p.type or python_type(types.get(p.name, ""))) for p in read_parameters(head[2]))
    return Member(owner, name, kind, _return_type(head[3] or ""), doc[head.end() :].strip(), parameters)


def without_signature(name: str, doc: str) -> str:
    head = _CALL.match(doc)
    return doc[head.end() :].strip() if head and head[1] == name else doc


def read_parameters(text: str) -> tuple[Parameter, ...]:
    parameters = []
    for part in _split(text):
        declared, equals, default = part.partition("=")
        name, _, annotation = declared.partition(":")
        # The stub gives "..." to a required parameter that follows an optional one, since Python demands something.
        is_optional = equals and default.strip() != "..."
        parameters.append(Parameter(name.strip(), annotation.strip(), default.strip() if is_optional else None))
    return tuple(parameters[1:] if parameters and parameters[0].name in ("self", "cls") else parameters)


def python_type(text: str) -> str:
    """A docstring's type, as the stub's annotations spell it."""
    text = re.sub(r"type\((\w+)\)", r"\1", text)
    return re.sub(r"\w+", lambda word: _NUMBERS.get(word[0], word[0]), text)


def _return_type(text: str) -> str:
    if text.endswith(" or None"):
        return f"Optional[{_return_type(text.removesuffix(' or None'))}]"
    if text.startswith("("):
        return f"Tuple[{', '.join(python_type(part.rpartition('=')[2]) for part in _split(text[1:-1]))}]"
    return python_type(text)


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "[({") - (token in "])}")
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]
