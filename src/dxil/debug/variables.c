// A debugger keeps the last value that it was given for each scalar of each variable. So where a line begins, a scalar
// is stated if it differs from the line before on any way there. An array that stays in memory is declared instead.
#include "dxil/debug/debug.h"

typedef enum ScalarFlag {
    WAS_STATED = 1, // with a value, further up in the function
    IS_DECLARED = 2,
    IS_PENDING = 4,
} ScalarFlag;

// A variable of one call.
typedef struct Instance {
    const Contents *contents; // the variable's contents at any one line
    const Contents *earlier;  // at the line that is being compared with, if `visit` is the current one
    uint32_t visit;
    bool is_met, is_ever_known;
    DxValue *node; // once it is needed, as is the next
    uint32_t location;
    uint8_t flags[]; // ScalarFlags
} Instance;

typedef struct Update {
    DxValue *before, *value; // the value is NULL if it is not known, and may be an alloca
    Instance *instance;
    uint32_t scalar;
} Update;

typedef struct Tracker {
    DebugWriter *writer;
    DxModule *dx;
    Map instances;
    ARRAY(Update) updates;
    uint32_t visit;
    uint32_t loop_end; // the number of the last block of the loops that have begun, plus 1
} Tracker;

static Instance *instance_of(Tracker *tracker, const Contents *contents) {
    uintptr_t key[] = {(uintptr_t)contents->variable, contents->call};
    MapEntry *entry = map_entry(&tracker->instances, BYTES_OF(key));
    if (!entry->value) {
        entry->value = arena_allocate(tracker->dx->arena, sizeof(Instance) + contents->variable->type->scalar_count);
        ((Instance *)entry->value)->contents = contents;
    }
    return entry->value;
}

static bool is_available(const DxValue *value, const DxValue *user) {
    if (!value->block)
        return dx_is_number(value) || value->opcode == OP_PARAMETER;
    const DxBlock *block = user->block;
    while (block->depth > value->block->depth)
        block = block->dominator;
    return block == value->block && value->number < user->number;
}

static DxType *scalar_type_of(DxModule *dx, const SourceType *type) {
    if (type->kind != SOURCE_FLOAT)
        return dx_integer_type(dx, (uint32_t)type->size);
    return type->size == 16 ? dx->f16 : type->size == 32 ? dx->f32 : dx->f64;
}

// A value of minimum precision has been widened if it went through an alloca.
static DxValue *value_of_type(DxValue *value, const SourceType *source, DxType *type) {
    if (dx_is_cast(value->opcode) && value->type != type && value->type->width > 16 && type->width == 16)
        value = dx_operand(value, 0);
    if (dx_is_number(value) && value->type != type && dx_is_float(value->type) == dx_is_float(type))
        return dx_is_float(type) ? dx_real(type, dx_real_of(value)) : dx_integer(type, value->bits);
    return value->type == type || (source->kind == SOURCE_BOOL && value->type->width == 1) ? value : NULL;
}

static bool fills_alloca(const Leaf *leaf, const DxValue *alloca, const DxType *scalar) {
    const DxType *array = alloca->type->element;
    uint32_t length = 1;
    for (uint32_t i = 0; i < leaf->rank; i++)
        length *= leaf->dimensions[i].count;
    return array->kind == TYPE_ARRAY && array->element == scalar && array->count == length;
}

// The piece's value at `user`, or NULL if it is not available there.
static DxValue *value_at(DxModule *dx, VariablePiece piece, const Leaf *leaf, const DxValue *user) {
    DxType *type = scalar_type_of(dx, leaf->type);
    if (piece.kind != PIECE_OF_OUTPUT)
        return piece.kind == PIECE_CONSTANT ? dx_integer(type, piece.bits) : NULL;
    DxValue *value = dx_resolved(piece.output);
    if (value->opcode == OP_ALLOCA)
        return value->block && fills_alloca(leaf, value, type) ? value : NULL;
    value = value_of_type(value, leaf->type, type);
    return value && is_available(value, user) ? value : NULL;
}

static void update_scalar(Tracker *tracker, Instance *instance, uint32_t scalar, VariablePiece piece, DxValue *before) {
    uint8_t *flags = &instance->flags[scalar];
    bool may_be_stale = *flags & WAS_STATED || before->block->number < tracker->loop_end || !instance->is_met;
    instance->is_met = true;
    if (*flags & (IS_PENDING | IS_DECLARED) || (piece.kind == PIECE_UNKNOWN && !may_be_stale))
        return;
    Leaf leaf = leaf_of(instance->contents->variable->type, scalar);
    DxValue *value = value_at(tracker->dx, piece, &leaf, before);
    bool is_in_memory = value && value->opcode == OP_ALLOCA;
    *flags |= is_in_memory ? IS_DECLARED : value ? WAS_STATED : 0;
    instance->is_ever_known |= value != NULL;
    if (is_in_memory ? piece.index : !value && !may_be_stale)
        return;
    *flags |= IS_PENDING;
    ARRAY_PUSH(tracker->dx->arena, tracker->updates, (Update){before, value, instance, scalar});
}

