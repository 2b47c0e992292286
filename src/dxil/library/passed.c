// Values in the memory that shaders and functions share.
//
// LLVM would lay DXC's structs out in another way than DXC does, so its passes must not see an address inside one.
// Until they have run, each load or store is a call to a stand-in, whose arguments are the pointer, a poison of the
// type that it points to, for a store the value, and then the indices.
#include "dxil/library/linked.h"

#define READ_PREFIX "kiln.read."
#define WRITE_NAME "kiln.write"

enum { POINTER_OPERAND, TYPE_OPERAND, VALUE_OPERAND };
enum { MOST_PASSED_BYTES = 65536, PAYLOAD_ACCESS_MODEL = 6 };

Shape shape_of(const Shader *shader, Id id, uint32_t member) {
    const Decoration *shape = module_find_decoration(shader->module, id, member, (SpvDecoration)DIRECT3D_SHAPE);
    return shape ? (Shape){shape->values[0], shape->values[1], shape->values[2]} : (Shape){0};
}

const Decoration *payload_access(const Shader *shader, Id type, uint32_t member) {
    return module_find_decoration(shader->module, type, member, (SpvDecoration)DIRECT3D_PAYLOAD_ACCESS);
}

// Whether it is a struct or an array, and not the rows of a matrix.
static bool is_aggregate(const Shader *shader, const Instruction *type, Shape shape) {
    if (type->opcode != SpvOpTypeArray)
        return type->opcode == SpvOpTypeStruct;
    return shape.rows < 2 || shape.columns < 2 ||
           definition_of(&shader->lifter, type->operands[0])->opcode != SpvOpTypeVector;
}

// Where the module does not say, a matrix lies as GLSL has it, one vector after another.
static Shape numeric_shape(LLVMTypeRef type, Shape stated) {
    if (stated.columns)
        return stated;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return (Shape){ir_part_count(type), ir_part_count(ir_part_type(type, 0)), false};
    return (Shape){0, ir_part_count(type), false};
}

static LLVMTypeRef lane_type(LLVMTypeRef type) {
    return ir_part_count(type) ? lane_type(ir_part_type(type, 0)) : type;
}

static bool is_bool(LLVMTypeRef scalar) {
    return LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(scalar) == 1;
}

static const char *scalar_name(LLVMTypeRef scalar) {
    switch (LLVMGetTypeKind(scalar)) {
    case LLVMHalfTypeKind: return "half";
    case LLVMFloatTypeKind: return "float";
    case LLVMDoubleTypeKind: return "double";
    case LLVMIntegerTypeKind: break;
    default: return NULL;
    }
    switch (LLVMGetIntTypeWidth(scalar)) {
    case 1: return "bool";
    case 16: return "short";
    case 32: return "int";
    case 64: return "long long";
    default: return NULL;
    }
}

static LLVMTypeRef numeric_type(Shader *shader, LLVMTypeRef lifted, Shape shape) {
    LLVMTypeRef scalar = lane_type(lifted);
    const char *name = scalar_name(scalar);
    if (!name)
        dxil_lacks(shader, "bytes, addresses or resources in what shaders pass to each other");
    if (!name || is_bool(scalar))
        scalar = shader->ir->i32;
    if (!shape.rows)
        return shape.columns ? LLVMVectorType(scalar, shape.columns) : scalar;
    LLVMTypeRef rows = LLVMArrayType2(LLVMVectorType(scalar, shape.columns), shape.rows);
    return dx_struct(
        shader, text_format(shader->ir->arena, "class.matrix.%s.%u.%u", name ? name : "int", shape.rows, shape.columns),
        &rows, 1);
}

static LLVMTypeRef memory_type(Shader *shader, Id id, Shape shape);

static bool has_members(LLVMTypeRef type, const LLVMTypeRef *members, uint32_t count) {
    uint32_t same = 0;
    while (same < count && same < ir_part_count(type) && ir_part_type(type, same) == members[same])
        same++;
    return same == count && same == ir_part_count(type);
}

// Structs in different scopes may have one name.
static LLVMTypeRef named_struct(const Shader *shader, const char *name, LLVMTypeRef *members, uint32_t count) {
    LLVMTypeRef type = dx_struct(shader, text_format(shader->ir->arena, "struct.%s", name), members, count);
    for (uint32_t i = 1; !has_members(type, members, count); i++)
        type = dx_struct(shader, text_format(shader->ir->arena, "struct.%s.%u", name, i), members, count);
    return type;
}

