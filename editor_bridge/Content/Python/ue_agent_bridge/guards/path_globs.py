"""The patterns of the `locked` setting."""

import fnmatch
import re
from functools import cache

from ..engine import spelling


class PathGlob:
    """`*` and `?` stay within a name, and `**` spans folders. A pattern that matches a folder covers all within it."""

    def __init__(self, text: str) -> None:
        if not text.isprintable():
            raise ValueError("a path with backslashes needs single quotes")
        self.text = text.strip()
        path = spelling.package_path(re.sub(r"\.\*$", "", self.text)).strip("/")
        # No asset's path has these, so the pattern would lock nothing.
        if sign := re.search(r"[\s,|:!]|;/", path):
            raise ValueError(f"no asset's path has {sign[0][0]!r}: give each pattern in its own quotes, from /Game on")
        self._names = path.casefold().split("/")
        # A path with no root may begin at any depth.
        if not self.text.startswith(("/", "\\")):
            self._names.insert(0, "**")

    def covers(self, package: str) -> bool:
        names = package.strip("/").casefold().split("/")

        @cache
        def matches(part: int, name: int) -> bool:
            if part == len(self._names):
                return True
            if self._names[part] == "**":
                return any(matches(part + 1, later) for later in range(name, len(names) + 1))
            return (
                name < len(names)
                and fnmatch.fnmatchcase(names[name], self._names[part])
                and matches(part + 1, name + 1)
            )

        return matches(0, 0)
