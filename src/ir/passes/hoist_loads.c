// Moves loads from fixed places in constant buffers in front of the ifs and loops that hold them. A driver then reads
// neighbours with one instruction, and can turn a branch that is left with only arithmetic into selects.
//
// An application may leave a buffer unbound, or bind only its start, if the code that reads the rest does not run. So a
// load moves only to where the same buffer has already been read at least as far.
#include "ir/passes/builder.h"

typedef struct ExtentChange {
    Id buffer;
    uint32_t old_extent;
} ExtentChange;

typedef struct LoadHoister {
    Builder builder;
    ARRAY(ExtentChange) log;
} LoadHoister;

typedef struct BufferPlace {
    Id buffer;       // 0 if the instruction reads no fixed constants
    uint32_t extent; // the offset of the last scalar or vector that it reads from, plus 1; 0 for a push constant
} BufferPlace;

static uint32_t decoration_value(const Module *module, Id type, uint32_t member, SpvDecoration kind) {
    const Decoration *decoration = module_find_decoration(module, type, member, kind);
    return decoration ? decoration->values[0] : 0;
}

// Of the vectors that a matrix is stored as, the last one that the indices reach.
static uint32_t last_vector_read(const Module *module, Id matrix, bool is_row_major, const Id *indices,
                                 uint32_t count) {
    uint32_t last = member_count(module, is_row_major ? member_type(module, matrix, 0) : matrix) - 1;
    if (count > is_row_major)
        read_index(module, indices[is_row_major], &last);
    return last;
}

static uint32_t extent_of_chain(const Module *module, const Instruction *chain) {
    uint32_t extent = 1, i = 1, index = 0, matrix_stride = 0;
    bool is_row_major = false;
    Id type = pointee_of(module, chain->operands[0]);
    for (; is_aggregate(module, type); type = member_type(module, type, index)) {
        read_index(module, chain->operands[i++], &index);
        if (opcode_of(module, type) == SpvOpTypeStruct) {
            extent += decoration_value(module, type, index, SpvDecorationOffset);
            matrix_stride = decoration_value(module, type, index, SpvDecorationMatrixStride);
            is_row_major = module_find_decoration(module, type, index, SpvDecorationRowMajor);
        } else {
            extent += index * decoration_value(module, type, NO_MEMBER, SpvDecorationArrayStride);
        }
    }
    if (opcode_of(module, type) == SpvOpTypeMatrix)
        extent +=
            matrix_stride * last_vector_read(module, type, is_row_major, chain->operands + i, chain->operand_count - i);
    return extent;
}

// Of a load, or of its access chain.
static BufferPlace place_read_by(const Builder *builder, const Instruction *instruction) {
    const Module *module = builder->module;
    const Instruction *chain =
        instruction->opcode == SpvOpLoad ? defined_by(module, instruction->operands[0], SpvOpAccessChain) : instruction;
    if (!chain || !reads_fixed_constants(builder, instruction) ||
        is_aggregate(module, pointee_of(module, chain->result)))
        return (BufferPlace){0};
    Id buffer = chain->operands[0];
    if (type_definition_of(module, buffer)->operands[0] == SpvStorageClassPushConstant)
        return (BufferPlace){buffer, 0};
    IdFacts *note = note_of(builder->passes, chain->result);
    if (!note->read_extent)
        note->read_extent = extent_of_chain(module, chain);
    return (BufferPlace){buffer, note->read_extent};
}

static void note_load(LoadHoister *hoister, const Instruction *load) {
    BufferPlace place = place_read_by(&hoister->builder, load);
    IdFacts *note = note_of(hoister->builder.passes, place.buffer);
    if (place.extent > note->read_extent) {
        ARRAY_PUSH(hoister->builder.arena, hoister->log, (ExtentChange){place.buffer, note->read_extent});
        note->read_extent = place.extent;
    }
}

// A matrix fills a load by itself, and a choice between two that are loaded takes a select for each scalar.
static bool reads_matrix(const Module *module, const Instruction *instruction) {
    Id type = instruction->opcode == SpvOpLoad ? instruction->type : pointee_of(module, instruction->result);
    return opcode_of(module, type) == SpvOpTypeMatrix;
}

static void hoist_from_arm(const Builder *builder, InstructionList *arm, InstructionList *code, Instruction *position) {
    FOR_EACH_INSTRUCTION(instruction, *arm) {
        BufferPlace place = place_read_by(builder, instruction);
        if (place.buffer && place.extent <= note_of(builder->passes, place.buffer)->read_extent &&
            !reads_matrix(builder->module, instruction)) {
            move_instructions(arm, instruction, instruction, code, position);
            if (builder->module->scopes) // its own line has variables whose values are yet to be computed
                instruction->line = position->line;
        }
    }
}

static void hoist_in(LoadHoister *hoister, InstructionList *code) {
    uint32_t log_count = hoister->log.count;
    for (Instruction *node = code->first; node; node = node->next) {
        if (node->opcode == SpvOpLoad)
            note_load(hoister, node);
        for (uint32_t i = 0; is_construct(node) && i < as_construct(node)->arm_count; i++) {
            hoist_in(hoister, &as_construct(node)->arms[i].code);
            hoist_from_arm(&hoister->builder, &as_construct(node)->arms[i].code, code, node);
        }
    }
    while (hoister->log.count > log_count) {
        ExtentChange change = hoister->log.items[--hoister->log.count];
        note_of(hoister->builder.passes, change.buffer)->read_extent = change.old_extent;
    }
}

void hoist_constant_loads(Passes *passes, Body *body) {
    LoadHoister hoister = {.builder = {.passes = passes, .module = passes->module, .arena = passes->arena}};
    hoist_in(&hoister, &body->code);
}
