// Access chains, loads and stores.
#include "llvm/lift/lifter.h"

static LLVMValueRef element_pointer(Lifter *lifter, LLVMTypeRef type, LLVMValueRef pointer, LLVMValueRef index) {
    return LLVMBuildGEP2(lifter->builder, type, pointer, VALUES(ir_number(lifter->ir, 0), index), "");
}

// The address of a part of the LLVM type that the place points to, or whose handle it has.
static LLVMValueRef part_pointer(Lifter *lifter, LiftedPlace place, LLVMTypeRef type, LLVMValueRef index) {
    if (!place.handle)
        return element_pointer(lifter, type, place.pointer, index);
    Ir *ir = lifter->ir;
    LLVMTypeRef handle_type = LLVMTypeOf(place.handle);
    LLVMTypeRef overloads[] = {
        LLVMPointerTypeInContext(ir->context, address_space_of(LLVMGetTargetExtTypeIntParam(handle_type, 0))),
        handle_type};
    index = LLVMBuildIntCast2(lifter->builder, index, ir->i32, true, "");
    return ir_call(ir, ir_intrinsic(ir, RESOURCE_POINTER, overloads, 2), VALUES(place.handle, index));
}

static LiftedPlace field_of(Lifter *lifter, LiftedPlace place, LiftedField field) {
    if (field.layout->is_split) {
        place.record = place.layout;
        place.first_field = field.index;
    } else {
        place.pointer = part_pointer(lifter, place, place.layout->type, ir_number(lifter->ir, field.index));
        place.handle = NULL;
    }
    place.layout = field.layout;
    return place;
}

static LiftedPlace element_of(Lifter *lifter, LiftedPlace place, LLVMValueRef index) {
    place.pointer = part_pointer(lifter, place, place.layout->indexed_type, index);
    place.handle = NULL;
    place.layout = place.layout->element;
    return place.layout->is_wrapper ? field_of(lifter, place, place.layout->fields[0]) : place;
}

static LiftedPlace lane_of(Lifter *lifter, LiftedPlace place, LLVMValueRef index) {
    LLVMTypeRef vector = place.layout->type;
    LiftedPlace lane = {.type = place.type, .is_volatile = place.is_volatile};
    if (!place.record) {
        lane.pointer = element_pointer(lifter, vector, place.pointer, index);
        return lane;
    }
    uint32_t field =
        place.first_field + (LLVMIsAConstantInt(index) ? (uint32_t)MIN(LLVMConstIntGetZExtValue(index), 2u) : 0);
    lane.pointer = part_pointer(lifter, place, place.record->type, ir_number(lifter->ir, field));
    if (!LLVMIsAConstantInt(index)) {
        // The address is right, but SPIR-V cannot step from field to field. So a load reads the whole vector instead.
        lane.pointer = LLVMBuildGEP2(lifter->builder, LLVMGetElementType(vector), lane.pointer, &index, 1, "");
        lane.vector = arena_copy(lifter->arena, &place, sizeof place);
        lane.index = index;
    }
    return lane;
}

// `place.type` is that of the part already.
static LiftedPlace step_in_layout(Lifter *lifter, LiftedPlace place, Id whole, LLVMValueRef index) {
    const LiftedLayout *layout = place.layout;
    if (layout->fields && place.handle && is_bare_array(lifter, whole)) {
        place.layout = layout->fields[0].layout;
        return place;
    }
    if (layout->fields)
        return field_of(lifter, place, layout->fields[LLVMConstIntGetZExtValue(index)]);
    if (!layout->is_transposed)
        return layout->element ? element_of(lifter, place, index) : lane_of(lifter, place, index);
    if (place.index)
        return lane_of(lifter, element_of(lifter, place, index), place.index);
    place.index = index;
    return place;
}

static LLVMValueRef in_memory(Lifter *lifter, LLVMValueRef value) {
    LLVMValueRef local = add_local(lifter, LLVMTypeOf(value), "");
    LLVMBuildStore(lifter->builder, value, local);
    return local;
}

static LLVMValueRef part_of_value(Lifter *lifter, LLVMValueRef value, LLVMValueRef index) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMBuildExtractElement(lifter->builder, value, index, "");
    if (LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < ir_part_count(type))
        return ir_extract(lifter->ir, value, (uint32_t)LLVMConstIntGetZExtValue(index));
    return LLVMBuildLoad2(lifter->builder, LLVMGetElementType(type),
                          element_pointer(lifter, type, in_memory(lifter, value), index), "");
}

