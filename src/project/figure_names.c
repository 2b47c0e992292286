#include "project/figure_names.h"

static const char *const names[FIGURE_COUNT] = {"registers",     "scalar_registers", "spills",       "scratch",
                                                "shared_memory", "occupancy",        "instructions", "code_size"};

const char *figure_name(Figure figure) {
    return names[figure];
}

Strings figure_names(void) {
    return (Strings){(const char **)names, FIGURE_COUNT, 0};
}
