#include "cost/families.h"

#include "base/strings.h"

Strings amd_families(Arena *arena) {
    return text_split(arena,
                      "tahiti pitcairn verde oland hainan bonaire kaveri kabini hawaii tonga iceland carrizo fiji "
                      "stoney polaris10 polaris11 polaris12 vegam vega10 vega12 vega20 raven raven2 renoir navi10 "
                      "navi12 navi14 navi21 navi22 navi23 navi24 vangogh rembrandt gfx1036 raphael_mendocino gfx1100 "
                      "gfx1101 gfx1102 gfx1103 navi31 navi32 navi33 phoenix phoenix2 gfx1150 gfx1151 gfx1152 gfx1153 "
                      "gfx1200 gfx1201",
                      " ");
}

bool is_amd_family(Arena *arena, const char *name) {
    name = text_lower(arena, name);
    return strings_find(amd_families(arena), name) >= 0 || text_starts_with(name, "gfx1") ||
           text_starts_with(name, "navi");
}