// A wrapper has `id` as its one member.
static LLVMTypeRef struct_type(Shader *shader, Id id, bool is_wrapper) {
    Arena *arena = shader->ir->arena;
    FOR_EACH(const PassedStruct, known, shader->library->structs) {
        if (known->source == id && known->is_wrapper == is_wrapper)
            return known->type;
    }
    const Instruction *source = definition_of(&shader->lifter, id);
    uint32_t count = is_wrapper ? 1 : source->operand_count;
    LLVMTypeRef *members = NEW_ARRAY(arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = memory_type(shader, is_wrapper ? id : source->operands[i], shape_of(shader, id, i));
    if (payload_access(shader, id, 0))
        need_model(shader, PAYLOAD_ACCESS_MODEL, "a payload with qualifiers");
    const char *name = module_id(shader->module, id)->name;
    LLVMTypeRef type = named_struct(shader, name && *name ? name : "Payload", members, count);
    ARRAY_PUSH(arena, shader->library->structs, (PassedStruct){id, type, is_wrapper});
    return type;
}

static LLVMTypeRef memory_type(Shader *shader, Id id, Shape shape) {
    const Instruction *type = definition_of(&shader->lifter, id);
    if (type->opcode == SpvOpTypeStruct)
        return struct_type(shader, id, false);
    LLVMTypeRef lifted = lift_type(&shader->lifter, id);
    if (is_aggregate(shader, type, shape))
        return LLVMArrayType2(memory_type(shader, type->operands[0], shape), ir_part_count(lifted));
    return numeric_type(shader, lifted, numeric_shape(lifted, shape));
}

typedef struct Extent {
    uint64_t size, alignment;
} Extent;

// In DXIL a vector is aligned as its lanes are, and a number of minimum precision takes a word.
static Extent extent_of(const Shader *shader, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        Extent element = extent_of(shader, ir_part_type(type, 0));
        return (Extent){MIN(element.size * ir_part_count(type), (uint64_t)UINT32_MAX), element.alignment};
    }
    if (kind != LLVMStructTypeKind) {
        uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(shader->ir->module), type);
        size = shader->has_min_precision ? MAX(size, sizeof(uint32_t)) : size;
        return (Extent){size, size};
    }
    Extent whole = {0, 1};
    for (uint32_t i = 0; i < ir_part_count(type); i++) {
        Extent member = extent_of(shader, ir_part_type(type, i));
        whole = (Extent){ROUND_UP(whole.size, member.alignment) + member.size, MAX(whole.alignment, member.alignment)};
    }
    return (Extent){MIN(ROUND_UP(whole.size, whole.alignment), (uint64_t)UINT32_MAX), whole.alignment};
}

uint32_t passed_size(const Shader *shader, LLVMTypeRef type) {
    return (uint32_t)extent_of(shader, type).size;
}

static Passed within_limit(Shader *shader, Passed passed) {
    if (passed_size(shader, passed.type) > MOST_PASSED_BYTES)
        dxil_error(shader,
                   "a payload or a linked function's parameter is larger than %d bytes, which is the limit "
                   "[payload-too-large]",
                   MOST_PASSED_BYTES);
    return passed;
}

Passed passed_type(Shader *shader, Id type, Shape shape) {
    if (!is_aggregate(shader, definition_of(&shader->lifter, type), shape))
        shape = numeric_shape(lift_type(&shader->lifter, type), shape);
    return within_limit(shader, (Passed){type, shape, memory_type(shader, type, shape), false});
}

Passed passed_struct(Shader *shader, Id variable) {
    Id type = pointee_of(shader, variable);
    bool is_wrapped = !is_struct(shader, type);
    return within_limit(shader, (Passed){type, {0}, struct_type(shader, type, is_wrapped), is_wrapped});
}

// A copy in either direction. The functions that take a `value` write it, or read if it is NULL.
typedef struct Copy {
    Shader *shader;
    LLVMValueRef pointer;
    LLVMTypeRef whole;
    Words path;
} Copy;

static LLVMValueRef stand_in(Shader *shader, LLVMTypeRef result, bool writes) {
    Ir *ir = shader->ir;
    const char *name = writes ? WRITE_NAME : text_format(ir->arena, READ_PREFIX "%p", (void *)result);
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (function)
        return function;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(ir->context, 0);
    function = LLVMAddFunction(ir->module, name, LLVMFunctionType(result, &pointer, 1, true));
    ir_add_attribute(ir, function, "nounwind");
    ir_add_attribute(ir, function, "willreturn");
    ir_add_attribute(ir, function, "nomerge");
    if (!writes)
        set_memory_effect(ir, function, true);
    return function;
}

