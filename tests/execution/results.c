#include "results.h"

// The first run's result, as what the others must give.
static Values agreed_values(const TestFile *test, const Check *check, Bytes content, Map *first_results) {
    const char *scope = check->is_for_one_target ? test_target_names[test->target] : "";
    MapEntry *entry = map_entry(first_results, bytes_of(text_format(test->arena, "%s:%s", scope, check->text)));
    if (!entry->value) {
        Values *values = entry->value = NEW(test->arena, Values);
        for (size_t offset = 0; offset + sizeof(uint32_t) <= content.size; offset += sizeof(uint32_t))
            ARRAY_PUSH(test->arena, *values,
                       (Value){VALUE_INTEGER, sizeof(uint32_t), *(const uint32_t *)(content.data + offset), NULL});
    }
    return *(const Values *)entry->value;
}

const char *results_compare(const TestFile *test, const Execution *execution, Map *first_results) {
    FOR_EACH(const Check, check, test->checks) {
        if (check->kind != CHECK_VALUES && check->kind != CHECK_AGREEMENT)
            continue;
        const Bytes *content = map_get(&execution->contents, bytes_of(check->text));
        const char *difference = "no shader uses it";
        if (content) {
            Values expected =
                check->kind == CHECK_VALUES ? check->values : agreed_values(test, check, *content, first_results);
            difference = values_compare(test->arena, expected, *content, check->tolerance);
        }
        if (difference)
            return text_format(test->arena, "line %u: %s: %s", check->line, check->text, difference);
    }
    return NULL;
}
