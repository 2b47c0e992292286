#include "base/warning_names.h"

// DXC's groups, as far as Kiln has their members: each with the group that holds it.
static const char *const memberships[][2] = {
    {"most", "all"},
    {"parentheses", "all"},
    {"switch", "all"},
    {"switch-bool", "all"},
    {"comment", "most"},
    {"return-type", "most"},
    {"uninitialized", "most"},
    {"unused", "most"},
    {"sometimes-uninitialized", "uninitialized"},
    {"unused-value", "unused"},
    {"unused-variable", "unused"},
    {"unused-function", "unused"},
    {"unused-local-typedef", "unused"},
    {"unused-const-variable", "unused-variable"},
    {"unknown-pragmas", "most"},
    {"unused-comparison", "unused-value"},
    {"unevaluated-expression", "unused-value"},
    {"unused-parameter", "extra"},
    {"bitwise-op-parentheses", "parentheses"},
    {"logical-op-parentheses", "parentheses"},
    {"shift-op-parentheses", "parentheses"},
    {"parentheses-equality", "parentheses"},
    {"dangling-else", "parentheses"},
    {"conversion", "non-gcc"},
    {"literal-range", "non-gcc"},
    {"constant-conversion", "conversion"},
    {"float-conversion", "conversion"},
    {"literal-conversion", "conversion"},
    {"shorten-64-to-32", "conversion"},
    {"sign-conversion", "conversion"},
    {"bitfield-constant-conversion", "constant-conversion"},
    {"unsequenced", "sequence-point"},
    {"unknown-attributes", "attributes"},
    {"ignored-attributes", "attributes"},
    {"payload-access-call", "payload-access-qualifier"},
    {"payload-access-perf", "payload-access-qualifier"},
    {"payload-access-shader", "payload-access-qualifier"},
    {"payload-access-trace", "payload-access-qualifier"},
    {"gnu-static-float-init", "gnu"},
    {"extra-tokens", "endif-labels"},
};

bool warning_is_in_group(const char *name, const char *group) {
    if (text_equal(name, group))
        return true;
    for (size_t i = 0; i < COUNT_OF(memberships); i++)
        if (text_equal(name, memberships[i][0]))
            return warning_is_in_group(memberships[i][1], group);
    return text_equal(group, "everything");
}

WarningLevel warning_level_in(Strings list, const char *name) {
    for (uint32_t i = list.count; i-- > 0;) {
        bool enables = text_starts_with(list.items[i], WARNING_ENABLED);
        if (warning_is_in_group(name, list.items[i] + enables))
            return enables ? WARNING_ON : WARNING_OFF;
    }
    return WARNING_UNSET;
}
