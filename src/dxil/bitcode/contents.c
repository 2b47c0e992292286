// Lists the types, constants, globals and metadata that are written, each after its parts. A constant or a global has
// IS_MARKED while it is in a list.
#include "dxil/bitcode/writer.h"

#include <assert.h>

static void list_type(BitcodeWriter *writer, DxType *type) {
    if (type->number)
        return;
    if (type->element)
        list_type(writer, type->element);
    for (uint32_t i = 0; type->members && i < type->count; i++)
        list_type(writer, type->members[i]);
    ARRAY_PUSH(writer->dx->arena, writer->types, type);
    type->number = writer->types.count;
}

// LLVM 3.7 has no packed form for halves or bools.
bool is_packed_data(const DxValue *constant) {
    if (constant->opcode != OP_COMPOSITE || constant->type->kind == TYPE_STRUCT)
        return false;
    const DxType *element = constant->type->element;
    if (element->kind == TYPE_HALF || element->width < 8 || element->width & (element->width - 1))
        return false;
    for (uint32_t i = 0; i < constant->count; i++)
        if (!dx_is_number(constant->operands[i]))
            return false;
    return true;
}

static void list_constant(BitcodeWriter *writer, DxValues *list, DxValue *constant) {
    if (constant->flags & IS_MARKED)
        return;
    constant->flags |= IS_MARKED;
    list_type(writer, constant->type);
    if (constant->opcode == OP_VARIABLE || constant->opcode == OP_FUNCTION)
        return;
    for (uint32_t i = constant->opcode == OP_WIDE_NUMBER || is_packed_data(constant) ? constant->count : 0;
         i < constant->count; i++)
        list_constant(writer, list, constant->operands[i]);
    ARRAY_PUSH(writer->dx->arena, *list, constant);
}

static void list_metadata(BitcodeWriter *writer, DxValue *item) {
    enum { UNDER_WAY = -1 };
    if (!item || item->opcode == OP_LITERAL || item->node_number)
        return;
    item->node_number = (uint32_t)UNDER_WAY;
    if (dx_is_constant(item))
        list_constant(writer, &writer->constants, item);
    else
        for (uint32_t i = 0; i < item->count; i++)
            list_metadata(writer, item->operands[i]);
    ARRAY_PUSH(writer->dx->arena, writer->metadata, item);
    item->node_number = writer->metadata.count;
}

static void list_debug_call(BitcodeWriter *writer, WrittenFunction *body, const DxValue *call) {
    list_constant(writer, NULL, call->callee);
    for (uint32_t i = 0; i < call->count; i++) {
        DxValue *argument = call->operands[i];
        if (!takes_metadata(call, i)) {
            list_constant(writer, &writer->constants, argument);
        } else if (argument->opcode != OP_LOCAL_NODE) {
            list_metadata(writer, argument);
        } else if (!argument->node_number) {
            argument->node_number = UINT32_MAX;
            ARRAY_PUSH(writer->dx->arena, body->local_nodes, argument);
        }
    }
}

// A location's own numbers stand in the code, and only its nodes are metadata.
static void list_metadata_in(BitcodeWriter *writer, WrittenFunction *body) {
    DxValue *const *locations = body->function->global->locations;
    DX_EACH_INSTRUCTION(instruction, body->function) {
        if (instruction->opcode == OP_DEBUG_CALL)
            list_debug_call(writer, body, instruction);
        for (uint32_t kind = 0; instruction->attachments && kind < ATTACHMENT_COUNT; kind++) {
            writer->attachment_kinds |= (uint32_t)(instruction->attachments[kind] != NULL) << kind;
            list_metadata(writer, instruction->attachments[kind]);
        }
        const DxValue *location = locations ? locations[instruction->line] : NULL;
        for (uint32_t i = 0; location && i < location->count; i++)
            list_metadata(writer, location->operands[i]);
    }
}