static LLVMValueRef copy_stored(const Copy *copy, LLVMTypeRef type, LLVMValueRef value) {
    Ir *ir = copy->shader->ir;
    Values arguments = {0};
    ARRAY_PUSH(ir->arena, arguments, copy->pointer);
    ARRAY_PUSH(ir->arena, arguments, LLVMGetPoison(copy->whole));
    if (value)
        ARRAY_PUSH(ir->arena, arguments, value);
    FOR_EACH(const uint32_t, index, copy->path)
        ARRAY_PUSH(ir->arena, arguments, ir_number(ir, *index));
    return ir_call(ir, stand_in(copy->shader, value ? LLVMVoidTypeInContext(ir->context) : type, value != NULL),
                   arguments.items, arguments.count);
}

static LLVMValueRef copy_scalar(const Copy *copy, LLVMTypeRef type, LLVMValueRef value) {
    Ir *ir = copy->shader->ir;
    if (!is_bool(type))
        return copy_stored(copy, type, value);
    if (value)
        return copy_stored(copy, ir->i32, LLVMBuildZExt(ir->builder, value, ir->i32, ""));
    return LLVMBuildICmp(ir->builder, LLVMIntNE, copy_stored(copy, ir->i32, NULL), ir_number(ir, 0), "");
}

static void step(Copy *copy, uint32_t index) {
    ARRAY_PUSH(copy->shader->ir->arena, copy->path, index);
}

// A matrix has the type of its rows in whichever order it lies. `lane` counts row by row.
static void step_to_lane(Copy *copy, Shape shape, uint32_t lane) {
    if (shape.rows) {
        lane = shape.by_columns ? lane % shape.columns * shape.rows + lane / shape.columns : lane;
        step(copy, 0);
        step(copy, lane / shape.columns);
    }
    if (shape.columns)
        step(copy, lane % shape.columns);
}

