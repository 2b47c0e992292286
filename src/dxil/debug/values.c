// Finds the values and allocas that the pieces of the source's variables have become.
#include "dxil/debug/debug.h"

typedef struct Follower {
    Shader *shader;
    const DxPromotion *promotion; // NULL once promotion is over
    Map slices;                   // from a piece in memory to the piece that has its slice
    uint32_t line;
} Follower;

static VariablePiece output_piece(DxValue *value, uint32_t index) {
    return value ? (VariablePiece){.kind = PIECE_OF_OUTPUT, .output = value, .index = index} : (VariablePiece){0};
}

static uint32_t scalars_in(const DxType *type) {
    if (type->kind != TYPE_STRUCT)
        return dx_is_composite(type) ? type->count * scalars_in(type->element) : 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->count; i++)
        count += scalars_in(type->members[i]);
    return count;
}

// The part of the type that holds scalar number `index`. `index` becomes the scalar's number within that part.
static uint32_t part_with(const DxType *type, uint32_t *index) {
    uint32_t part = 0;
    if (type->kind != TYPE_STRUCT) {
        part = *index / scalars_in(type->element);
        *index %= scalars_in(type->element);
    }
    for (; type->kind == TYPE_STRUCT && *index >= scalars_in(type->members[part]); part++)
        *index -= scalars_in(type->members[part]);
    return part;
}

// Scalar number `index` of the value, or NULL if extracting it would take an instruction.
static DxValue *scalar_of(DxModule *dx, DxValue *value, uint32_t index) {
    while (value && dx_is_composite(value->type)) {
        bool has_parts = value->opcode == OP_COMPOSITE || value->opcode == OP_ZERO;
        value = has_parts ? dx_extract(dx, value, part_with(value->type, &index)) : NULL;
    }
    return value;
}

static VariablePiece find_slice(Shader *shader, VariablePiece piece) {
    if (!definition_of(shader, piece.id))
        return (VariablePiece){0};
    Pointer pointer = pointer_of(shader, piece.id);
    uint32_t index = piece.index, element = 0;
    for (const DxType *type; dx_is_composite(type = type_for(shader, pointer.type));)
        pointer = pointer_step(shader, pointer, dx_number(shader->dx, part_with(type, &index)));
    DxValue *slice = find_local_slice(shader, pointer, &element);
    if (slice && slice->opcode == OP_VARIABLE)
        return output_piece(
            slice->global->is_read_only ? scalar_of(shader->dx, slice->global->initializer, element) : NULL, 0);
    return output_piece(slice, element);
}

static VariablePiece piece_in_memory(Follower *follower, VariablePiece piece) {
    uint32_t key[] = {piece.id, piece.index};
    MapEntry *entry = map_entry(&follower->slices, BYTES_OF(key));
    if (!entry->value) {
        piece = find_slice(follower->shader, piece);
        entry->value = arena_copy(follower->shader->dx->arena, &piece, sizeof piece);
    }
    piece = *(const VariablePiece *)entry->value;
    DxValue *promoted =
        piece.output && follower->promotion ? dx_promoted_value(follower->promotion, piece.output, piece.index) : NULL;
    return promoted ? output_piece(promoted, 0) : piece;
}

static bool translate_pieces(void *context, const Contents *contents, VariablePiece *pieces) {
    Follower *follower = context;
    Shader *shader = follower->shader;
    bool stays = true;
    for (uint32_t i = 0; i < contents->variable->type->scalar_count; i++) {
        VariablePiece piece = contents->pieces[i];
        if (piece.kind == PIECE_OF_VALUE)
            piece = output_piece(scalar_of(shader->dx, shader->routine->notes[piece.id].value, piece.index), 0);
        stays &= piece.kind != PIECE_IN_MEMORY;
        pieces[i] = piece.kind == PIECE_IN_MEMORY ? piece_in_memory(follower, piece) : piece;
    }
    return stays;
}

// Records the variables at the instruction's line. The first block is skipped, as its code comes from all over the
// function.
static void follow_line(void *context, const DxPromotion *promotion, const DxValue *instruction) {
    Follower *follower = context;
    const Module *module = follower->shader->module;
    Routine *routine = follower->shader->routine;
    const SourcePoint *point = source_point(module, instruction->line);
    if (!point || instruction->line == follower->line || instruction->opcode == OP_PHI ||
        instruction->block == routine->function->global->first_block)
        return;
    follower->line = instruction->line;
    follower->promotion = promotion;
    MapEntry *entry = map_entry(&routine->variables, BYTES_OF(instruction->line));
    if (entry->value)
        return;
    Mapping mapping = {translate_pieces, follower, 0};
    DebugBindings variables = {
        {map_bindings(module, point->locals, NULL, mapping), map_bindings(module, point->statics, NULL, mapping)}};
    entry->value = arena_copy(module->arena, &variables, sizeof variables);
}

void promote_and_follow_variables(Shader *shader) {
    Routine *routine = shader->routine;
    Follower follower = {.shader = shader, .slices.arena = shader->dx->arena};
    routine->variables.arena = shader->dx->arena;
    shader->module->scopes->generation++;
    DX_EACH_IN_BLOCK(instruction, routine->function->global->first_block)
        ARRAY_PUSH(shader->dx->arena, routine->hoisted, instruction);
    dx_promote_allocas(shader->dx, follow_line, &follower);
    DX_EACH_INSTRUCTION(instruction, routine->function)
        follow_line(&follower, NULL, instruction);
}

const DebugBindings *variables_at(const Routine *routine, uint32_t line) {
    return map_get(&routine->variables, BYTES_OF(line));
}
