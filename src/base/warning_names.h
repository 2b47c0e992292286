// Which kinds of warning -Wno-NAME and -WNAME leave on.
#pragma once

#include "base/array.h"
#include "base/text.h"

// Before a name in the list, this turns its warning on again.
#define WARNING_ENABLED "+"

// The warning that -WNAME means: NAME itself, or the only one of DXC's group of that name that Kiln has.
static inline const char *warning_of_group(const char *name) {
    static const char *const groups[][2] = {{"all", "return-type"},
                                            {"most", "return-type"},
                                            {"non-gcc", "conversion"},
                                            {"attributes", "unknown-attributes"},
                                            {"endif-labels", "extra-tokens"}};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (text_equal(name, groups[i][0]))
            return groups[i][1];
    return name;
}

// The last item about the warning decides. The name "everything" turns all off.
static inline bool is_warning_disabled(Strings list, const char *name) {
    for (uint32_t i = list.count; i-- > 0;) {
        bool enables = text_starts_with(list.items[i], WARNING_ENABLED);
        if (text_equal(warning_of_group(list.items[i] + enables), name) || text_equal(list.items[i], "everything"))
            return !enables;
    }
    return false;
}
