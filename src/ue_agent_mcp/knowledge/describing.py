"""One class or member, with its neighbours in the graph."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from ue_agent_mcp.envelope import Json, Refusal, quote
from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import MODULE, ApiClass, Kind, Member
from ue_agent_mcp.knowledge.words import terms

_MOST_NEIGHBOURS = 15
_MOST_SUBCLASSES = 40


def resolve(index: ApiIndex, name: str) -> ApiClass | Member:
    """The one class or member of that name. Raises `Refusal`."""
    found = candidates(index, name)
    if len(found) > 1:
        names = sorted(member.full_name for member in found if isinstance(member, Member))
        message = f"{len(found)} classes have {quote(name)}."
        raise Refusal("ambiguous", message, "Give it as Class.member.", allowed=names[:30])
    return found[0]


def parts_of(name: str) -> tuple[str, str]:
    """The class, if any, and the last name of `unreal.Actor.get_actor_label()` or `AActor::GetActorLabel`."""
    text = re.sub(r"get_\w+_subsystem\(\s*([\w.]+)\s*\)", r"\1", name.strip(" \t\r\n`").replace("::", "."))
    *_, owner, last = ["", *re.sub(r"\(.*\)", "", text, flags=re.DOTALL).replace(f"{MODULE}.", "").split(".")]
    return owner, last


def candidates(index: ApiIndex, name: str) -> list[ApiClass | Member]:
    """Several only for a member that is named without its class. Raises `Refusal` if there is none."""
    owner, last = parts_of(name)
    if owner:
        api_class = _find_class(index, owner)
        if api_class is None:
            raise _not_found(f"This engine has no class {quote(owner)}.", owner, index.class_names())
        members = index.editor_properties(api_class.name) | index.members(api_class.name)
        if found := _pick(members, last):
            return [members[found]]
        raise _not_found(f"{api_class.name} has no member {quote(last)}.", last, members, f"{api_class.name}.")
    functions = index.members(MODULE)
    if known := functions.get(last) or index.find_class(last):
        return [known]
    if namesakes := {member.full_name: member for member in reversed(index.members_named(last))}:
        return list(namesakes.values())
    if api_class := _find_class(index, last):
        return [api_class]
    raise _not_found(f"This engine has nothing named {quote(last)}.", last, [*index.class_names(), *functions])


def _find_class(index: ApiIndex, name: str) -> ApiClass | None:
    if found := index.find_class(name):
        return found
    names = index.class_names()
    return index.find_class(_pick(names, name) or _pick(names, re.sub(r"^[AUFE](?=[A-Z])", "", name)) or "")


def _pick(names: Iterable[str], spelling: str) -> str | None:
    def fold(text: str) -> str:
        return re.sub(r"^b(?=[A-Z])|[ _]", "", text).lower()

    wanted = fold(spelling)
    return min((name for name in names if fold(name) == wanted), key=lambda name: name != spelling, default=None)


def _not_found(message: str, name: str, choices: Iterable[str], prefix: str = "") -> Refusal:
    near = [prefix + match for match in get_close_matches(name[:100], list(choices), n=5)]
    return Refusal("not_found", message, "search_api finds a name from plain words.", allowed=near)


def brief(index: ApiIndex, found: ApiClass | Member) -> Json:
    """A search result."""
    if isinstance(found, ApiClass):
        signature = f"class {found.name}" + (f"({found.base})" if found.base else "")
        entry = {"name": found.name, "kind": "class", "signature": signature}
    else:
        entry = {"name": found.full_name, "kind": found.kind.value, "signature": found.signature}
    extras = {"usage": _usage(index, found), "deprecated": found.deprecation}
    return entry | {"summary": found.summary} | {key: value for key, value in extras.items() if value}


def _usage(index: ApiIndex, found: ApiClass | Member) -> str | None:
    """How code reaches it, where that is more than `thing.name`."""
    if isinstance(found, ApiClass):
        return index.subsystem_getter(found.name)
    if found.kind in (Kind.CLASS_METHOD, Kind.CONSTANT):
        return f"{MODULE}.{found.full_name}"
    if found.kind == Kind.METHOD:
        getter = index.subsystem_getter(found.owner)
        return getter and f"{getter}.{found.name}"
    # Assigning to an attribute tells the editor nothing, and many are read-only even where this works.
    if listed := index.editor_property(found.owner, found.name):
        return (
            f'set_editor_property("{found.name}", value)' if listed.writable else f'get_editor_property("{found.name}")'
        )
    return None


def describe_member(index: ApiIndex, member: Member) -> Json:
    types = " ".join([member.type, *(parameter.type for parameter in member.parameters or ())])
    classes = filter(None, map(index.find_class, dict.fromkeys(re.findall(r"\w+", types))))
    namesakes = (other for other in index.members_named(member.name) if other.owner != member.owner)
    answer = brief(index, member) | {"doc": member.doc}
    if member.parameters is not None:
        answer["parameters"] = [
            {"name": name, "type": kind, "required": default is None and not name.startswith("*"), "default": default}
            for name, kind, default in member.parameters
        ]
    return answer | {
        "type": member.type,
        "types": [_type_entry(index, api_class) for api_class in classes if api_class.module],
        "owner_from": _producers(index, member.owner) if member.kind == Kind.METHOD else [],
        "related": _related(index, member),
        "same_name": _names(namesakes),
    }


def _type_entry(index: ApiIndex, api_class: ApiClass) -> Json:
    entry = {"name": api_class.name, "summary": api_class.summary}
    if api_class.base == "EnumBase":
        return entry | {"values": [member.name for member in index.select("owner = ?", api_class.name)][:50]}
    return entry


def _related(index: ApiIndex, member: Member) -> list[str]:
    """The members of its class whose names share the most with it, such as a setter's getter."""
    own = set(terms(member.name)) - {"get", "set"}
    siblings = {other.full_name: set(terms(other.name)) for other in index.select("owner = ?", member.owner)}
    shares = {name: len(own & words) / len(own | words) for name, words in siblings.items() if own & words}
    return sorted(shares.keys() - {member.full_name}, key=lambda name: (-shares[name], name))[:8]


