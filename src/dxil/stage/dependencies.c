// Which inputs each output depends on, and whether it depends on the view. The runtime uses that to share work among
// the views of view instancing.
//
// Each instruction, block and variable has a set of sources, which spread along the code until nothing changes.
#include "dxil/stage/state.h"

typedef struct Analysis {
    Stage *stage;
    Sources *of_values; // by `number`; an alloca's or a variable's stand for its memory
    Sources *of_blocks; // what decides whether each runs
    bool has_loops;
    bool has_spread_back; // sources were added to something that this walk has already passed
} Analysis;

static bool has_source(const Sources *sources, uint32_t source) {
    return sources->bits[source / 64] >> source % 64 & 1;
}

static void add_source(Sources *sources, uint32_t source) {
    sources->bits[source / 64] |= 1ull << source % 64;
}

// Returns whether it has added any.
static bool add_sources(Sources *to, const Sources *from) {
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(to->bits); i++) {
        added |= from->bits[i] & ~to->bits[i];
        to->bits[i] |= from->bits[i];
    }
    return added;
}

static void follow_access(const Analysis *analysis, DxValue *call, Sources *own) {
    Stage *stage = analysis->stage;
    ElementAccess access = access_of(stage, call);
    const Element *element = access.element;
    DxOperation operation = dx_operation_of(call);
    if (operation == DX_VIEW_ID)
        add_source(own, SOURCE_VIEW);
    for (int32_t row = 0; element && element->row >= 0 && row < (int32_t)element->indices.count; row++) {
        uint32_t scalar = (uint32_t)((element->row + row) * ROW_COLUMNS + element->column) + access.column;
        uint32_t list = element->point & (HULL_PATCH_OUT | MESH_PRIMITIVE_OUT) ? STREAM_COUNT : element->stream;
        if (access.row >= 0 && access.row != row)
            continue;
        if (operation == DX_LOAD_OUTPUT_CONTROL_POINT)
            add_sources(own, &stage->sources[0][scalar]);
        else if (!is_output_store(operation))
            add_source(own, scalar + (operation == DX_LOAD_INPUT ? 0 : SOURCE_PATCH));
        else
            add_sources(&stage->sources[list][scalar], own);
    }
}

static void follow_memory(Analysis *analysis, const DxValue *instruction, Sources *own) {
    bool writes = instruction->opcode >= OP_STORE && instruction->opcode <= OP_COMPARE_EXCHANGE;
    if (!writes && instruction->opcode != OP_LOAD)
        return;
    Sources *memory =
        &analysis->of_values[dx_base_of(dx_operand(instruction, instruction->opcode == OP_STORE))->number];
    add_sources(own, memory);
    if (writes)
        analysis->has_spread_back |= add_sources(memory, own);
}

static void follow_instruction(Analysis *analysis, DxValue *instruction) {
    enum { STORED_VALUE = 4 };
    const DxBlock *block = instruction->block;
    Sources own = analysis->of_blocks[block->number];
    bool is_output = is_output_store(dx_operation_of(instruction));
    for (uint32_t i = 0; i < instruction->count; i++) {
        const DxValue *value = dx_operand(instruction, i);
        if (value->block && (!is_output || i == STORED_VALUE))
            add_sources(&own, &analysis->of_values[value->number]);
        // A constant has no instruction to say what decides that it is chosen.
        if (instruction->opcode == OP_PHI && dx_is_constant(value))
            add_sources(&own, &analysis->of_blocks[block->predecessors.items[i]->number]);
    }
    follow_memory(analysis, instruction, &own);
    if (instruction->opcode == OP_CALL)
        follow_access(analysis, instruction, &own);
    bool has_changed = add_sources(&analysis->of_values[instruction->number], &own);
    analysis->has_spread_back |= has_changed && analysis->has_loops;
}

static uint32_t number_values(const DxModule *dx, const DxValue *function) {
    uint32_t count = 0;
    FOR_EACH(DxValue *const, variable, dx->variables)
        (*variable)->number = count++;
    DX_EACH_INSTRUCTION(instruction, function)
        instruction->number = count++;
    return count;
}

