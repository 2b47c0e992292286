// Values in the memory that shaders and functions share.
#include "dxil/library/linked.h"

enum { MOST_PASSED_BYTES = 65536, PAYLOAD_ACCESS_MODEL = 6, LONG_VECTOR_MODEL = 9 };

Shape shape_of(const Shader *shader, Id id, uint32_t member) {
    const Decoration *shape = module_find_decoration(shader->module, id, member, (SpvDecoration)DIRECT3D_SHAPE);
    return shape ? (Shape){shape->values[0], shape->values[1], shape->values[2]} : (Shape){0};
}

// The module represents a long vector as an array.
static bool is_long_vector(Shape shape) {
    return shape.columns > 4;
}

const Decoration *payload_access(const Shader *shader, Id type, uint32_t member) {
    return module_find_decoration(shader->module, type, member, (SpvDecoration)DIRECT3D_PAYLOAD_ACCESS);
}

// Whether it is a struct or an array, and not the rows of a matrix or the lanes of a long vector.
static bool is_aggregate(const Shader *shader, const Instruction *type, Shape shape) {
    if (type->opcode != SpvOpTypeArray)
        return type->opcode == SpvOpTypeStruct;
    SpvOp element = kind_of(shader, type->operands[0]);
    if (is_long_vector(shape))
        return element == SpvOpTypeArray;
    return shape.rows < 2 || shape.columns < 2 || element != SpvOpTypeVector;
}

// Where the module does not say, a matrix lies as GLSL has it, one vector after another.
static Shape numeric_shape(DxType *type, Shape stated) {
    if (stated.columns)
        return stated;
    if (type->kind == TYPE_ARRAY)
        return (Shape){dx_part_count(type), dx_part_count(dx_part_type(type, 0)), false};
    return (Shape){0, dx_part_count(type), false};
}

static DxType *lane_type(DxType *type) {
    return dx_part_count(type) ? lane_type(dx_part_type(type, 0)) : type;
}

static bool is_bool(DxType *scalar) {
    return scalar->kind == TYPE_INTEGER && scalar->width == 1;
}

static const char *scalar_name(DxType *scalar) {
    switch (scalar->kind) {
    case TYPE_HALF: return "half";
    case TYPE_FLOAT: return "float";
    case TYPE_DOUBLE: return "double";
    case TYPE_INTEGER: break;
    default: return NULL;
    }
    switch (scalar->width) {
    case 1: return "bool";
    case 16: return "short";
    case 32: return "int";
    case 64: return "long long";
    default: return NULL;
    }
}

static DxType *numeric_type(Shader *shader, DxType *translated, Shape shape) {
    DxType *scalar = lane_type(translated);
    const char *name = scalar_name(scalar);
    if (!name)
        dxil_lacks(shader, "bytes, addresses or resources in what shaders pass to each other");
    if (!name || is_bool(scalar))
        scalar = shader->dx->i32;
    if (is_long_vector(shape))
        need_model(shader, LONG_VECTOR_MODEL, "passing a long vector");
    if (!shape.rows)
        return shape.columns ? dx_vector_type(scalar, shape.columns) : scalar;
    DxType *rows = dx_array_type(dx_vector_type(scalar, shape.columns), shape.rows);
    return dx_struct_type(
        shader->dx,
        text_format(shader->dx->arena, "class.matrix.%s.%u.%u", name ? name : "int", shape.rows, shape.columns), &rows,
        1);
}

static DxType *memory_type(Shader *shader, Id id, Shape shape);

static bool has_members(DxType *type, DxType *const *members, uint32_t count) {
    uint32_t same = 0;
    while (same < count && same < dx_part_count(type) && dx_part_type(type, same) == members[same])
        same++;
    return same == count && same == dx_part_count(type);
}

// Structs in different scopes may have one name.
static DxType *named_struct(const Shader *shader, const char *name, DxType **members, uint32_t count) {
    DxType *type = dx_struct_type(shader->dx, text_format(shader->dx->arena, "struct.%s", name), members, count);
    for (uint32_t i = 1; !has_members(type, members, count); i++)
        type = dx_struct_type(shader->dx, text_format(shader->dx->arena, "struct.%s.%u", name, i), members, count);
    return type;
}

