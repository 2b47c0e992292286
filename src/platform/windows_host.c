// When it is first used, libuv turns off the process's crash reports, and hands Windows functions to call at Ctrl-C,
// when the console is resized and after sleep. In a DLL that would change the host, and crash it once the DLL is
// unloaded. So the DLLs are linked with these in their place: see cmake/Windows.cmake.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include "platform/platform.h"

void __wrap_uv__signals_init(void), __wrap_uv__console_init(void), __wrap_uv__init_detect_system_wakeup(void);

void __wrap_uv__signals_init(void) {
}

void __wrap_uv__console_init(void) {
}

void __wrap_uv__init_detect_system_wakeup(void) {
}

static UINT WINAPI keep_error_mode(UINT mode) {
    (void)mode;
    return GetErrorMode();
}

UINT(WINAPI *const __wrap___imp_SetErrorMode)(UINT) = keep_error_mode;
// NOLINTEND(bugprone-reserved-identifier)
