"""Ranks commands by what an agent wants to do, in the words that artists use."""

import math
import re
from collections import Counter
from functools import lru_cache

from ue_agent_mcp.catalog import Catalog, Command
from ue_agent_mcp.envelope import near_matches

_FILLER = re.compile("a|all|an|and|are|by|can|do|for|from|how|i|in|into|is|it|me|my|of|on|or|some|the|this|to|with")

# A word of a query also counts, for less, as each other word of its line.
_KINDRED = """
    create make new add build
    spawn place put add drop
    delete remove erase rid
    get read show list inspect see what which
    find search look locate
    set change edit modify adjust tweak update
    transform move translate rotate turn scale resize position nudge bigger smaller
    actor object prop thing
    level map scene
    brightness intensity brighter dimmer dim
    light lamp
    size big large bounds
    colour color tint
    material shader
    table spreadsheet csv
    capture screenshot picture image
    undo revert rollback
    checkpoint backup snapshot
    sequence cinematic cutscene
    widget ui hud
    play pie run
    navigation navmesh
    niagara particle vfx
    lock protect freeze
    pending unsaved dirty
    log error warning
"""
_KINDRED_WEIGHT = 0.45


def _stem(word: str) -> str:
    word = re.sub(r"(?<=..)ies$", "y", word)
    word = re.sub(r"(?<=...)(ing|ed|es|(?<![su])s)$", "", word)
    return re.sub(r"(?<=...)(e|(?<=([bgmnpt]))\2)$", "", word)


def _words(text: str) -> list[str]:
    return [_stem(word) for word in re.findall(r"[a-z0-9]+", text.lower()) if not _FILLER.fullmatch(word)]


_FAMILIES = [set(_words(line)) for line in _KINDRED.strip().splitlines()]


@lru_cache(maxsize=2048)
def _weights(command: Command) -> dict[str, float]:
    """How strongly each word speaks of the command. A word of a long name or summary says less."""
    name, summary = _words(command.name), _words(command.summary)
    rest = _words(f"{command.domain} {command.description} {' '.join(command.input_schema.get('properties', ()))}")
    weights = dict.fromkeys(rest, 1.0) | dict.fromkeys(summary, 1.3 + 4 / (len(summary) + 5))
    return weights | dict.fromkeys(name, 2 + 2 / len(name))


def ranked(catalog: Catalog, query: str) -> list[Command]:
    commands, exact = list(catalog), catalog.get("_".join(query.split()))
    counts = Counter(word for command in commands for word in _weights(command))
    rarity = {word: math.log(1 + len(commands) / count) for word, count in counts.items()}
    wanted = [
        {kin: _KINDRED_WEIGHT for family in _FAMILIES if word in family for kin in family} | {word: 1.0}
        for word in set(_words(query))
    ]

    def score(command: Command) -> float:
        weights = _weights(command)
        met = (max(share * weights.get(word, 0) * rarity.get(word, 0) for word, share in kin.items()) for kin in wanted)
        # The listed tools are the general ones, and Epic's cannot be previewed or always taken back.
        standing = 1.15 if command.listed else 0.6 if command.domain == "toolsets" and "." in command.name else 1
        return math.inf if command is exact else sum(met) * standing

    scores = {command: score(command) for command in commands}
    found = sorted(filter(scores.get, scores), key=lambda command: (-scores[command], len(command.name)))
    return found or [catalog.require(name) for name in near_matches(query, (command.name for command in catalog))]
