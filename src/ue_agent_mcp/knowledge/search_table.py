"""Adds the full-text table to an index whose graph is complete."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ue_agent_mcp.knowledge import standing
from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import MODULE, Kind, Member
from ue_agent_mcp.knowledge.words import terms

_SCHEMA = """
CREATE VIRTUAL TABLE search USING fts5(
    name, owner, summary, detail, full_name UNINDEXED, kind UNINDEXED, standing UNINDEXED, tokenize = 'ascii'
);
CREATE VIRTUAL TABLE search_terms USING fts5vocab(search, 'row');
"""
_SUMMARY_CHARACTERS = 200
_DETAIL_CHARACTERS = 500
_MOST_HEIRS = 6
_MOST_CHOICES = 16

_Row = tuple[str, str, str, str, str, str, float]


class _Owner(NamedTuple):
    """What a class lends to each of its members' rows."""

    standing: float
    name: str = ""
    heirs: str = ""


def add_search_table(index: ApiIndex) -> None:
    index.database.executescript(_SCHEMA)
    for row in _rows(index):
        index.database.execute("INSERT INTO search VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    index.database.execute("INSERT INTO search (search) VALUES ('optimize')")


def _rows(index: ApiIndex) -> Iterator[_Row]:
    mentions = dict(index.database.execute("SELECT class, count(*) FROM uses GROUP BY class"))
    choices = _enum_choices(index)
    children = defaultdict(list)
    for name, base in index.database.execute("SELECT name, base FROM classes WHERE name != base"):
        children[base].append(name)
    yield from _member_rows(index.select("owner = ?", MODULE), _Owner(standing.MODULE_FUNCTIONS), choices)
    for api_class in filter(None, map(index.find_class, index.class_names())):
        name, members = api_class.name, index.select("owner = ?", api_class.name)
        rank = standing.of_class(api_class, index.lineage(name), members, mentions.get(name, 0))
        # People name the class that they hold, such as a point light, and not the base that declares the member.
        heirs = children[name] + [heir for child in children[name] for heir in children[child]]
        family = next((" ".join(kin) for kin in (heirs, children[name]) if len(kin) <= _MOST_HEIRS), "")
        owner = _Owner(rank, _text(name), _text(family))
        if not name.startswith("_"):
            yield owner.name, "", _text(api_class.summary), "", name, "class", rank * standing.CLASS_ITSELF
        yield from _member_rows(members, owner, choices)


def _enum_choices(index: ApiIndex) -> dict[str, str]:
    """People name the value that they want, such as unlit, and not the property that takes it."""
    query = """SELECT owner, group_concat(members.name, ' ') FROM members JOIN classes ON owner = classes.name
        WHERE base = 'EnumBase' GROUP BY owner HAVING count(*) <= ?"""
    return {name: _text(values) for name, values in index.database.execute(query, (_MOST_CHOICES,))}


def _member_rows(members: list[Member], owner: _Owner, choices: dict[str, str]) -> Iterator[_Row]:
    # An attribute and the editor property of the same name are one result.
    for member in {member.name: member for member in reversed(members)}.values():
        if member.name.startswith("_"):
            continue
        opening, parameters = member.description[:_SUMMARY_CHARACTERS], member.parameters or ()
        summary, detail = _text(opening), ""
        if member.kind != Kind.CONSTANT:
            value_type = parameters[0].type if len(parameters) == 1 else member.type
            summary += f" {owner.heirs} {choices.get(value_type, '')}"
            arguments = " ".join(f"{parameter.name} {parameter.type}" for parameter in parameters)
            detail = _text(f"{arguments} {member.type} {member.doc[len(opening) :]}"[:_DETAIL_CHARACTERS])
        rank = owner.standing * standing.of_member(member)
        yield _text(member.name), owner.name, summary, detail, member.full_name, member.kind.value, rank


def _text(text: str) -> str:
    return " ".join(terms(text))
