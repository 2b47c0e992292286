// The Windows build includes this before each file. <windows.h> has macros with the names of two of Kiln's constants.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <uv.h>
#undef FILE_UNKNOWN
#undef INFINITE
