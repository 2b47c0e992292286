#include "cross/msl_slots.h"

#include "reflect/reflect.h"

#define ID_KIND "id"

enum { ID_LIMIT = 500000 }; // what a GPU of tier 2 can reach in a stage

static const struct {
    const char *name;
    uint32_t limit;
} tables[TABLE_COUNT] = {{"buffer", 31}, {"texture", 128}, {"sampler", 16}};

const char *metal_table_name(MetalTable table) {
    return tables[table].name;
}

static Strings kind_names(void) {
    static const char *const names[] = {"buffer",           "texture", ID_KIND, "argument_buffer", "push_constants",
#define X(name, spelling) spelling,
                                        DESCRIPTOR_KINDS(X)
#undef X
    };
    return (Strings){(const char **)names, COUNT_OF(names), 0};
}

static bool read_number(const char *text, int64_t *number) {
    uint32_t value = 0;
    bool is_read = text_to_number(text, &value);
    *number = value;
    return is_read;
}

static bool read_start(const char *text, SlotRule *rule) {
    rule->has_start = true;
    rule->follows_binding = text_starts_with(text, "binding");
    if (!rule->follows_binding)
        return read_number(text, &rule->start);
    text += strlen("binding");
    bool is_read = !*text || (strchr("+-", *text) && read_number(text + 1, &rule->start));
    rule->start *= *text == '-' ? -1 : 1;
    return is_read;
}

static const char *read_rule(Arena *arena, Strings words, SlotRule *rule) {
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_equal(word, "at")) {
            const char *start = strings_join(arena, (Strings){words.items + i + 1, words.count - i - 1, 0}, " ");
            start = text_starts_with(start, "binding") ? strings_join(arena, text_split(arena, start, " "), "") : start;
            return read_start(start, rule) ? NULL
                                           : "a rule to end in 'at N', 'at binding', 'at binding+N' or 'at binding-N'";
        }
        if (text_equal(word, "set") || text_equal(word, "binding")) {
            if (++i == words.count || !read_number(words.items[i], *word == 's' ? &rule->set : &rule->binding))
                return text_format(arena, "a number after '%s'", word);
        } else if (strings_find(kind_names(), word) >= 0) {
            if (rule->kind)
                return text_format(arena, "one kind in a rule; put a comma before '%s'", word);
            rule->kind = word;
        } else if (!text_equal(word, "all")) {
            return text_format(arena, "in place of '%s', all, set N, binding N, at N, or one of the kinds %s", word,
                               strings_join(arena, kind_names(), ", "));
        }
    }
    return NULL;
}

const char *read_slot_rules(Arena *arena, const char *text, SlotRules *rules) {
    Strings items = text_split(arena, text, ",");
    *rules = (SlotRules){0};
    FOR_EACH(const char *, item, items) {
        ARRAY_PUSH(arena, *rules, (SlotRule){.set = NO_BINDING, .binding = NO_BINDING});
        const char *mistake = read_rule(arena, text_split(arena, *item, " \t"), &ARRAY_LAST(*rules));
        if (mistake)
            return mistake;
    }
    return NULL;
}

enum { RANGE_COUNT = TABLE_COUNT + ARGUMENT_BUFFER_LIMIT };

typedef struct SlotAssigner {
    Arena *arena;
    SlotRequests requests;
    bool *is_placed;
    const SlotRequest *failed;
    const char *reason;
} SlotAssigner;

static uint32_t range_of(const SlotRequest *request) {
    return request->is_in_argument_buffer ? TABLE_COUNT + (uint32_t)request->set : request->table;
}

static bool rule_matches(const SlotRule *rule, const SlotRequest *request) {
    const char *kind = rule->kind ? rule->kind : "";
    bool has_kind = request->is_in_argument_buffer ? text_equal(kind, ID_KIND)
                                                   : !*kind || text_equal(kind, tables[request->table].name) ||
                                                         (request->kind && text_equal(kind, request->kind));
    return has_kind && (rule->set == NO_BINDING || rule->set == request->set) &&
           (rule->binding == NO_BINDING || rule->binding == request->binding) &&
           (!rule->follows_binding || request->binding != NO_BINDING);
}

