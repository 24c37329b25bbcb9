"""Reading the engine's flags from a DLL, which .ci/windows builds from core.s and core.def."""

import os

import pytest

pytestmark = pytest.mark.windows

CORE = os.environ.get("UE_AGENT_CORE_STAND_IN")


@pytest.mark.skipif(not CORE and not os.environ.get("UE_AGENT_WINDOWS_CI"), reason=".ci/windows builds the DLL.")
def test_flags_are_read_only_from_a_loaded_library_whose_frame_counter_is_right(mock_editor):
    seen = mock_editor.python(f"""
        import ctypes
        from ue_agent_bridge.engine.core_globals import CoreGlobals

        too_early = CoreGlobals(777777)
        core = ctypes.CDLL({CORE!r})
        readers, result = [too_early, CoreGlobals(1), CoreGlobals(777777)], []
        for name in ("?GIsSlowTask@@3_NA", "?GIntraFrameDebuggingGameThread@@3_NA"):
            ctypes.c_bool.in_dll(core, name).value = True
            result.append([[reader.in_slow_task, reader.at_breakpoint] for reader in readers])
    """)
    off = [False, False]
    assert seen == [[off, off, [True, False]], [off, off, [True, True]]]
