// Which of Metal's slots each resource takes, by the rules of `msl_slots`:
//
//   rules = rule { "," rule }
//   rule  = { "all" | KIND | "set" N | "binding" N } [ "at" ( N | "binding" [ ("+" | "-") N ] ) ]
#pragma once

#include "base/strings.h"

typedef enum MetalTable { TABLE_BUFFER, TABLE_TEXTURE, TABLE_SAMPLER, TABLE_COUNT } MetalTable;

enum { ARGUMENT_BUFFER_LIMIT = 8, NO_BINDING = -1 };

typedef struct SlotRule {
    const char *kind;     // a descriptor's, a table's or "id"; NULL for any
    int64_t set, binding; // NO_BINDING for any
    bool has_start, follows_binding;
    int64_t start; // or what is added to the binding
} SlotRule;

typedef ARRAY(SlotRule) SlotRules;

// Returns NULL, or what was expected.
const char *read_slot_rules(Arena *arena, const char *text, SlotRules *rules);

// The slots that one resource wants in one table.
typedef struct SlotRequest {
    const char *name;
    const char *kind; // NULL if only the table's name may choose it
    MetalTable table;
    int64_t set, binding; // NO_BINDING for the push constants
    uint32_t count;
    bool is_in_argument_buffer; // where the slots are ids, of which each set has one range for all tables
    uint32_t index;             // the first slot, which assign_slots fills in
} SlotRequest;

typedef ARRAY(SlotRequest) SlotRequests;

const char *metal_table_name(MetalTable table);

// The requests are in the order of set and binding. Returns the first that cannot be met, and why, or NULL.
const SlotRequest *assign_slots(Arena *arena, SlotRules given, SlotRequests requests, const char **reason);
