"""Ranks the API against a question. Full-text search makes a shortlist, which is then scored closely."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.model import Kind
from ue_agent_mcp.knowledge.vocabulary import MEANINGS
from ue_agent_mcp.knowledge.words import FILLER, split, stem

_SHORTLIST = 1500
_MOST_WORDS = 24
_LONGEST_PHRASE = max(map(len, MEANINGS))
# What a word is worth in the name, the class's name, the summary, and the rest of the doc.
_FIELDS = (1.0, 0.85, 0.72, 0.45)
_SYNONYM = 0.8
_NAME_FIT = 0.4
_WRONG_DIRECTION = 0.8
_REPEAT = 0.85
_ASKS = re.compile(r"(what|which|where|who|is|are|does|has|get|find|list|read|check (if|whether)|how (?!to|do|can))\b")
_COMMANDS = re.compile(r"(set|change|make|turn|enable|disable|add|put|give|assign|move|create|remove|delete|rename)\b")
_READS = frozenset({"get", "find", "list", "is", "has", "does", "can", "query", "was"})


@dataclass(frozen=True)
class _Concept:
    """A word or phrase of the question."""

    weight: float
    meanings: dict[tuple[str, ...], float]
    """The terms that express it, and how surely."""


def search(index: ApiIndex, question: str, limit: int) -> dict[str, float]:
    """The names of classes and `Class.member`s with their scores, best first."""
    concepts = _concepts(index, question)
    if not concepts:
        return {}
    wanted = {term for concept in concepts for meaning in concept.meanings for term in meaning}
    rows = index.database.execute(
        "SELECT * FROM search WHERE search MATCH ? ORDER BY bm25(search, 6, 3, 1.5, 0.5) * standing * standing LIMIT ?",
        (" OR ".join(f'"{term}"' for term in sorted(wanted)), _SHORTLIST),
    )
    direction = _direction(question)
    scores = {}
    for *texts, name, kind, standing in rows:
        fields = [set(text.split()) for text in texts]
        fit = 1 - _NAME_FIT + _NAME_FIT * _name_fit(fields[0], wanted)
        scores[name] = _coverage(concepts, fields) * fit * standing * _agreement(direction, name, kind)
    return dict(_best_first(_with_repeats_lowered(scores))[:limit])


def _concepts(index: ApiIndex, question: str) -> list[_Concept]:
    words = split(question)[:_MOST_WORDS]
    stems = [stem(word) for word in words]
    (entries,) = index.database.execute("SELECT max(rowid) FROM search").fetchone()

    def frequency(term: str) -> int:
        row = index.database.execute("SELECT doc FROM search_terms WHERE term = ?", (term,)).fetchone()
        return row[0] if row else 0

    concepts, start = [], 0
    while start < len(words):
        length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if _is_phrase(stems[start : start + n], n)), 1)
        span = range(start, start + length)
        meanings = dict.fromkeys(MEANINGS.get(tuple(stems[at] for at in span), ()), _SYNONYM)
        if literal := tuple(stems[at] for at in span if words[at] not in FILLER):
            meanings[literal] = 1.0
        # A concept is as telling as its commonest meaning is rare.
        if found := sum(min(map(frequency, meaning)) * sure for meaning, sure in meanings.items()):
            concepts.append(_Concept(math.log(1 + entries / (found + 20)), meanings))
        start += length
    return concepts


def _is_phrase(stems: list[str], length: int) -> bool:
    return len(stems) == length and tuple(stems) in MEANINGS


def _coverage(concepts: list[_Concept], fields: list[set[str]]) -> float:
    worth = {term: weight for weight, field in reversed(list(zip(_FIELDS, fields, strict=True))) for term in field}
    return sum(
        concept.weight
        * max(sure * min(worth.get(term, 0) for term in meaning) for meaning, sure in concept.meanings.items())
        for concept in concepts
    )


def _name_fit(name: set[str], wanted: set[str]) -> float:
    """A name with words that nobody asked for is likely to do something more special."""
    telling = name - {"get", "set"}
    return len(telling & wanted) / len(telling) if telling else 0


def _direction(question: str) -> str | None:
    question = re.sub(r"^\W*(how (to|do i|can i) )?", "", question.lower())
    return "read" if _ASKS.match(question) else "write" if _COMMANDS.match(question) else None


def _agreement(direction: str | None, name: str, kind: str) -> float:
    if direction is None or kind not in (Kind.FUNCTION, Kind.METHOD, Kind.CLASS_METHOD):
        return 1.0
    reads = not _READS.isdisjoint(name.partition(".")[2].split("_")[:2])
    return 1.0 if reads == (direction == "read") else _WRONG_DIRECTION


def _with_repeats_lowered(scores: dict[str, float]) -> dict[str, float]:
    """Many classes repeat one member, and its repeats must not crowd out every other answer."""
    repeats: Counter[str] = Counter()
    lowered = {}
    for name, score in _best_first(scores):
        member = name.rpartition(".")[2]
        lowered[name] = score * _REPEAT ** repeats[member]
        repeats[member] += 1
    return lowered


def _best_first(scores: dict[str, float]) -> list[tuple[str, float]]:
    return sorted((item for item in scores.items() if item[1]), key=lambda item: (-item[1], len(item[0]), item[0]))
