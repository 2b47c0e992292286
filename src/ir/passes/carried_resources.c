// No phi may be a resource, so one goes round a loop as a number: its index, if it is from an array, and in the bits
// above that, which of its origins it is from.
#include "ir/direct3d/resources.h"
#include "ir/passes/builder.h"

enum { ORIGIN_SHIFT = 26, MOST_ORIGINS = 1 << (32 - ORIGIN_SHIFT) };

// The variable that the resource is loaded from, or 0. If the resource is an element of an array, `index` gets its
// index.
static Id origin_of(const Module *module, Id resource, Id *index) {
    const Instruction *load = defined_by(module, resource, SpvOpLoad);
    const Instruction *pointer = module_definition(module, load ? load->operands[0] : resource);
    if (pointer->opcode == SpvOpVariable)
        return pointer->operands[0] == SpvStorageClassFunction ? 0 : pointer->result;
    if (pointer->opcode != SpvOpAccessChain || pointer->operand_count != 2 ||
        !is_descriptor_array(module, pointer->operands[0]))
        return 0;
    *index = pointer->operands[1];
    return pointer->operands[0];
}

static uint32_t number_of_origin(Words origins, Id variable) {
    uint32_t number = 0;
    while (number < origins.count && origins.items[number] != variable)
        number++;
    return number;
}

Words find_origins(Builder *builder, const Instruction *phi) {
    const Module *module = builder->module;
    uint32_t stamp = ++builder->passes->stamp;
    Words origins = {0}, work = {0};
    ARRAY_PUSH(builder->arena, work, phi->result);
    while (work.count) {
        const Instruction *source = module_definition(module, work.items[--work.count]);
        IdFacts *note = note_of(builder->passes, source->result);
        if (note->stamp == stamp || source->opcode == SpvOpUndef)
            continue;
        note->stamp = stamp;
        if (source->opcode == SpvOpPhi || source->opcode == SpvOpSelect) {
            for (uint32_t i = source->opcode == SpvOpSelect; i < source->operand_count; i++)
                ARRAY_PUSH(builder->arena, work, source->operands[i]);
            continue;
        }
        Id index, origin = origin_of(module, source->result, &index);
        if (origin && number_of_origin(origins, origin) == origins.count)
            ARRAY_PUSH(builder->arena, origins, origin);
        if (!origin || origins.count > MOST_ORIGINS)
            return (Words){0};
    }
    return origins;
}

static Id calculate(Builder *builder, SpvOp opcode, Id value, uint32_t constant) {
    Id operands[] = {value, make_index(builder->module, constant)};
    Instruction form = form_of(opcode, module_type_of(builder->module, operands[1]), operands, COUNT_OF(operands));
    return build_instruction(builder, &form);
}

Id number_of_resource(Builder *builder, Words origins, Id resource) {
    Module *module = builder->module;
    const Instruction *choice = defined_by(module, resource, SpvOpSelect);
    if (choice) {
        Id if_true = number_of_resource(builder, origins, choice->operands[1]);
        return build_select(builder, choice->operands[0], if_true,
                            number_of_resource(builder, origins, choice->operands[2]));
    }
    Id index = make_index(module, 0);
    if (is_undefined(module, resource))
        return index;
    uint32_t number = number_of_origin(origins, origin_of(module, resource, &index));
    if (number == origins.count)
        fail(builder->passes, KILN_SEVERITY_ERROR, builder->line, "%s", resource_depends_on_loop);
    return number ? calculate(builder, SpvOpBitwiseOr, index, number << ORIGIN_SHIFT) : index;
}

static Id fetch_resource(Builder *builder, Id variable, Id type, Id index) {
    Id held = pointee_of(builder->module, variable);
    Id pointer = innermost_element(builder->module, held) != held
                     ? build_chain(builder, variable, OPERANDS(non_uniform_copy(builder, index)))
                     : variable;
    return type == module_type_of(builder->module, pointer) ? pointer : build_load(builder, pointer);
}

// Every origin is fetched from, so those that are not the chosen one get the index 0.
Id resource_with_number(Builder *builder, Words origins, Id type, Id number) {
    if (origins.count == 1)
        return fetch_resource(builder, origins.items[0], type, number);
    Id origin = calculate(builder, SpvOpShiftRightLogical, number, ORIGIN_SHIFT),
       index = calculate(builder, SpvOpBitwiseAnd, number, (1u << ORIGIN_SHIFT) - 1), result = 0;
    for (uint32_t i = 0; i < origins.count; i++) {
        Id is_it = build_index_test(builder, origin, i);
        Id resource = fetch_resource(builder, origins.items[i], type,
                                     build_select(builder, is_it, index, make_index(builder->module, 0)));
        result = result ? choose_resource(builder, is_it, resource, result) : resource;
    }
    return result;
}

bool may_be_from_heap(const Module *module, Id resource) {
    const Instruction *source = module_definition(module, resource);
    if (source->opcode == SpvOpSelect)
        return may_be_from_heap(module, source->operands[1]) || may_be_from_heap(module, source->operands[2]);
    if (source->opcode == SpvOpSampledImage)
        return may_be_from_heap(module, source->operands[0]);
    Id index, origin = origin_of(module, resource, &index);
    return origin && module_find_decoration(module, origin, NO_MEMBER, (SpvDecoration)DECORATION_HEAP);
}
