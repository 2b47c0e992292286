#include "compile/metal_options.h"

#include "cross/msl_slots.h"

const char *parse_slot_rules(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    return read_slot_rules(arena, value, field);
}

const char *parse_argument_sets(Arena *arena, const Option *option, void *field, const char *value) {
    (void)option;
    uint32_t *sets = field, set;
    *sets = text_equal_ignoring_case(value, "on") ? (1u << ARGUMENT_BUFFER_LIMIT) - 1 : 0;
    if (*sets || text_equal_ignoring_case(value, "off"))
        return NULL;
    Strings numbers = text_split(arena, value, ", ");
    bool is_good = numbers.count;
    for (uint32_t i = 0; i < numbers.count && is_good; i++)
        if ((is_good = text_to_number(numbers.items[i], &set) && set < ARGUMENT_BUFFER_LIMIT))
            *sets |= 1u << set;
    return is_good ? NULL : "on, off, or descriptor sets from 0 to 7";
}