static void analyse_function(Stage *stage, const DxValue *function) {
    Arena *arena = stage->dx->arena;
    const DxBlocks *deciders = deciding_blocks(arena, function);
    Analysis analysis = {stage, NEW_ARRAY(arena, Sources, number_values(stage->dx, function)),
                         NEW_ARRAY(arena, Sources, dx_number_blocks(function)), .has_spread_back = true};
    DX_EACH_BLOCK(block, function)
        analysis.has_loops |= block->is_latch;
    while (analysis.has_spread_back) {
        analysis.has_spread_back = false;
        DX_EACH_BLOCK(block, function) {
            FOR_EACH(DxBlock *, decider, deciders[block->number])
                add_sources(&analysis.of_blocks[block->number], &analysis.of_values[(*decider)->last->number]);
            DX_EACH_IN_BLOCK(instruction, block)
                follow_instruction(&analysis, instruction);
        }
    }
}

void find_dependencies(Stage *stage) {
    if (stage->kind == KILN_STAGE_COMPUTE || stage->kind == KILN_STAGE_TASK)
        return;
    stage->sources = (Sources(*)[SIGNATURE_SCALARS])NEW_ARRAY(stage->dx->arena, Sources,
                                                              (size_t)(STREAM_COUNT + 1) * SIGNATURE_SCALARS);
    if (stage->kind == KILN_STAGE_MESH && !stage->uses_view)
        return;
    analyse_function(stage, stage->function);
    if (stage->patch_function)
        analyse_function(stage, stage->patch_function);
}

// The number of scalars up to the last one that an element takes.
static uint32_t scalars_used(ElementList signature, uint32_t stream) {
    uint32_t count = 0;
    FOR_EACH(Element *, entry, signature) {
        const Element *element = *entry;
        if (element->row >= 0 && element->stream == stream)
            count = MAX(count, ((uint32_t)element->row + element->indices.count - 1) * ROW_COLUMNS +
                                   (uint32_t)element->column + element->columns);
    }
    return count;
}

// The number of output scalars in stream `list`, or in the third signature if `list` is STREAM_COUNT.
static uint32_t outputs_in(const Stage *stage, uint32_t list) {
    return list == STREAM_COUNT ? scalars_used(stage->signatures[SIGNATURE_PATCH], 0)
                                : scalars_used(stage->signatures[SIGNATURE_OUTPUT], list);
}

// For each of `count` sources, a mask of the outputs that depend on it.
static void put_masks(const Stage *stage, Words *words, uint32_t list, uint32_t first_source, uint32_t count) {
    uint32_t outputs = outputs_in(stage, list);
    for (uint32_t source = first_source; source < first_source + count; source++) {
        for (uint32_t i = 0; i < outputs; i++) {
            if (i % 32 == 0)
                ARRAY_PUSH(stage->dx->arena, *words, 0);
            ARRAY_LAST(*words) |= (uint32_t)has_source(&stage->sources[list][i], source) << i % 32;
        }
    }
}

static bool has_outputs_in(const Stage *stage, uint32_t list) {
    if (list == STREAM_COUNT)
        return stage->kind == KILN_STAGE_HULL || stage->kind == KILN_STAGE_MESH;
    return !list || stage->kind == KILN_STAGE_GEOMETRY;
}

Words view_state(const Stage *stage) {
    Arena *arena = stage->dx->arena;
    Words words = {0};
    uint32_t inputs = scalars_used(stage->signatures[SIGNATURE_INPUT], 0);
    ARRAY_PUSH(arena, words, inputs);
    for (uint32_t list = 0; list <= STREAM_COUNT; list++) {
        if (!has_outputs_in(stage, list))
            continue;
        ARRAY_PUSH(arena, words, outputs_in(stage, list));
        put_masks(stage, &words, list, SOURCE_VIEW, stage->uses_view);
        put_masks(stage, &words, list, 0, inputs);
    }
    if (stage->kind == KILN_STAGE_DOMAIN) {
        ARRAY_PUSH(arena, words, outputs_in(stage, STREAM_COUNT));
        put_masks(stage, &words, 0, SOURCE_PATCH, outputs_in(stage, STREAM_COUNT));
    }
    return words;
}

Words dependency_tables(const Stage *stage) {
    Words words = {0};
    for (uint32_t list = 0; list <= STREAM_COUNT; list++)
        put_masks(stage, &words, list, SOURCE_VIEW, stage->uses_view && has_outputs_in(stage, list));
    for (uint32_t list = 0; list <= STREAM_COUNT; list++) {
        if (has_outputs_in(stage, list))
            put_masks(stage, &words, list, 0, rows_used(stage->signatures[SIGNATURE_INPUT], 0) * ROW_COLUMNS);
    }
    if (stage->kind == KILN_STAGE_DOMAIN)
        put_masks(stage, &words, 0, SOURCE_PATCH, rows_used(stage->signatures[SIGNATURE_PATCH], 0) * ROW_COLUMNS);
    return words;
}