static bool is_array(const Lifter *lifter, Id type) {
    return definition_of(lifter, type)->opcode == SpvOpTypeArray ||
           definition_of(lifter, type)->opcode == SpvOpTypeRuntimeArray;
}

static LiftedPlace open_buffer(Lifter *lifter, LiftedPlace place) {
    if (!place.resource || definition_of(lifter, place.type)->opcode != SpvOpTypeStruct)
        return place;
    return (LiftedPlace){.type = place.type,
                         .handle = make_handle(lifter, place),
                         .layout = lifted_layout(lifter, place.type),
                         .is_volatile = place.is_volatile};
}

static LiftedPlace step_among_descriptors(Lifter *lifter, LiftedPlace place, const Instruction *array,
                                          LLVMValueRef index) {
    index = LLVMBuildIntCast2(lifter->builder, index, lifter->ir->i32, true, "");
    if (place.index) {
        LLVMValueRef length = ir_number(lifter->ir, (uint32_t)fixed_value(lifter, array->operands[1]));
        index = LLVMBuildAdd(lifter->builder, LLVMBuildMul(lifter->builder, place.index, length, ""), index, "");
    }
    place.index = index;
    return open_buffer(lifter, place);
}

static LiftedPlace step(Lifter *lifter, LiftedPlace place, LLVMValueRef index) {
    Id whole = place.type;
    const Instruction *definition = definition_of(lifter, whole);
    if (definition->opcode == SpvOpTypeStruct)
        index = ir_number(lifter->ir, (uint32_t)LLVMConstIntGetZExtValue(index));
    place.type =
        part_type(lifter, whole, definition->opcode == SpvOpTypeStruct ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0);
    if (place.resource)
        return step_among_descriptors(lifter, place, definition, index);
    if (place.layout)
        return step_in_layout(lifter, place, whole, index);
    if (place.value) {
        place.value = part_of_value(lifter, place.value, index);
    } else if (definition->opcode == SpvOpTypeVector && definition_of(lifter, place.type)->opcode == SpvOpTypeBool) {
        // LLVM packs such a vector into bits, so its lanes have no addresses.
        LiftedPlace vector = {.type = whole, .pointer = place.pointer};
        return (LiftedPlace){
            .type = place.type, .vector = arena_copy(lifter->arena, &vector, sizeof vector), .index = index};
    } else {
        place.pointer = element_pointer(lifter, lift_type(lifter, whole), place.pointer, index);
    }
    return place;
}

LiftedPlace place_of(Lifter *lifter, Id pointer) {
    const Instruction *definition = definition_of(lifter, pointer), *type = type_definition_of(lifter, pointer);
    if (lifter->notes[pointer].place)
        return *lifter->notes[pointer].place;
    if (definition->opcode == SpvOpVariable)
        return open_buffer(lifter, global_place(lifter, definition));
    LiftedPlace place = {.type = type->operands[1]};
    *(points_to_handles(lifter, type) ? &place.value : &place.pointer) = value_of(lifter, pointer);
    if (has_explicit_layout(lifter, type->operands[0]))
        place.layout = lifted_layout(lifter, place.type);
    return place;
}

static bool is_in_one_piece(LiftedPlace place) {
    if (place.resource)
        return false;
    return !place.layout || !(place.record || place.layout->fields || place.layout->element);
}

// A buffer promises no more than the alignment of its scalars.
static LLVMValueRef as_access(Lifter *lifter, LiftedPlace place, LLVMValueRef access) {
    LLVMSetVolatile(access, place.is_volatile);
    if (place.layout)
        LLVMSetAlignment(access, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(lifter->ir->module),
                                                        ir_scalar_type(place.layout->type)));
    return access;
}

static LLVMValueRef load_from(Lifter *lifter, LiftedPlace place);

// A row of a row-major matrix may have no type in the module, so a split vector's place has that of its lanes.
static LLVMValueRef load_vector(Lifter *lifter, LiftedPlace place) {
    if (!place.record)
        return load_from(lifter, place);
    LLVMValueRef lanes[3];
    for (uint32_t i = 0; i < COUNT_OF(lanes); i++)
        lanes[i] = load_from(lifter, lane_of(lifter, place, ir_number(lifter->ir, i)));
    return ir_compose(lifter->ir, place.layout->type, lanes);
}