def describe_class(index: ApiIndex, api_class: ApiClass, start: int, limit: int) -> Json:
    """With a page of the members that it declares itself."""
    name = api_class.name
    declared = {member.name: member for member in reversed(index.select("owner = ?", name))}
    members = [declared[key] for key in sorted(declared) if key == "__init__" or not key.startswith("_")]
    page = [_member_line(member) for member in members[start : start + limit]]
    while len(page) > 1 and sum(map(len, page)) > 25_000:
        page.pop()
    subclasses, end = index.subclasses(name), start + len(page)
    return brief(index, api_class) | {
        "doc": api_class.doc,
        "module": api_class.module,
        "plugin": api_class.plugin or None,
        "bases": index.lineage(name)[1:],
        "subclasses": subclasses[:_MOST_SUBCLASSES],
        "total_subclasses": len(subclasses),
        "given_by": _producers(index, name),
        "taken_by": _names(member for member in index.members_that("takes", name) if member.owner != name),
        "members": page,
        "total": len(members),
        "next_cursor": str(end) if end < len(members) else None,
    }


def _member_line(member: Member) -> str:
    notes = ["editor property"] * (member.kind == Kind.EDITOR_PROPERTY) + ["deprecated"] * bool(member.deprecation)
    return member.signature + (f"  # {', '.join(notes)}" if notes else "")


def _producers(index: ApiIndex, class_name: str) -> list[str]:
    return _names(member for member in index.members_that("gives", class_name) if member.owner != class_name)


def _names(members: Iterable[Member]) -> list[str]:
    """The likeliest few: current ones, the editor's first."""
    ranked = sorted(members, key=lambda m: (bool(m.deprecation), "Editor" not in m.owner, not m.is_callable))
    return list(dict.fromkeys(member.full_name for member in ranked))[:_MOST_NEIGHBOURS]