static LLVMValueRef copy_lanes(Copy *copy, LLVMTypeRef type, Shape shape, uint32_t first, LLVMValueRef value) {
    Ir *ir = copy->shader->ir;
    uint32_t depth = copy->path.count, count = ir_part_count(type);
    if (!count) {
        step_to_lane(copy, shape, first);
        value = copy_scalar(copy, type, value);
        copy->path.count = depth;
        return value;
    }
    LLVMTypeRef part = ir_part_type(type, 0);
    LLVMValueRef *parts = NEW_ARRAY(ir->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = copy_lanes(copy, part, shape, first + i * MAX(ir_part_count(part), 1u),
                              value ? ir_extract(ir, value, i) : NULL);
    return value ? value : ir_compose(ir, type, parts);
}

static LLVMValueRef copy_parts(Copy *copy, Id id, Shape shape, LLVMValueRef value) {
    Shader *shader = copy->shader;
    const Instruction *source = definition_of(&shader->lifter, id);
    LLVMTypeRef type = lift_type(&shader->lifter, id);
    if (!is_aggregate(shader, source, shape))
        return copy_lanes(copy, type, numeric_shape(type, shape), 0, value);
    uint32_t count = ir_part_count(type);
    LLVMValueRef *parts = NEW_ARRAY(shader->ir->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++) {
        step(copy, i);
        parts[i] = copy_parts(copy, part_type(&shader->lifter, id, i),
                              source->opcode == SpvOpTypeStruct ? shape_of(shader, id, i) : shape,
                              value ? ir_extract(shader->ir, value, i) : NULL);
        copy->path.count--;
    }
    return value ? value : ir_compose(shader->ir, type, parts);
}

static LLVMValueRef copy_passed(Shader *shader, Passed passed, LLVMValueRef pointer, LLVMValueRef value) {
    if (has_failed(shader))
        return LLVMGetPoison(lift_type(&shader->lifter, passed.source));
    Copy copy = {shader, pointer, passed.type, {0}};
    if (passed.is_wrapped)
        step(&copy, 0);
    return copy_parts(&copy, passed.source, passed.shape, value);
}

LLVMValueRef read_passed(Shader *shader, Passed passed, LLVMValueRef pointer) {
    return copy_passed(shader, passed, pointer, NULL);
}

void write_passed(Shader *shader, Passed passed, LLVMValueRef pointer, LLVMValueRef value) {
    copy_passed(shader, passed, pointer, value);
}

LLVMTypeRef argument_type(Shader *shader, Passed passed) {
    if (passed.shape.rows)
        return passed.type;
    LLVMTypeRef lifted = lift_type(&shader->lifter, passed.source);
    return passed.shape.columns == 1 ? LLVMVectorType(lifted, 1) : lifted;
}

// DXIL cannot take a struct apart, so a matrix goes through memory. As a value it lies row by row.
LLVMValueRef from_argument(Shader *shader, Passed passed, LLVMValueRef argument) {
    if (!passed.shape.rows)
        return passed.shape.columns == 1 ? ir_extract(shader->ir, argument, 0) : argument;
    Copy copy = {shader, add_local(&shader->lifter, passed.type, ""), passed.type, {0}};
    copy_stored(&copy, passed.type, argument);
    passed.shape.by_columns = false;
    return read_passed(shader, passed, copy.pointer);
}

LLVMValueRef to_argument(Shader *shader, Passed passed, LLVMValueRef value) {
    if (!passed.shape.rows)
        return passed.shape.columns == 1 ? ir_compose(shader->ir, argument_type(shader, passed), &value) : value;
    Copy copy = {shader, add_local(&shader->lifter, passed.type, ""), passed.type, {0}};
    passed.shape.by_columns = false;
    write_passed(shader, passed, copy.pointer, value);
    return copy_stored(&copy, passed.type, NULL);
}

static bool is_read(LLVMValueRef value) {
    return text_starts_with(ir_callee_name(value), READ_PREFIX);
}

static bool is_write(LLVMValueRef value) {
    return text_equal(ir_callee_name(value), WRITE_NAME);
}

// The pointer, and then the indices of a GEP.
static Values address_of(const Ir *ir, LLVMValueRef call) {
    Values address = {0};
    ARRAY_PUSH(ir->arena, address, LLVMGetOperand(call, POINTER_OPERAND));
    ARRAY_PUSH(ir->arena, address, ir_number(ir, 0));
    for (uint32_t i = VALUE_OPERAND + is_write(call); i < LLVMGetNumArgOperands(call); i++)
        ARRAY_PUSH(ir->arena, address, LLVMGetOperand(call, i));
    return address;
}

static Bytes key_of(Values address) {
    return (Bytes){(const char *)address.items, address.count * sizeof *address.items};
}

// The word that a bool was made of, if `value` is that bool as a word again.
static LLVMValueRef without_bool(LLVMValueRef value) {
    LLVMValueRef test = LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : NULL;
    bool is_test =
        test && LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == LLVMIntNE && LLVMIsNull(LLVMGetOperand(test, 1));
    return is_test ? without_bool(LLVMGetOperand(test, 0)) : value;
}

// Nothing else changes a parameter's memory while its function runs.
static bool changes_nothing(const Ir *ir, LLVMValueRef write) {
    LLVMValueRef value = without_bool(LLVMGetOperand(write, VALUE_OPERAND));
    return LLVMIsUndef(value) || (LLVMIsAArgument(LLVMGetOperand(write, POINTER_OPERAND)) && is_read(value) &&
                                  bytes_equal(key_of(address_of(ir, value)), key_of(address_of(ir, write))));
}

// An address is worked out once, where the function starts.
static LLVMValueRef pointer_for(Ir *ir, Map *pointers, LLVMValueRef call) {
    Values address = address_of(ir, call);
    LLVMValueRef base = address.items[0];
    MapEntry *known = map_entry(pointers, key_of(address));
    if (known->value || address.count == 2)
        return known->value ? known->value : base;
    LLVMValueRef start =
        LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))));
    for (start = LLVMIsAAllocaInst(base) ? base : start; LLVMIsAAllocaInst(start);)
        start = LLVMGetNextInstruction(start);
    LLVMPositionBuilderBefore(ir->builder, start);
    return known->value = LLVMBuildInBoundsGEP2(ir->builder, LLVMTypeOf(LLVMGetOperand(call, TYPE_OPERAND)), base,
                                                address.items + 1, address.count - 1, "");
}

static void replace_stand_in(Shader *shader, Map *pointers, LLVMValueRef call) {
    Ir *ir = shader->ir;
    LLVMValueRef pointer = pointer_for(ir, pointers, call);
    LLVMValueRef value = is_write(call) ? LLVMGetOperand(call, VALUE_OPERAND) : NULL;
    LLVMPositionBuilderBefore(ir->builder, call);
    LLVMValueRef access = value ? LLVMBuildStore(ir->builder, value, pointer)
                                : LLVMBuildLoad2(ir->builder, LLVMTypeOf(call), pointer, "");
    LLVMSetAlignment(access, (unsigned)extent_of(shader, LLVMTypeOf(value ? value : call)).alignment);
    ir_replace(call, access);
}

void finish_passed_values(Shader *shader) {
    Ir *ir = shader->ir;
    Values code = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, instruction, code) {
        if (is_write(*instruction) && changes_nothing(ir, *instruction))
            LLVMInstructionEraseFromParent(*instruction);
    }
    ir_run_passes(ir, "function(dce)");
    Map pointers = {.arena = ir->arena};
    code = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, instruction, code) {
        if (is_read(*instruction) || is_write(*instruction))
            replace_stand_in(shader, &pointers, *instruction);
    }
}
