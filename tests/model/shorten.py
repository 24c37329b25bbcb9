"""Cuts a failing sequence down to the actions that matter, and prints it as code for a test."""

from model.play import FAILURES, Play


def kind_of(failure):
    """Messages begin with the kind of fault, and give the details after a colon."""
    return f"{type(failure).__name__}: {str(failure).partition(':')[0].partition(chr(10))[0]}"


def failure_of(setup, script):
    with Play(**setup) as play:
        try:
            for name, arguments, options in script:
                getattr(play, name)(*arguments, **options)
        except FAILURES as failure:
            return failure
    return None


def shorten(setup, script, failure):
    def still_fails(setup, script):
        nonlocal failure
        found = failure_of(setup, script)
        if found and kind_of(found) == kind_of(failure):
            failure = found
            return True
        return False

    if still_fails({}, script):
        setup = {}
    length = None
    while length != len(script):
        length = len(script)
        for index in reversed(range(length - 1)):
            if still_fails(setup, shorter := script[:index] + script[index + 1 :]):
                script = shorter
    for name in list(setup.get("switches", ())):
        fewer = {**setup, "switches": {other: on for other, on in setup["switches"].items() if other != name}}
        if still_fails(fewer, script):
            setup = fewer
    lines = [f"with Play({_spelled((), setup)}) as play:"]
    lines += [f"    play.{name}({_spelled(arguments, options)})" for name, arguments, options in script]
    return "\n".join([f"{type(failure).__name__}: {failure}", *lines])


def _spelled(arguments, options):
    return ", ".join([*map(repr, arguments), *(f"{name}={value!r}" for name, value in options.items())])
