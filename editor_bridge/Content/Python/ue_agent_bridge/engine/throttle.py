"""The preference that slows a background editor to about three frames a second."""

import unreal

_SETTINGS = "/Script/UnrealEd.Default__EditorPerformanceSettings"
_PROPERTY = "bThrottleCPUWhenNotForeground"


class Throttle:
    def __init__(self) -> None:
        self._checked = False
        self._lifted = False

    def lift(self) -> None:
        if not self._checked:
            self._checked = True
            self._lifted = _change(False)

    def put_back(self) -> None:
        lifted, self._checked, self._lifted = self._lifted, False, False
        if lifted:
            _change(True)


def _change(throttled: bool) -> bool:
    settings = unreal.find_object(None, _SETTINGS)
    if settings is None or settings.get_editor_property(_PROPERTY) == throttled:
        return False
    # Without a notification the editor does not write the change to the person's preferences.
    settings.set_editor_property(_PROPERTY, throttled, unreal.PropertyAccessChangeNotifyMode.NEVER)
    return True
