"""Console variables. They hold their values, and have no effect."""

from .log import Log

_DEFAULTS = {"r.ScreenPercentage": "100", "r.ShadowQuality": "5", "r.Shadow.Virtual.Enable": "1", "t.MaxFPS": "0"}


class Variables:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.values = dict(_DEFAULTS)

    def named(self, name: str) -> str | None:
        return next((known for known in self.values if known.lower() == name.lower()), None)

    def execute(self, command: str) -> bool:
        """Whether the command was theirs. Their lines have no category."""
        word, _, rest = command.strip().partition(" ")
        if word.lower() == "dumpcvars":
            names = sorted(name for name in self.values if name.lower().startswith(rest.strip().lower()))
        elif name := self.named(word.removesuffix("?")):
            names = [name]
            if rest.strip() not in ("", "?"):
                self.values[name] = rest.strip().strip('"')
        else:
            return False
        for name in names:
            self._log.write("", f'{name} = "{self.values[name]}"')
        return True
