"""Adds the full-text table to an index whose graph is complete."""

from collections.abc import Iterator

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
CLASS = "class"
_SUMMARY_CHARACTERS = 200
_DETAIL_CHARACTERS = 500
_MOST_HEIRS = 6

_Row = tuple[str, str, str, str, str, str, float]


def add_search_table(index: ApiIndex) -> None:
    index.database.executescript(_SCHEMA)
    for row in _rows(index):
        index.database.execute("INSERT INTO search VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    index.database.execute("INSERT INTO search (search) VALUES ('optimize')")


def _rows(index: ApiIndex) -> Iterator[_Row]:
    mentions = dict(index.database.execute("SELECT class, count(*) FROM uses GROUP BY class"))
    yield from _member_rows(index.select("owner = ?", MODULE), "", standing.MODULE_FUNCTIONS, [])
    children: dict[str, list[str]] = {}
    for name, base in index.database.execute("SELECT name, base FROM classes WHERE name != base"):
        children.setdefault(base, []).append(name)
    for name in index.class_names():
        api_class, members = index.find_class(name), index.select("owner = ?", name)
        assert api_class
        rank = standing.of_class(api_class, index.lineage(name), members, mentions.get(name, 0))
        if not name.startswith("_"):
            yield _text(name), "", _text(api_class.summary), "", name, CLASS, rank * standing.CLASS_ITSELF
        heirs = _descendants(name, children)
        # People name the class that they hold, such as a point light, and not the base that declares the member.
        family = " ".join(heirs) if len(heirs) <= _MOST_HEIRS else ""
        yield from _member_rows(members, _text(name), rank, terms(family))


def _descendants(name: str, children: dict[str, list[str]]) -> list[str]:
    return [heir for child in children.get(name, ()) for heir in (child, *_descendants(child, children))]


def _member_rows(members: list[Member], owner: str, rank: float, family: list[str]) -> Iterator[_Row]:
    # An attribute and the editor property of the same name are one result.
    for member in {member.name: member for member in reversed(members)}.values():
        if not member.name.startswith("_"):
            opening = member.description[:_SUMMARY_CHARACTERS]
            arguments = " ".join(f"{parameter.name} {parameter.type}" for parameter in member.parameters or ())
            detail = "" if member.kind == Kind.CONSTANT else f"{arguments} {member.type} {member.doc[len(opening) :]}"
            texts = _text(member.name), owner, " ".join(terms(opening) + family), _text(detail[:_DETAIL_CHARACTERS])
            yield *texts, member.full_name, member.kind.value, rank * standing.of_member(member)


def _text(text: str) -> str:
    return " ".join(terms(text))
