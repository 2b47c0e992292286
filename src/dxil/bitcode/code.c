// A function's block. Most operands are written as their distance back from the next result.
#include "dxil/bitcode/writer.h"

static void add_relative(BitcodeWriter *writer, const DxValue *value) {
    add_number(writer, writer->next_value - value->number);
}

// The reader cannot know the type of a value that is defined later.
static void add_typed(BitcodeWriter *writer, const DxValue *value) {
    add_relative(writer, value);
    if (value->number >= writer->next_value)
        add_type(writer, value->type);
}

static uint32_t add_binary(BitcodeWriter *writer, const DxValue *instruction) {
    bool compares = instruction->opcode == OP_COMPARE;
    add_typed(writer, instruction->operands[0]);
    add_relative(writer, instruction->operands[1]);
    add_number(writer, compares ? instruction->detail : arithmetic_code(instruction->opcode));
    if (instruction->bits)
        add_number(writer, instruction->bits);
    return compares ? CODE_COMPARE : CODE_BINARY;
}

static uint32_t add_cast(BitcodeWriter *writer, const DxValue *cast) {
    add_typed(writer, cast->operands[0]);
    add_type(writer, cast->type);
    add_number(writer, arithmetic_code(cast->opcode));
    return CODE_CAST;
}

static uint32_t add_member_access(BitcodeWriter *writer, const DxValue *instruction) {
    bool inserts = instruction->opcode == OP_INSERT_VALUE;
    for (uint32_t i = 0; i < instruction->count; i++) {
        if (i <= (uint32_t)inserts)
            add_typed(writer, instruction->operands[i]);
        else
            add_number(writer, instruction->operands[i]->bits);
    }
    return inserts ? CODE_INSERT_VALUE : CODE_EXTRACT_VALUE;
}

static uint32_t add_lane_access(BitcodeWriter *writer, const DxValue *instruction) {
    DxOpcode opcode = instruction->opcode;
    add_typed(writer, instruction->operands[0]);
    (opcode == OP_EXTRACT_ELEMENT ? add_typed : add_relative)(writer, instruction->operands[1]);
    if (opcode == OP_EXTRACT_ELEMENT)
        return CODE_EXTRACT_ELEMENT;
    (opcode == OP_SHUFFLE ? add_relative : add_typed)(writer, instruction->operands[2]);
    return opcode == OP_SHUFFLE ? CODE_SHUFFLE : CODE_INSERT_ELEMENT;
}

static uint32_t add_alloca(BitcodeWriter *writer, const DxValue *alloca) {
    enum { HAS_VALUE_TYPE = 1 << 6 };
    add_type(writer, alloca->type->element);
    add_type(writer, alloca->operands[0]->type);
    add_number(writer, alloca->operands[0]->number);
    add_number(writer, alloca->access.alignment | HAS_VALUE_TYPE);
    return CODE_ALLOCA;
}

static void add_ordering(BitcodeWriter *writer, DxAccess access) {
    add_number(writer, access.ordering);
    add_number(writer, !access.is_single_thread);
}

static uint32_t add_load_or_store(BitcodeWriter *writer, const DxValue *instruction) {
    bool stores = instruction->opcode == OP_STORE;
    add_typed(writer, instruction->operands[stores]);
    if (stores)
        add_typed(writer, instruction->operands[0]);
    else
        add_type(writer, instruction->type);
    add_number(writer, instruction->access.alignment);
    add_number(writer, instruction->access.is_volatile);
    if (!instruction->access.ordering)
        return stores ? CODE_STORE : CODE_LOAD;
    add_ordering(writer, instruction->access);
    return stores ? CODE_ATOMIC_STORE : CODE_ATOMIC_LOAD;
}

static uint32_t add_atomic(BitcodeWriter *writer, const DxValue *atomic) {
    bool compares = atomic->opcode == OP_COMPARE_EXCHANGE;
    add_typed(writer, atomic->operands[0]);
    if (compares)
        add_typed(writer, atomic->operands[1]);
    add_relative(writer, atomic->operands[1 + compares]);
    if (!compares)
        add_number(writer, atomic->detail);
    add_number(writer, atomic->access.is_volatile);
    add_ordering(writer, atomic->access);
    if (!compares)
        return CODE_ATOMIC;
    add_number(writer, atomic->access.failure_ordering);
    add_number(writer, atomic->access.is_weak);
    return CODE_COMPARE_EXCHANGE;
}

static uint32_t add_address(BitcodeWriter *writer, const DxValue *address) {
    add_number(writer, address->bits);
    add_type(writer, address->operands[0]->type->element);
    for (uint32_t i = 0; i < address->count; i++)
        add_typed(writer, address->operands[i]);
    return CODE_GEP;
}

static void add_callee(BitcodeWriter *writer, const DxValue *call) {
    add_number(writer, 0); // its attributes
    add_number(writer, CALL_HAS_TYPE);
    add_type(writer, call->callee->type->element);
    add_relative(writer, call->callee);
}

static uint32_t add_call(BitcodeWriter *writer, const DxValue *call) {
    add_callee(writer, call);
    for (uint32_t i = 0; i < call->count; i++)
        add_relative(writer, call->operands[i]);
    return CODE_CALL;
}

// A node's number is written as if it were a value's.
static uint32_t add_debug_call(BitcodeWriter *writer, const DxValue *call) {
    add_callee(writer, call);
    for (uint32_t i = 0; i < call->count; i++) {
        const DxValue *argument = call->operands[i];
        add_number(writer,
                   writer->next_value - (takes_metadata(call, i) ? argument->node_number - 1 : argument->number));
    }
    return CODE_CALL;
}

