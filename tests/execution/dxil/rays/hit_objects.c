// The dx.op calls that make and use hit objects. One never changes, so each call that gives one makes a new one.
#include "rays.h"

#include "dxil/operations.h"

static Search made_miss(Step *step) {
    enum { FLAGS, MISS_INDEX, RAY };
    Search search = {0};
    search_read_ray(&search, step, FLAGS, RAY);
    search.table_index = word_argument(step, MISS_INDEX);
    return search;
}

static Search from_query(Step *step) {
    Search search = *query_argument(step);
    if (step->instruction->operation == OP_HIT_OBJECT_FROM_QUERY_WITH_ATTRIBUTES) {
        search.committed.kind = word_argument(step, 1);
        search.committed.attributes = memory_copy(&step->machine->scratch, pointed_memory(step, *operand(step, 2)));
    }
    return search.committed.exists ? search : (Search){.is_nop = true};
}

static Search with_table_index(Step *step) {
    Search search = *query_argument(step);
    search.table_index = word_argument(step, 1);
    return search;
}

static void copy_attributes(Step *step) {
    Memory from = hit_attributes(&step->machine->scratch, &query_argument(step)->committed);
    Memory to = pointed_memory(step, *operand(step, 1));
    for (uint32_t i = 0; i < MIN(from.size, to.size); i++) {
        to.bytes[i] = from.bytes[i];
        to.undefined[i] = from.undefined[i];
    }
}

bool execute_hit_object_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_HIT_OBJECT_TRACE_RAY: set_query_result(step, find_closest_hit(step)); break;
    case OP_HIT_OBJECT_FROM_QUERY:
    case OP_HIT_OBJECT_FROM_QUERY_WITH_ATTRIBUTES: set_query_result(step, from_query(step)); break;
    case OP_HIT_OBJECT_MAKE_MISS: set_query_result(step, made_miss(step)); break;
    case OP_HIT_OBJECT_MAKE_NOP: set_query_result(step, (Search){.is_nop = true}); break;
    case OP_HIT_OBJECT_SET_SHADER_TABLE_INDEX: set_query_result(step, with_table_index(step)); break;
    case OP_HIT_OBJECT_INVOKE:
        shade_hit_or_miss(step, query_argument(step), pointed_memory(step, *operand(step, 1)));
        break;
    case OP_HIT_OBJECT_ATTRIBUTES: copy_attributes(step); break;
    case OP_MAYBE_REORDER_THREAD: break;
    default: return false;
    }
    return true;
}
