#include "base/make_mode.h"

#include "base/programs.h"

// GNU Make puts its one-letter flags, with no dash, into the first word of MAKEFLAGS. That word may be empty.
MakeMode make_mode(Arena *arena) {
    const char *flags = environment_value(arena, "MAKEFLAGS");
    if (!flags || !environment_value(arena, "MAKELEVEL"))
        return MAKE_RUNS;
    const char *letters = text_from_bytes(arena, (Bytes){flags, strcspn(flags, " ")});
    if (strpbrk(letters, "-="))
        return MAKE_RUNS;
    return strchr(letters, 'q') ? MAKE_ASKS : strpbrk(letters, "nt") ? MAKE_RUNS_NOTHING : MAKE_RUNS;
}
