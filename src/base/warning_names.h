// Which kinds of warning -Wno-NAME and -WNAME turn off and on.
#pragma once

#include "base/array.h"
#include "base/text.h"

// Before a name in the list, this turns its warning on.
#define WARNING_ENABLED "+"

// The texts of warnings about sound code, which are given only where DXC would fail: when warnings are errors.
#define VK_ATTRIBUTES_IGNORED "attributes in vk:: are ignored for Direct3D"
#define ONCE_IN_SOURCE "'#pragma once' is in the source file, and not in a header"

typedef enum WarningLevel { WARNING_UNSET, WARNING_OFF, WARNING_ON, WARNING_AS_ERROR } WarningLevel;

// Whether -WGROUP means the warning of this name, which is a group of its own.
bool warning_is_in_group(const char *name, const char *group);
// The last item about the warning decides.
WarningLevel warning_level_in(Strings list, const char *name);

static inline bool is_warning_disabled(Strings list, const char *name) {
    return warning_level_in(list, name) == WARNING_OFF;
}