// Constants without operands go first, sorted by type, since a run of one type names the type only once.
static void sort_constants(const BitcodeWriter *writer, DxValues *list) {
    Arena *arena = writer->dx->arena;
    uint32_t last = writer->types.count + 1, *starts = NEW_ARRAY(arena, uint32_t, last + 2);
    DxValue **sorted = NEW_ARRAY(arena, DxValue *, list->count);
    FOR_EACH(DxValue *, constant, *list)
        starts[((*constant)->count ? last : (*constant)->type->number) + 1]++;
    for (uint32_t i = 1; i <= last; i++)
        starts[i] += starts[i - 1];
    FOR_EACH(DxValue *, constant, *list)
        sorted[starts[(*constant)->count ? last : (*constant)->type->number]++] = *constant;
    *list = (DxValues){sorted, list->count, list->count};
}

static void unmark(DxValues values) {
    FOR_EACH(DxValue *, value, values)
        (*value)->flags &= (uint8_t)~IS_MARKED;
}

// The indices of a struct's parts are numbers in their record.
static uint32_t value_operand_count(const DxValue *instruction) {
    return instruction->opcode == OP_EXTRACT_VALUE  ? 1
           : instruction->opcode == OP_INSERT_VALUE ? 2
           : instruction->opcode == OP_DEBUG_CALL   ? 0
                                                    : instruction->count;
}

static void list_code(BitcodeWriter *writer, WrittenFunction *body) {
    DX_EACH_INSTRUCTION(instruction, body->function) {
        list_type(writer, instruction->type);
        if (instruction->opcode == OP_CALL)
            list_constant(writer, NULL, instruction->callee);
        for (uint32_t i = 0, count = value_operand_count(instruction); i < count; i++) {
            DxValue *value = dx_operand(instruction, i);
            assert(value->block || value->opcode == OP_PARAMETER || dx_is_constant(value));
            if ((value->flags & (IS_CONSTANT | IS_MARKED)) == IS_CONSTANT)
                list_constant(writer, &body->constants, value);
        }
    }
    if (body->function->global->first_block->next)
        list_type(writer, writer->dx->label_type);
    sort_constants(writer, &body->constants);
    unmark(body->constants);
}

static void list_definitions(BitcodeWriter *writer) {
    DxModule *dx = writer->dx;
    FOR_EACH(DxValue *, variable, dx->variables) {
        list_constant(writer, NULL, *variable);
        if ((*variable)->global->initializer)
            list_constant(writer, &writer->constants, (*variable)->global->initializer);
    }
    FOR_EACH(DxValue *, function, dx->functions) {
        if (!(*function)->global->first_block)
            continue;
        list_constant(writer, NULL, *function);
        ARRAY_PUSH(dx->arena, writer->bodies, (WrittenFunction){.function = *function});
        list_metadata_in(writer, &ARRAY_LAST(writer->bodies));
    }
}

static void number_globals(BitcodeWriter *writer, DxValues globals) {
    FOR_EACH(DxValue *, global, globals) {
        if (!((*global)->flags & IS_MARKED))
            continue;
        (*global)->number = writer->next_value++;
        ARRAY_PUSH(writer->dx->arena, writer->globals, *global);
    }
}

void list_contents(BitcodeWriter *writer) {
    DxModule *dx = writer->dx;
    if (writer->has_code)
        list_definitions(writer);
    list_type(writer, dx->metadata_type);
    FOR_EACH(const DxNamedList, list, dx->lists)
        FOR_EACH(DxValue *, node, list->nodes)
            list_metadata(writer, *node);
    FOR_EACH(WrittenFunction, body, writer->bodies)
        list_code(writer, body);
    number_globals(writer, dx->variables);
    number_globals(writer, dx->functions);
    sort_constants(writer, &writer->constants);
    FOR_EACH(DxValue *, constant, writer->constants)
        (*constant)->number = writer->next_value++;
}

void forget_contents(const BitcodeWriter *writer) {
    FOR_EACH(DxType *, type, writer->types)
        (*type)->number = 0;
    FOR_EACH(DxValue *, item, writer->metadata)
        (*item)->node_number = 0;
    FOR_EACH(const WrittenFunction, body, writer->bodies)
        FOR_EACH(DxValue *, node, body->local_nodes)
            (*node)->node_number = 0;
    unmark(writer->globals);
    unmark(writer->constants);
}