static const SlotRequest *find_overlap(const SlotAssigner *assigner, const SlotRequest *request, int64_t first) {
    FOR_EACH(const SlotRequest, other, assigner->requests)
        if (assigner->is_placed[other - assigner->requests.items] && range_of(other) == range_of(request) &&
            first < (int64_t)other->index + other->count && other->index < first + request->count)
            return other;
    return NULL;
}

static void place(SlotAssigner *assigner, SlotRequest *request, int64_t first) {
    const char *table = request->is_in_argument_buffer ? "argument" : tables[request->table].name;
    uint32_t limit = request->is_in_argument_buffer ? ID_LIMIT : tables[request->table].limit;
    const SlotRequest *other = find_overlap(assigner, request, first);
    if (first < 0)
        assigner->reason =
            text_format(assigner->arena, "'msl_slots' gives '%s' a slot below 0 [conflicting-slots]", request->name);
    else if (other)
        assigner->reason =
            text_format(assigner->arena, "'msl_slots' gives '%s' the %s slot %u, which '%s' has [conflicting-slots]",
                        request->name, table, (uint32_t)MAX(first, (int64_t)other->index), other->name);
    else if (first + request->count > limit)
        assigner->reason =
            text_format(assigner->arena, "with '%s' the stage has more than Metal's %u %s slots [too-many-slots]",
                        request->name, limit, table);
    assigner->failed = assigner->reason ? request : NULL;
    request->index = (uint32_t)first;
    assigner->is_placed[request - assigner->requests.items] = true;
}

// `next` has, for each range, where the counting goes on.
static void apply_rule(SlotAssigner *assigner, const SlotRule *rule, const SlotRule **chosen, int64_t *next) {
    for (uint32_t i = 0; i < assigner->requests.count && !assigner->failed; i++) {
        SlotRequest *request = &assigner->requests.items[i];
        if (chosen[i] != rule)
            continue;
        int64_t *first = &next[range_of(request)];
        if (rule->follows_binding)
            *first = request->binding + rule->start;
        for (const SlotRequest *other; !rule->has_start && (other = find_overlap(assigner, request, *first));)
            *first = (int64_t)other->index + other->count;
        place(assigner, request, *first);
        *first += request->count;
    }
}

// The rules that say where come first, and the others count through what is left.
const SlotRequest *assign_slots(Arena *arena, SlotRules given, SlotRequests requests, const char **reason) {
    SlotRules rules = {0};
    FOR_EACH(const SlotRule, rule, given)
        ARRAY_PUSH(arena, rules, *rule);
    ARRAY_PUSH(arena, rules, (SlotRule){"argument_buffer", NO_BINDING, NO_BINDING, true, true, 0});
    ARRAY_PUSH(arena, rules, (SlotRule){.kind = ID_KIND, NO_BINDING, NO_BINDING});
    ARRAY_PUSH(arena, rules, (SlotRule){.set = NO_BINDING, NO_BINDING});
    const SlotRule **chosen = NEW_ARRAY(arena, const SlotRule *, requests.count);
    for (uint32_t i = 0; i < requests.count; i++)
        for (chosen[i] = rules.items; !rule_matches(chosen[i], &requests.items[i]);)
            chosen[i]++;
    SlotAssigner assigner = {arena, requests, .is_placed = NEW_ARRAY(arena, bool, requests.count)};
    int64_t next[RANGE_COUNT];
    for (int has_start = 1; has_start >= 0; has_start--) {
        memset(next, 0, sizeof next);
        FOR_EACH(const SlotRule, rule, rules) {
            for (size_t i = 0; i < COUNT_OF(next) && has_start; i++)
                next[i] = rule->start;
            if (rule->has_start == has_start)
                apply_rule(&assigner, rule, chosen, next);
        }
    }
    *reason = assigner.reason;
    return assigner.failed;
}
