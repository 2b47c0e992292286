// Which kinds of warning -Wno-NAME and -WNAME leave on.
#pragma once

#include "base/array.h"
#include "base/text.h"

// Before a name in the list, this turns its warning on again.
#define WARNING_ENABLED "+"

// The last item about the warning decides. The name "everything" turns all off.
static inline bool is_warning_disabled(Strings list, const char *name) {
    for (uint32_t i = list.count; i-- > 0;) {
        bool enables = text_starts_with(list.items[i], WARNING_ENABLED);
        if (text_equal(list.items[i] + enables, name) || text_equal(list.items[i], "everything"))
            return !enables;
    }
    return false;
}
