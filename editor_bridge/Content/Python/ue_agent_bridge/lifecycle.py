"""Starts the bridge with the editor, and stops it at shutdown."""

from contextlib import ExitStack

from .engine import editor, logs
from .engine.events import Subscriptions
from .errors import as_refusal
from .extensions import loading
from .history.history import History
from .runtime import menu
from .runtime.desk import Desk
from .storage.store import Store
from .transport import discovery
from .transport.listener import Listener

_running: ExitStack | None = None


def start() -> None:
    """Never raises: the editor must start whatever happens to the bridge."""
    global _running
    if _running is not None or not editor.is_present():
        return
    try:
        with ExitStack() as parts:
            if _start_parts(parts):
                _running = parts.pop_all()
    except Exception as error:
        refusal = as_refusal(error)
        editor.warn(f"The bridge did not start. {refusal.message} {refusal.hint}")


def _start_parts(parts: ExitStack) -> bool:
    project = editor.read_project()
    lock = discovery.lock_project(project.state_folder)
    if lock is None:
        editor.warn("Another editor has this project open and serves its agents, so the bridge stays off in this one.")
        return False
    parts.enter_context(lock)
    subscriptions = Subscriptions()
    parts.callback(subscriptions.cancel)
    history = History(Store(project.state_folder), subscriptions, project.engine_version)
    parts.callback(history.close)
    parts.callback(loading.unload)
    desk = Desk(project, history, loading.load(project.file.parent))
    listener = Listener(desk)
    listener.start()
    parts.callback(listener.stop)
    parts.callback(desk.close)
    desk.open(subscriptions)
    subscriptions.on_shutdown(stop)
    menu.install(desk, history.approvals, parts)
    parts.callback(discovery.withdraw, project)
    discovery.announce(project, listener.port, listener.token, listener.instance, logs.own_file())
    return True


def stop() -> None:
    global _running
    parts, _running = _running, None
    if parts is not None:
        parts.close()