static LLVMValueRef load_from(Lifter *lifter, LiftedPlace place) {
    if (place.value)
        return place.value;
    if (place.resource && !is_array(lifter, place.type))
        return make_handle(lifter, place);
    if (place.vector)
        return LLVMBuildExtractElement(lifter->builder, load_vector(lifter, *place.vector), place.index, "");
    LLVMTypeRef type = lift_type(lifter, place.type);
    if (is_in_one_piece(place))
        return as_access(lifter, place, LLVMBuildLoad2(lifter->builder, type, place.pointer, ""));
    LLVMValueRef *parts = NEW_ARRAY(lifter->arena, LLVMValueRef, ir_part_count(type));
    for (uint32_t i = 0; i < ir_part_count(type); i++)
        parts[i] = load_from(lifter, step(lifter, place, ir_number(lifter->ir, i)));
    return ir_compose(lifter->ir, type, parts);
}

void store_to(Lifter *lifter, LiftedPlace place, LLVMValueRef value) {
    if (place.vector && !place.pointer) {
        value = LLVMBuildInsertElement(lifter->builder, load_from(lifter, *place.vector), value, place.index, "");
        place = *place.vector;
    }
    if (is_in_one_piece(place)) {
        as_access(lifter, place, LLVMBuildStore(lifter->builder, value, place.pointer));
        return;
    }
    for (uint32_t i = 0; i < ir_part_count(LLVMTypeOf(value)); i++)
        store_to(lifter, step(lifter, place, ir_number(lifter->ir, i)), ir_extract(lifter->ir, value, i));
}

LLVMValueRef place_as_value(Lifter *lifter, LiftedPlace place, Id pointer_type) {
    if (points_to_handles(lifter, definition_of(lifter, pointer_type)))
        return load_from(lifter, place);
    if (place.value)
        return LLVMBuildAddrSpaceCast(lifter->builder, in_memory(lifter, place.value), lift_type(lifter, pointer_type),
                                      "");
    if (place.resource || (place.vector && !place.pointer) || (place.layout && place.layout->is_transposed))
        return refuse(lifter,
                      "a pointer to an array of buffers, a lane of a bool vector or a row-major matrix as a value");
    if (place.record)
        return lane_of(lifter, place, ir_number(lifter->ir, 0)).pointer;
    return place.handle ? part_pointer(lifter, place, NULL, ir_number(lifter->ir, 0)) : place.pointer;
}

static bool is_non_uniform(const Lifter *lifter, Id id) {
    return definition_of(lifter, id)->flags & VALUE_NON_UNIFORM;
}

static LLVMValueRef marked_non_uniform(Lifter *lifter, LLVMValueRef index) {
    static const char marker[] = "llvm.spv.resource.nonuniformindex";
    if (LLVMIsConstant(index) || ir_calls(index, marker))
        return index;
    return call_llvm_intrinsic(lifter, marker, NULL,
                               VALUES(LLVMBuildIntCast2(lifter->builder, index, lifter->ir->i32, true, "")));
}

// The first operand of an OpPtrAccessChain steps over whole objects.
static LiftedPlace offset_place(Lifter *lifter, Id base, Id count) {
    LiftedPlace place = place_of(lifter, base);
    const Decoration *stride = decoration_of(lifter, module_type_of(lifter->module, base), SpvDecorationArrayStride);
    LLVMTypeRef unit = place.layout && stride
                           ? LLVMArrayType2(LLVMInt8TypeInContext(lifter->ir->context), stride->values[0])
                           : lift_type(lifter, place.type);
    return (LiftedPlace){
        .type = place.type,
        .pointer = LLVMBuildGEP2(lifter->builder, unit, value_of(lifter, base), VALUES(value_of(lifter, count)), ""),
        .layout = place.layout ? lifted_layout(lifter, place.type) : NULL};
}

static LiftedPlace follow_chain(Lifter *lifter, const Instruction *chain) {
    bool offsets = chain->opcode == SpvOpPtrAccessChain || chain->opcode == SpvOpInBoundsPtrAccessChain;
    LiftedPlace place =
        offsets ? offset_place(lifter, chain->operands[0], chain->operands[1]) : place_of(lifter, chain->operands[0]);
    for (uint32_t i = 1 + offsets; i < chain->operand_count; i++) {
        LLVMValueRef index = value_of(lifter, chain->operands[i]);
        if (place.resource && (chain->flags & VALUE_NON_UNIFORM || is_non_uniform(lifter, chain->operands[i])))
            index = marked_non_uniform(lifter, index);
        place = step(lifter, place, index);
    }
    return place;
}

