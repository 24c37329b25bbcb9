"""Times the panel with a long history, on the mock editor: `cd tests && python -m panel.measure [STEPS]`."""

import statistics
import sys
import time

from panel.screenshot import stage

ACTORS = 100


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def processor_seconds(editor, clock, action):
    """The editor's own, which other load on the computer hardly changes."""
    read = f"import time; result = time.{clock}()"
    began = editor.python(read)
    action()
    return editor.python(read) - began


def on_the_game_thread(editor, **params):
    return processor_seconds(editor, "thread_time", lambda: editor.ok("get_activity", **params))


def in_a_quiet_second(editor):
    return [processor_seconds(editor, "process_time", lambda: time.sleep(5)) / 5 for _ in range(3)]


def report(what, samples):
    print(f"{what}: median {statistics.median(samples) * 1000:.0f} ms, worst {max(samples) * 1000:.0f} ms", flush=True)


def main(steps):
    with stage(actors=ACTORS) as (editor, panel, page):
        editor.ok("begin_agent_session", name="Long")
        for index in range(steps):
            editor.ok("set_transform", actors=[f"Filler_{index % ACTORS}"], location={"z": 1000 + index})

        def load():
            page.open(panel.url).until(page.steps)

        def turn():
            before = page.steps()
            page.click("Older", "#timeline-pages")
            page.until(lambda: page.steps() != before)

        def reloaded():
            page.open("about:blank")
            return seconds(load)

        report("Game thread, one page", [on_the_game_thread(editor) for _ in range(20)])
        report("Game thread, a search", [on_the_game_thread(editor, target="Filler_7") for _ in range(20)])
        report("The editor's processor time a second, with no page", in_a_quiet_second(editor))
        report("Opening the page", [reloaded() for _ in range(5)])
        report("The editor's processor time a second, with the page open", in_a_quiet_second(editor))
        report("Turning a page", [seconds(turn) for _ in range(10)])
        page.click("Roll back Long")
        report("Previewing the rollback", [seconds(lambda: page.shows("dialog", "This takes back"))])
        page.click("Roll back", "dialog")
        report("Rolling back", [seconds(lambda: page.shows("#toast", "Rolled back"))])
        report("Game thread, one page after it", [on_the_game_thread(editor) for _ in range(20)])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