static bool are_equal(VariablePiece a, VariablePiece b) {
    if (a.kind != b.kind || a.index != b.index)
        return false;
    return a.kind == PIECE_OF_OUTPUT ? dx_resolved(a.output) == dx_resolved(b.output) : a.bits == b.bits;
}

static void update_list(Tracker *tracker, const Bindings *earlier, const Bindings *list, DxValue *before) {
    tracker->visit++;
    for (const Bindings *binding = earlier; binding && earlier != list; binding = binding->next) {
        Instance *instance = instance_of(tracker, binding->contents);
        instance->earlier = binding->contents;
        instance->visit = tracker->visit;
    }
    for (const Bindings *binding = list; binding && earlier != list; binding = binding->next) {
        const Contents *contents = binding->contents;
        Instance *instance = instance_of(tracker, contents);
        const Contents *old = instance->visit == tracker->visit ? instance->earlier : NULL;
        for (uint32_t i = 0; old != contents && i < contents->variable->type->scalar_count; i++) {
            if (!old || !are_equal(old->pieces[i], contents->pieces[i]))
                update_scalar(tracker, instance, i, contents->pieces[i], before);
        }
    }
}

// `earlier` is NULL if nothing is known.
static void update_variables(Tracker *tracker, const DebugBindings *earlier, const DebugBindings *variables,
                             DxValue *before) {
    for (size_t i = 0; i < COUNT_OF(variables->lists); i++)
        update_list(tracker, earlier ? earlier->lists[i] : NULL, variables->lists[i], before);
}

static const DebugBindings *variables_of(const Tracker *tracker, const DxValue *instruction) {
    return instruction->opcode == OP_PHI ? NULL : variables_at(tracker->writer->routine, instruction->line);
}

static const DebugBindings *last_variables(const Tracker *tracker, const DxBlock *block) {
    const DxValue *instruction = block->last;
    while (instruction->previous && !variables_of(tracker, instruction))
        instruction = instruction->previous;
    return variables_of(tracker, instruction);
}

static void track_block(Tracker *tracker, const DxBlock *block) {
    const DebugBindings *earlier = NULL;
    FOR_EACH(DxBlock *const, from, block->predecessors)
        tracker->loop_end = MAX(tracker->loop_end, (*from)->number >= block->number ? (*from)->number + 1 : 0);
    DX_EACH_IN_BLOCK(instruction, block) {
        const DebugBindings *variables = variables_of(tracker, instruction);
        if (!variables || variables == earlier)
            continue;
        uint32_t first = tracker->updates.count;
        if (earlier || !block->predecessors.count)
            update_variables(tracker, earlier, variables, instruction);
        for (uint32_t i = 0; !earlier && i < block->predecessors.count; i++)
            update_variables(tracker, last_variables(tracker, block->predecessors.items[i]), variables, instruction);
        for (const Update *update = tracker->updates.items; first < tracker->updates.count; first++)
            update[first].instance->flags[update[first].scalar] &= (uint8_t)~IS_PENDING;
        earlier = variables;
    }
}

// DXC calls a static "global." and its name, and gives it to the outermost function.
static DxValue *variable_node(DebugWriter *writer, const Contents *contents) {
    DxModule *dx = writer->dx;
    const SourceVariable *variable = contents->variable;
    const char *name = variable->scope ? variable->name : text_format(dx->arena, "global.%s", variable->name);
    return dx_debug_node(dx, METADATA_LOCAL_VARIABLE,
                         LIST(NULL,
                              dx_literal(dx, variable->argument || !variable->scope ? TAG_ARGUMENT : TAG_AUTO_VARIABLE),
                              scope_node(writer, variable->scope, contents->call), dx_text(dx, name),
                              file_node(writer, variable->place.file), dx_literal(dx, variable->place.line),
                              type_node(writer, variable->type), dx_literal(dx, variable->argument), NULL));
}

static DxValue *piece_node(DxModule *dx, const SourceType *whole, uint64_t offset, uint64_t size) {
    enum { BIT_PIECE = 0x9d };
    DxValue *fields[] = {NULL, dx_literal(dx, BIT_PIECE), dx_literal(dx, offset), dx_literal(dx, size)};
    return dx_debug_node(dx, METADATA_EXPRESSION, fields, size == whole->size ? 1 : COUNT_OF(fields));
}

