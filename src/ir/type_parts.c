#include "ir/type_parts.h"

uint32_t type_part_count(const Instruction *type) {
    bool has_one = type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeMatrix ||
                   type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
    return type->opcode == SpvOpTypeStruct ? type->operand_count : has_one;
}

uint32_t widest_scalar(const Module *module, Id id) {
    const Instruction *type = module_definition(module, id);
    uint32_t bytes = type->opcode == SpvOpTypePointer                                 ? sizeof(uint64_t)
                     : type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat ? type->operands[0] / 8
                                                                                      : 0;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint32_t part = widest_scalar(module, type->operands[i]);
        bytes = MAX(bytes, part);
    }
    return bytes;
}

Id module_innermost_type(const Module *module, Id type) {
    for (const Instruction *whole;
         (whole = module_definition(module, type))->opcode != SpvOpTypeStruct && type_part_count(whole);)
        type = whole->operands[0];
    return type;
}

bool module_is_signed(const Module *module, Id type) {
    const Instruction *scalar = module_definition(module, module_innermost_type(module, type));
    return scalar->opcode == SpvOpTypeInt && scalar->operands[1];
}