static uint32_t add_phi(BitcodeWriter *writer, const DxValue *phi) {
    add_type(writer, phi->type);
    for (uint32_t i = 0; i < phi->count; i++) {
        add_number(writer, signed_number((int64_t)writer->next_value - phi->operands[i]->number));
        add_number(writer, phi->block->predecessors.items[i]->number);
    }
    return CODE_PHI;
}

static uint32_t add_branch(BitcodeWriter *writer, const DxValue *branch) {
    FOR_EACH(DxBlock *, to, branch->block->successors)
        add_number(writer, (*to)->number);
    if (branch->count)
        add_relative(writer, branch->operands[0]);
    return CODE_BRANCH;
}

static uint32_t add_switch(BitcodeWriter *writer, const DxValue *choice) {
    add_type(writer, choice->operands[0]->type);
    add_relative(writer, choice->operands[0]);
    for (uint32_t i = 0; i < choice->count; i++) {
        if (i)
            add_number(writer, choice->operands[i]->number);
        add_number(writer, choice->block->successors.items[i]->number);
    }
    return CODE_SWITCH;
}

// Returns the record's code.
static uint32_t add_instruction(BitcodeWriter *writer, const DxValue *instruction) {
    switch (instruction->opcode) {
    case OP_CALL: return add_call(writer, instruction);
    case OP_DEBUG_CALL: return add_debug_call(writer, instruction);
    case OP_SELECT:
        add_typed(writer, instruction->operands[1]);
        add_relative(writer, instruction->operands[2]);
        add_typed(writer, instruction->operands[0]);
        return CODE_SELECT;
    case OP_EXTRACT_VALUE:
    case OP_INSERT_VALUE: return add_member_access(writer, instruction);
    case OP_EXTRACT_ELEMENT:
    case OP_INSERT_ELEMENT:
    case OP_SHUFFLE: return add_lane_access(writer, instruction);
    case OP_ALLOCA: return add_alloca(writer, instruction);
    case OP_LOAD:
    case OP_STORE: return add_load_or_store(writer, instruction);
    case OP_ATOMIC:
    case OP_COMPARE_EXCHANGE: return add_atomic(writer, instruction);
    case OP_FENCE: add_ordering(writer, instruction->access); return CODE_FENCE;
    case OP_ADDRESS: return add_address(writer, instruction);
    case OP_PHI: return add_phi(writer, instruction);
    case OP_BRANCH: return add_branch(writer, instruction);
    case OP_SWITCH: return add_switch(writer, instruction);
    case OP_RETURN:
        if (instruction->count)
            add_typed(writer, instruction->operands[0]);
        return CODE_RETURN;
    case OP_UNREACHABLE: return CODE_UNREACHABLE;
    default: return (dx_is_cast(instruction->opcode) ? add_cast : add_binary)(writer, instruction);
    }
}

static void write_location(BitcodeWriter *writer, const DxValue *location, const DxValue *previous) {
    if (location == previous) {
        end_record(writer, CODE_SAME_LINE);
        return;
    }
    DxValue *const *fields = location->operands;
    put_record(&writer->stream, CODE_LINE,
               NUMBERS(fields[LOCATION_LINE]->bits, fields[LOCATION_COLUMN]->bits, fields[LOCATION_SCOPE]->node_number,
                       fields[LOCATION_CALL] ? fields[LOCATION_CALL]->node_number : 0));
}

static void write_attachments(BitcodeWriter *writer, const DxValue *function) {
    uint32_t position = 0;
    bool has_begun = false;
    DX_EACH_INSTRUCTION(instruction, function) {
        position++;
        if (!instruction->attachments)
            continue;
        if (!has_begun)
            begin_block(&writer->stream, BLOCK_ATTACHMENTS);
        has_begun = true;
        add_number(writer, position - 1);
        for (uint32_t kind = 0; kind < ATTACHMENT_COUNT; kind++) {
            if (instruction->attachments[kind]) {
                add_number(writer, FIRST_ATTACHMENT_KIND + kind);
                add_number(writer, instruction->attachments[kind]->node_number - 1);
            }
        }
        end_record(writer, METADATA_ATTACHMENT);
    }
    if (has_begun)
        end_block(&writer->stream);
}

static void number_values(BitcodeWriter *writer, const WrittenFunction *body) {
    DxValue *function = body->function;
    for (uint32_t i = 0; i < function->type->element->count; i++)
        dx_parameter(function, i)->number = writer->next_value++;
    FOR_EACH(DxValue *, constant, body->constants)
        (*constant)->number = writer->next_value++;
    uint32_t next_result = writer->next_value;
    DX_EACH_INSTRUCTION(instruction, function) {
        instruction->number = next_result;
        next_result += instruction->type->kind != TYPE_VOID;
    }
}

void write_body(BitcodeWriter *writer, const WrittenFunction *body) {
    uint32_t module_values = writer->next_value;
    DxValue *const *locations = body->function->global->locations;
    const DxValue *previous = NULL;
    number_values(writer, body);
    begin_block(&writer->stream, BLOCK_FUNCTION);
    put_record(&writer->stream, CODE_BLOCK_COUNT, NUMBERS(dx_number_blocks(body->function)));
    write_constants(writer, body->constants, false);
    if (body->local_nodes.count)
        write_local_nodes(writer, body->local_nodes);
    DX_EACH_INSTRUCTION(instruction, body->function) {
        end_record(writer, add_instruction(writer, instruction));
        writer->next_value += instruction->type->kind != TYPE_VOID;
        if (locations && locations[instruction->line]) {
            write_location(writer, locations[instruction->line], previous);
            previous = locations[instruction->line];
        }
    }
    if (writer->attachment_kinds)
        write_attachments(writer, body->function);
    end_block(&writer->stream);
    writer->next_value = module_values;
}