static DxValue *add_call(Tracker *tracker, const Update *update, const char *name, DxValue *const *arguments,
                         uint32_t count) {
    DxModule *dx = tracker->dx;
    DxValue *callee = dx_find_global(dx, name);
    if (!callee) {
        DxType *types[4];
        for (uint32_t i = 0; i < count; i++)
            types[i] = i ? arguments[i]->type : dx->metadata_type;
        callee = dx_add_function(dx_function_type(dx->void_type, types, count, false), name);
        dx_add_attribute(callee, WHOLE_FUNCTION, ATTRIBUTE_NO_UNWIND);
        dx_add_attribute(callee, WHOLE_FUNCTION, ATTRIBUTE_READ_NONE);
    }
    DxValue *call = dx_new_value(dx, &(DxValue){.opcode = OP_DEBUG_CALL,
                                                .count = count,
                                                .line = update->instance->location,
                                                .type = dx->void_type,
                                                .operands = (DxValue **)arguments,
                                                .callee = callee});
    dx_insert((DxPosition){update->before->block, update->before}, call);
    return call;
}

// The piece is the first run of elements that lie side by side, and the attachment has the strides from there.
static void declare_array(Tracker *tracker, const Update *update, Leaf leaf) {
    DxModule *dx = tracker->dx;
    uint64_t size = leaf.type->size;
    for (; leaf.rank && leaf.dimensions[leaf.rank - 1].stride == size; leaf.rank--)
        size *= leaf.dimensions[leaf.rank - 1].count;
    DxValue *call = add_call(tracker, update, "llvm.dbg.declare",
                             LIST(dx_as_metadata(dx, update->value), update->instance->node,
                                  piece_node(dx, update->instance->contents->variable->type, leaf.offset, size)));
    DxValues layout = {0};
    ARRAY_PUSH(dx->arena, layout, dx_number(dx, (uint32_t)leaf.offset));
    for (uint32_t i = 0; i < leaf.rank; i++) {
        ARRAY_PUSH(dx->arena, layout, dx_number(dx, (uint32_t)leaf.dimensions[i].stride));
        ARRAY_PUSH(dx->arena, layout, dx_number(dx, leaf.dimensions[i].count));
    }
    if (leaf.rank)
        dx_attach(call, ATTACHED_VARIABLE_LAYOUT, dx_node(dx, layout.items, layout.count));
}

static void write_update(Tracker *tracker, const Update *update) {
    DebugWriter *writer = tracker->writer;
    DxModule *dx = tracker->dx;
    Instance *instance = update->instance;
    const SourceVariable *variable = instance->contents->variable;
    bool is_in_memory = update->value && update->value->opcode == OP_ALLOCA;
    // A variable whose value is never known is still named once, since it may hide another of the same name.
    bool only_names = !instance->is_ever_known && !instance->node;
    if (!is_in_memory && !only_names && (instance->flags[update->scalar] & (WAS_STATED | IS_DECLARED)) != WAS_STATED)
        return;
    if (!instance->node) {
        instance->node = variable_node(writer, instance->contents);
        instance->location = writer->locations.count;
        ARRAY_PUSH(dx->arena, writer->locations,
                   location_node(writer, variable->place, variable->scope, instance->contents->call));
    }
    Leaf leaf = leaf_of(variable->type, update->scalar);
    if (is_in_memory) {
        declare_array(tracker, update, leaf);
        return;
    }
    DxValue *value = update->value ? update->value : dx_undefined(scalar_type_of(dx, leaf.type));
    add_call(tracker, update, "llvm.dbg.value",
             LIST(dx_as_metadata(dx, value), dx_zero(dx->i64), instance->node,
                  piece_node(dx, variable->type, leaf.offset, leaf.type->size)));
}

void describe_variables(DebugWriter *writer) {
    const Routine *routine = writer->routine;
    Tracker tracker = {.writer = writer, .dx = writer->dx, .instances.arena = writer->dx->arena};
    uint32_t count = 0;
    FOR_EACH(DxValue *const, instruction, routine->hoisted)
        (*instruction)->line = routine->source->header->line;
    dx_find_dominators(routine->function);
    DX_EACH_INSTRUCTION(instruction, routine->function)
        instruction->number = count++;
    DX_EACH_BLOCK(block, routine->function)
        track_block(&tracker, block);
    FOR_EACH(const Update, update, tracker.updates)
        write_update(&tracker, update);
}