// A wrapper has `id` as its one member.
static DxType *struct_type(Shader *shader, Id id, bool is_wrapper) {
    Arena *arena = shader->dx->arena;
    FOR_EACH(const PassedStruct, known, shader->library->structs) {
        if (known->source == id && known->is_wrapper == is_wrapper)
            return known->type;
    }
    const Instruction *source = definition_of(shader, id);
    uint32_t count = is_wrapper ? 1 : source->operand_count;
    DxType **members = NEW_ARRAY(arena, DxType *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = memory_type(shader, is_wrapper ? id : source->operands[i], shape_of(shader, id, i));
    if (payload_access(shader, id, 0))
        need_model(shader, PAYLOAD_ACCESS_MODEL, "a payload with qualifiers");
    const char *name = module_id(shader->module, id)->name;
    DxType *type = named_struct(shader, name && *name ? name : "Payload", members, count);
    ARRAY_PUSH(arena, shader->library->structs, (PassedStruct){id, type, is_wrapper});
    return type;
}

static DxType *memory_type(Shader *shader, Id id, Shape shape) {
    const Instruction *type = definition_of(shader, id);
    if (type->opcode == SpvOpTypeStruct)
        return struct_type(shader, id, false);
    DxType *translated = type_for(shader, id);
    if (is_aggregate(shader, type, shape))
        return dx_array_type(memory_type(shader, type->operands[0], shape), dx_part_count(translated));
    return numeric_type(shader, translated, numeric_shape(translated, shape));
}

static Passed within_limit(Shader *shader, Passed passed) {
    if (dx_extent(passed.type).size > MOST_PASSED_BYTES)
        dxil_error(shader,
                   "a payload or a linked function's parameter is larger than %d bytes, which is the limit "
                   "[payload-too-large]",
                   MOST_PASSED_BYTES);
    return passed;
}

Passed passed_type(Shader *shader, Id type, Shape shape) {
    if (!is_aggregate(shader, definition_of(shader, type), shape))
        shape = numeric_shape(type_for(shader, type), shape);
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
    DxValues path; // the pointer, and then the indices of an address
} Copy;

static void step(Copy *copy, uint32_t index) {
    ARRAY_PUSH(copy->shader->dx->arena, copy->path, dx_number(copy->shader->dx, index));
}

static DxValue *copy_stored(const Copy *copy, DxValue *value) {
    DxModule *dx = copy->shader->dx;
    DxValue *pointer =
        copy->path.count > 2 ? dx_address(dx, copy->path.items, copy->path.count, true) : copy->path.items[0];
    return value ? dx_store(dx, value, pointer) : dx_load(dx, pointer);
}

static DxValue *copy_scalar(const Copy *copy, DxType *type, DxValue *value) {
    DxModule *dx = copy->shader->dx;
    if (!is_bool(type))
        return copy_stored(copy, value);
    return value ? copy_stored(copy, dx_cast(dx, OP_ZEXT, value, dx->i32)) : dx_is_nonzero(dx, copy_stored(copy, NULL));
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

static DxValue *copy_lanes(Copy *copy, DxType *type, Shape shape, uint32_t first, DxValue *value) {
    DxModule *dx = copy->shader->dx;
    uint32_t depth = copy->path.count, count = dx_part_count(type);
    if (!count) {
        step_to_lane(copy, shape, first);
        value = copy_scalar(copy, type, value);
        copy->path.count = depth;
        return value;
    }
    DxType *part = dx_part_type(type, 0);
    DxValue **parts = NEW_ARRAY(dx->arena, DxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = copy_lanes(copy, part, shape, first + i * MAX(dx_part_count(part), 1u),
                              value ? dx_extract(dx, value, i) : NULL);
    return value ? value : dx_compose(type, parts);
}

static DxValue *copy_parts(Copy *copy, Id id, Shape shape, DxValue *value) {
    Shader *shader = copy->shader;
    const Instruction *source = definition_of(shader, id);
    DxType *type = type_for(shader, id);
    if (!is_aggregate(shader, source, shape))
        return copy_lanes(copy, type, numeric_shape(type, shape), 0, value);
    uint32_t count = dx_part_count(type);
    DxValue **parts = NEW_ARRAY(shader->dx->arena, DxValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        step(copy, i);
        parts[i] = copy_parts(copy, part_type(shader, id, i),
                              source->opcode == SpvOpTypeStruct ? shape_of(shader, id, i) : shape,
                              value ? dx_extract(shader->dx, value, i) : NULL);
        copy->path.count--;
    }
    return value ? value : dx_compose(type, parts);
}

static DxValue *copy_passed(Shader *shader, Passed passed, DxValue *pointer, DxValue *value) {
    if (has_failed(shader))
        return dx_undefined(type_for(shader, passed.source));
    Copy copy = {.shader = shader};
    ARRAY_PUSH(shader->dx->arena, copy.path, pointer);
    step(&copy, 0);
    if (passed.is_wrapped)
        step(&copy, 0);
    return copy_parts(&copy, passed.source, passed.shape, value);
}

DxValue *read_passed(Shader *shader, Passed passed, DxValue *pointer) {
    return copy_passed(shader, passed, pointer, NULL);
}

void write_passed(Shader *shader, Passed passed, DxValue *pointer, DxValue *value) {
    copy_passed(shader, passed, pointer, value);
}

DxType *argument_type(Shader *shader, Passed passed) {
    if (passed.shape.rows)
        return passed.type;
    DxType *translated = type_for(shader, passed.source);
    return passed.shape.columns ? dx_vector_type(lane_type(translated), passed.shape.columns) : translated;
}

// The same lanes as another type of vector or array. A scalar is one lane.
static DxValue *with_lanes_as(DxModule *dx, DxValue *value, DxType *type) {
    uint32_t count = MAX(dx_part_count(type), 1u);
    DxValue **lanes = NEW_ARRAY(dx->arena, DxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = dx_is_composite(value->type) ? dx_extract(dx, value, i) : value;
    return dx_is_composite(type) ? dx_compose(type, lanes) : lanes[0];
}

// DXIL cannot take a struct apart, so a matrix goes through memory. As a value it lies row by row.
DxValue *from_argument(Shader *shader, Passed passed, DxValue *argument) {
    DxModule *dx = shader->dx;
    if (!passed.shape.rows)
        return with_lanes_as(dx, argument, type_for(shader, passed.source));
    DxValue *memory = dx_alloca(dx, passed.type, IS_ZEROED);
    dx_store(dx, argument, memory);
    passed.shape.by_columns = false;
    return read_passed(shader, passed, memory);
}

DxValue *to_argument(Shader *shader, Passed passed, DxValue *value) {
    DxModule *dx = shader->dx;
    if (!passed.shape.rows)
        return dx_join_vector(dx, with_lanes_as(dx, value, argument_type(shader, passed)));
    DxValue *memory = dx_alloca(dx, passed.type, IS_ZEROED);
    passed.shape.by_columns = false;
    write_passed(shader, passed, memory, value);
    return dx_load(dx, memory);
}

// If `value` is a word that was converted to a bool and back, returns the original word.
static const DxValue *without_bool(const DxValue *value) {
    const DxValue *test = value->opcode == OP_ZEXT ? dx_operand(value, 0) : NULL;
    bool is_test = test && test->opcode == OP_COMPARE && test->detail == INT_NE && dx_is_zero(dx_operand(test, 1));
    return is_test ? without_bool(dx_operand(test, 0)) : value;
}

// Nothing else changes a parameter's memory while its function runs, and equal addresses are one value.
void drop_idle_copies(const DxValue *function) {
    DX_EACH_INSTRUCTION(store, function) {
        if (store->opcode != OP_STORE || dx_base_of(dx_operand(store, 1))->opcode != OP_PARAMETER)
            continue;
        const DxValue *value = without_bool(dx_operand(store, 0));
        if (value->opcode == OP_LOAD && dx_operand(value, 0) == store->operands[1])
            dx_remove(store);
    }
}