static uint32_t memory_operands(const Instruction *instruction, uint32_t position) {
    return position < instruction->operand_count ? instruction->operands[position] : 0;
}

static LiftedPlace accessed_place(Lifter *lifter, const Instruction *instruction, uint32_t operand,
                                  uint32_t mask_position) {
    const uint32_t shared =
        SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask;
    LiftedPlace place = place_of(lifter, instruction->operands[operand]);
    place.is_volatile |= (memory_operands(instruction, mask_position) & shared) != 0;
    if (place.resource && place.index && instruction->flags & VALUE_NON_UNIFORM)
        place.index = marked_non_uniform(lifter, place.index);
    return place;
}

static void apply_alignment(Lifter *lifter, const Instruction *instruction, uint32_t mask_position) {
    LLVMValueRef access = LLVMGetLastInstruction(LLVMGetInsertBlock(lifter->builder));
    if (lifter->is_kernel && memory_operands(instruction, mask_position) & SpvMemoryAccessAlignedMask && access &&
        (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)))
        LLVMSetAlignment(access, instruction->operands[mask_position + 1]);
}

static LiftedPlace local_variable(Lifter *lifter, const Instruction *variable) {
    LiftedPlace place = {.type = definition_of(lifter, variable->type)->operands[1]};
    place.pointer = add_local(lifter, lift_type(lifter, place.type), name_of(lifter, variable->result));
    const Decoration *alignment = decoration_of(lifter, variable->result, SpvDecorationAlignment);
    if (alignment)
        LLVMSetAlignment(place.pointer, alignment->values[0]);
    if (variable->operand_count > 1)
        store_to(lifter, place, value_of(lifter, variable->operands[1]));
    return place;
}

static LLVMValueRef array_length(Lifter *lifter, const Instruction *instruction) {
    LiftedPlace block = place_of(lifter, instruction->operands[0]);
    if (!block.handle)
        return refuse(lifter, "the length of an array that is not reached from its descriptor");
    CallArgument handle = {.value = block.handle};
    return call_builtin(lifter, CALL_PREFIX "ArrayLength", lift_type(lifter, instruction->type),
                        (LiftedArguments){&handle, 1, 1}, true);
}

static void set_place(Lifter *lifter, Id id, LiftedPlace place) {
    lifter->notes[id].place = arena_copy(lifter->arena, &place, sizeof place);
}

bool lift_memory_instruction(Lifter *lifter, const Instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    switch (instruction->opcode) {
    case SpvOpVariable: set_place(lifter, instruction->result, local_variable(lifter, instruction)); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: set_place(lifter, instruction->result, follow_chain(lifter, instruction)); break;
    case SpvOpCopyObject:
        if (definition_of(lifter, instruction->type)->opcode != SpvOpTypePointer)
            return false;
        set_place(lifter, instruction->result, accessed_place(lifter, instruction, 0, 1));
        break;
    case SpvOpLoad:
        lifter->notes[instruction->result].value = load_from(lifter, accessed_place(lifter, instruction, 0, 1));
        apply_alignment(lifter, instruction, 1);
        break;
    case SpvOpStore:
        store_to(lifter, accessed_place(lifter, instruction, 0, 2), value_of(lifter, operands[1]));
        apply_alignment(lifter, instruction, 2);
        break;
    case SpvOpCopyMemory: {
        LLVMValueRef value = load_from(lifter, accessed_place(lifter, instruction, 1, 2));
        apply_alignment(lifter, instruction, 2);
        store_to(lifter, accessed_place(lifter, instruction, 0, 2), value);
        apply_alignment(lifter, instruction, 2);
        break;
    }
    case SpvOpCopyMemorySized:
        LLVMBuildMemCpy(lifter->builder, value_of(lifter, operands[0]), 1, value_of(lifter, operands[1]), 1,
                        value_of(lifter, operands[2]));
        break;
    case SpvOpArrayLength: lifter->notes[instruction->result].value = array_length(lifter, instruction); break;
    default: return false;
    }
    return true;
}
