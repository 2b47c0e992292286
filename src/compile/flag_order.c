#include "compile/flag_order.h"

#include "compile/options.h"

typedef enum FlagPosition { BEFORE = 1, AFTER = 2, ANYWHERE = BEFORE | AFTER } FlagPosition;

// Of each of these DXC looks only at the last value, and takes an empty one for none.
#define SINGLE_VALUES                                                                                                  \
    "T E HV denorm rootsig-define import-binding-table binding-table-define "                                          \
    "auto-binding-space validator-version fspv-entrypoint-name="

#define FIRST_COUNTS(flag)                                                                                             \
    { flag, flag, BEFORE }

// The position says where the overruling flag must stand, relative to the one that it overrules.
static const struct {
    const char *loser, *winner;
    FlagPosition position;
} precedences[] = {
    {"WX Werror Wno-error", "w no-warnings", ANYWHERE},
    {"Wno-error", "WX", ANYWHERE},
    {"fvk-use-scalar-layout", "fvk-use-dx-layout fvk-use-gl-layout", ANYWHERE},
    {"enable-payload-qualifiers", "disable-payload-qualifiers", ANYWHERE},
    {"Zi", "fspv-debug=*", ANYWHERE},
    {"fspv-debug=file", "fspv-debug=line fspv-debug=source", ANYWHERE},
    {"fspv-debug=line fspv-debug=source", "fspv-debug=vulkan fspv-debug=rich", AFTER}, // which turn the source off
    FIRST_COUNTS("fvk-bind-globals"),
    FIRST_COUNTS("fvk-bind-resource-heap"),
    FIRST_COUNTS("fvk-bind-sampler-heap"),
    FIRST_COUNTS("fvk-bind-counter-heap"),
};

static Settings settings_after(Settings given, uint32_t index) {
    return (Settings){.items = given.items + index + 1, .count = given.count - index - 1};
}

static bool is_overruled(Settings given, uint32_t index) {
    Settings before = {.items = given.items, .count = index}, after = settings_after(given, index);
    for (size_t i = 0; i < COUNT_OF(precedences); i++) {
        if (is_from_flag(given.items[index], precedences[i].loser) &&
            (((precedences[i].position & BEFORE) && find_from_flag(before, precedences[i].winner)) ||
             ((precedences[i].position & AFTER) && find_from_flag(after, precedences[i].winner))))
            return true;
    }
    return false;
}

static bool is_replaced(Settings given, uint32_t index) {
    Setting setting = given.items[index];
    return is_from_flag(setting, SINGLE_VALUES " fspv-target-env=") &&
           find_from_flag(settings_after(given, index), setting.flag->name);
}

// DXC compiles these as 6.0, but gives out registers as FXC did.
static bool is_before_model_5_1(const char *profile) {
    return strstr(profile, "_4_") || text_ends_with(profile, "_5_0");
}

// A script's unset variable gives an empty value.
static void add_setting(Arena *arena, Settings *settings, Setting setting) {
    if (!*setting.value && is_from_flag(setting, "D " SINGLE_VALUES))
        return;
    if (!*setting.value && is_from_flag(setting, "I"))
        setting.value = ".";
    ARRAY_PUSH(arena, *settings, setting);
    if (is_from_flag(setting, "T") && is_before_model_5_1(setting.value))
        ARRAY_PUSH(arena, *settings, compile_setting("reserve_unused_registers", "on"));
}

Settings settings_in_effect(Arena *arena, Settings given) {
    Settings settings = {0};
    for (uint32_t i = 0; i < given.count; i++)
        if (!is_overruled(given, i) && !is_replaced(given, i))
            add_setting(arena, &settings, given.items[i]);
    return settings;
}
