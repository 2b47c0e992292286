// How the systems differ, and those of the platform's functions that need no libuv. On Windows uv.h brings in
// windows.h, whose thousands of names the compiler's own files should not see.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
enum { HAS_DRIVES = 1, NAMES_IGNORE_CASE = 1, HAS_RESERVED_NAMES = 1, HAS_POSIX_SHELL = 0 };
#define PATH_SEPARATORS "/\\"
#define PATH_LIST_SEPARATOR ";"
#define PROGRAM_EXTENSION ".exe"
#define CURL_LIBRARY "libcurl.dll"
#define VULKAN_LIBRARY "vulkan-1.dll"
#define USER_CACHES_VARIABLE "LOCALAPPDATA"
#else
enum { HAS_DRIVES = 0, NAMES_IGNORE_CASE = 0, HAS_RESERVED_NAMES = 0, HAS_POSIX_SHELL = 1 };
#define PATH_SEPARATORS "/"
#define PATH_LIST_SEPARATOR ":"
#define PROGRAM_EXTENSION ""
#define CURL_LIBRARY "libcurl.so.4"
#define VULKAN_LIBRARY "libvulkan.so.1"
#define USER_CACHES_VARIABLE "XDG_CACHE_HOME"
#endif

// The first thing that a program does. Afterwards the arguments and the console are in UTF-8, the standard streams pass
// bytes as they are, and the program's own name has no extension.
void platform_start_program(int *count, char ***arguments);

// Of the standard output or error.
bool platform_is_terminal(int descriptor);
// Ends the process as that signal would have, had it not been caught.
void platform_end_by_signal(int number);

// Whether one name fits a pattern with *, ? and [...]. No wildcard matches a leading dot.
bool platform_name_matches(const char *pattern, const char *name);

// strtod, in the C locale whatever the host program has chosen.
double platform_read_number(const char *text, const char **end);
// From UTF-16 with a byte-order mark. `text` has room for 3 bytes for each 2. Returns its end, or NULL for bad input.
char *platform_decode_utf16(const char *stored, size_t size, char *text);

enum { HUGE_PAGE_SIZE = 2 << 20 };

// Memory for `free`, in a whole number of huge pages, which cost a seventh of what small ones do to touch.
void *platform_allocate_huge(size_t size);
