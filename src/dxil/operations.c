// Calls to dx.op functions. One function serves a family of operations, and its first argument says which is meant.
#include "base/stages.h"

#include "dxil/shader.h"

typedef enum OperationEffect {
    EFFECT_PURE,
    EFFECT_READS_CONSTANTS, // what it reads stays the same while the shader runs
    EFFECT_READS,
    EFFECT_WRITES,
    EFFECT_BARRIER,
    EFFECT_ENDS
} OperationEffect;

enum {
    IN_QUADS = IN_GROUPS | IN_PIXEL | IN_LIBRARY,
    IN_HITS = IN_INTERSECTION | IN_ANY_HIT | IN_CLOSEST_HIT | IN_LIBRARY,
    IN_TRACERS = IN_RAY_GENERATION | IN_CLOSEST_HIT | IN_MISS | IN_LIBRARY,
    IN_RAYS = IN_HITS | IN_TRACERS | IN_CALLABLE,
    IN_ALL = IN_GRAPHICS | IN_GROUPS | IN_RAYS,
};

typedef struct OperationRow {
    const char *name, *family, *signature, *overloads;
    uint8_t effect, model;
    uint16_t stages;
} OperationRow;

static const OperationRow rows[DX_OPERATION_COUNT] = {
#define ROW(name, number, family, signature, overloads, effect, model, stages)                                         \
    [number] = {#name, family, signature, overloads, EFFECT_##effect, model, stages},
    DIRECT3D_OPERATIONS(ROW)
#undef ROW
};

static const char overload_letters[] = "hfd1wil*";
static const char *const overload_names[] = {"f16", "f32", "f64", "i1", "i16", "i32", "i64"};
enum { NO_OVERLOAD = sizeof overload_letters - 1, OTHER_OVERLOAD = NO_OVERLOAD - 1, MOST_ARGUMENTS = 20 };

typedef struct Operations {
    DxValue *declared[DX_OPERATION_COUNT][NO_OVERLOAD + 1];
    DxType *handle;
} Operations;

uint32_t dx_model_of(DxOperation operation) {
    return rows[operation].model;
}

uint32_t dx_stages_of(DxOperation operation) {
    return rows[operation].stages;
}

uint32_t dx_parameter_count(DxOperation operation) {
    return rows[operation].name ? (uint32_t)strlen(rows[operation].signature) - 1 : UINT32_MAX;
}

bool dx_is_wave_operation(DxOperation operation) {
    const char *family = rows[operation].family;
    return operation && (memcmp(family, "wave", 4) == 0 || memcmp(family, "quad", 4) == 0);
}

bool dx_takes_derivatives(DxOperation operation) {
    return rows[operation].stages == IN_QUADS && !dx_is_wave_operation(operation);
}

static const uint32_t first_preview_number = UINT32_C(1) << 31;

static uint32_t number_of(DxOperation operation) {
    return (uint32_t)operation < DX_PREVIEW ? operation : operation - DX_PREVIEW + first_preview_number;
}

void start_operations(Shader *shader) {
    shader->operations = NEW(shader->dx->arena, Operations);
    shader->operations->handle = dx_object_type(shader->dx, "dx.types.Handle");
}

DxType *dx_handle_type(const Shader *shader) {
    return shader->operations->handle;
}

DxType *dx_hit_object_type(const Shader *shader) {
    return dx_object_type(shader->dx, "dx.types.HitObject");
}

static uint32_t overload_index(DxType *type) {
    if (!type)
        return NO_OVERLOAD;
    DxTypeKind kind = type->kind;
    if (kind >= TYPE_HALF && kind <= TYPE_DOUBLE)
        return kind - TYPE_HALF;
    unsigned bits = kind == TYPE_INTEGER ? type->width : 0;
    return bits == 1 ? 3 : bits == 16 ? 4 : bits == 32 ? 5 : bits == 64 ? 6 : OTHER_OVERLOAD;
}

bool dx_has_overload(DxOperation operation, DxType *type) {
    return strchr(rows[operation].overloads, overload_letters[overload_index(type)]);
}

static DxType *uniform_struct(const Shader *shader, const char *name, DxType *member, uint32_t count, bool has_status) {
    DxType *members[9];
    for (uint32_t i = 0; i < count; i++)
        members[i] = member;
    members[count] = shader->dx->i32;
    return dx_struct_type(shader->dx, text_format(shader->dx->arena, "dx.types.%s", name), members, count + has_status);
}

static DxType *row_type(const Shader *shader, DxType *lane) {
    uint32_t count = ROW_SIZE / (uint32_t)dx_extent(lane).size;
    const char *name =
        text_format(shader->dx->arena, "CBufRet.%s%s", overload_names[overload_index(lane)], count == 8 ? ".8" : "");
    return uniform_struct(shader, name, lane, count, false);
}

static DxType *type_of_letter(const Shader *shader, char letter, DxType *overload) {
    DxModule *dx = shader->dx;
    switch (letter) {
    case 'v': return dx->void_type;
    case '1': return dx->i1;
    case 'b': return dx->i8;
    case 'i': return dx->i32;
    case 'h': return dx->f16;
    case 'f': return dx->f32;
    case 'H': return dx_handle_type(shader);
    case 'X': return dx_hit_object_type(shader);
    case '9': return dx_vector_type(overload, 9);
    case 'R':
        return uniform_struct(shader, text_format(dx->arena, "ResRet.%s", overload_names[overload_index(overload)]),
                              overload, 4, true);
    case 'C': return row_type(shader, overload);
    case 'D': return uniform_struct(shader, "Dimensions", dx->i32, 4, false);
    case 'P': return uniform_struct(shader, "SamplePos", dx->f32, 2, false);
    case '4': return uniform_struct(shader, "fouri32", dx->i32, 4, false);
    case '2': return uniform_struct(shader, "splitdouble", dx->i32, 2, false);
    default:
        // The validator names a function after the struct that its overload points to.
        return overload->kind == TYPE_STRUCT ? dx_pointer_type(overload, THREAD_MEMORY) : overload;
    }
}

static void add_attributes(DxValue *function, OperationEffect effect) {
    if (effect >= EFFECT_BARRIER)
        dx_add_attribute(function, WHOLE_FUNCTION,
                         effect == EFFECT_ENDS ? ATTRIBUTE_NO_RETURN : ATTRIBUTE_NO_DUPLICATE);
    dx_add_attribute(function, WHOLE_FUNCTION, ATTRIBUTE_NO_UNWIND);
    if (effect <= EFFECT_READS)
        dx_add_attribute(function, WHOLE_FUNCTION, effect == EFFECT_PURE ? ATTRIBUTE_READ_NONE : ATTRIBUTE_READ_ONLY);
}

static const char *overload_name(DxType *overload) {
    if (overload_index(overload) < OTHER_OVERLOAD)
        return overload_names[overload_index(overload)];
    return overload && overload->name ? overload->name : "";
}

static DxValue *declare(Shader *shader, DxOperation operation, DxType *overload, DxValue *const *arguments,
                        uint32_t count) {
    DxModule *dx = shader->dx;
    const OperationRow *row = &rows[operation];
    const char *name =
        text_format(dx->arena, "dx.op.%s%s%s", row->family, overload ? "." : "", overload_name(overload));
    DxValue *function = dx_find_global(dx, name);
    if (function)
        return function;
    DxType *parameters[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = arguments[i]->type;
    function = dx_add_function(
        dx_function_type(type_of_letter(shader, row->signature[0], overload), parameters, count, false), name);
    add_attributes(function, row->effect);
    return function;
}

// "SAMPLE_CMP" is "SampleCmp".
static const char *display_name(Arena *arena, DxOperation operation) {
    Buffer text = {.arena = arena};
    buffer_append_text(&text, "the operation ");
    for (const char *name = rows[operation].name, *letter = name; *letter; letter++)
        if (*letter != '_')
            buffer_format(&text, "%c", letter == name || letter[-1] == '_' ? *letter : *letter | ('a' - 'A'));
    return text_from_bytes(arena, buffer_bytes(&text));
}

static void check_use(Shader *shader, DxOperation operation) {
    enum { MODEL_OF_GROUP_DERIVATIVES = 6 };
    const OperationRow *row = &rows[operation];
    KilnStage stage = shader->routine->stage;
    Arena *arena = shader->dx->arena;
    if (row->model > shader->needed_model)
        need_model(shader, row->model, display_name(arena, operation));
    if (!(row->stages >> stage & 1))
        dxil_error(shader,
                   dx_takes_derivatives(operation)
                       ? "%s needs derivatives, which the %s stage does not have [no-derivatives]"
                       : "%s cannot be used in the %s stage [operation-in-stage]",
                   display_name(arena, operation), stage_names(stage)->name);
    if (IN_GROUPS >> stage & 1 && dx_takes_derivatives(operation)) {
        need_model(shader, MODEL_OF_GROUP_DERIVATIVES, "a derivative outside of a pixel shader");
        if (shader->validator < 8)
            dxil_error(shader, "a derivative outside of a pixel shader needs validator 1.8 [validator-too-old]");
    }
    shader->routine->has_waves |= row->effect == EFFECT_WRITES && dx_is_wave_operation(operation);
}

static DxValue *fitted(const Shader *shader, DxValue *argument, char letter, DxType *overload) {
    if (!argument)
        return dx_undefined(type_of_letter(shader, letter, overload));
    return letter == '1' || letter == 'b' || letter == 'i'
               ? dx_resize(shader->dx, argument, type_of_letter(shader, letter, NULL), false)
               : argument;
}

// The validator refuses `precise` on values of minimum precision.
static bool can_be_precise(const DxModule *dx, const DxValue *call) {
    for (uint32_t i = 0; dx->has_min_precision && i < call->count; i++)
        if (is_16_bit(call->operands[i]->type))
            return false;
    return true;
}

// A query that nothing uses need not be allocated, but two allocations are not one.
static DxValue *build_call(Shader *shader, DxValue *form) {
    DxModule *dx = shader->dx;
    const OperationRow *row = &rows[form->detail];
    if (row->effect >= EFFECT_WRITES && form->detail != DX_ALLOCATE_RAY_QUERY)
        form->flags |= HAS_EFFECT;
    if (dx_takes_derivatives(form->detail))
        form->flags |= IS_CONVERGENT;
    if (is_precise(shader) && *row->signature == 'o' && can_be_precise(dx, form))
        form->flags |= IS_PRECISE;
    DxValue *call = (row->effect <= EFFECT_READS_CONSTANTS ? dx_reuse_or_append : dx_append)(dx, form);
    if (call->flags & IS_PRECISE)
        dx_attach(call, ATTACHED_PRECISE, dx_node(dx, LIST(dx_number(dx, 1))));
    return call;
}

DxValue *dx_call(Shader *shader, DxOperation operation, DxType *overload, DxValue *const *arguments, uint32_t count) {
    DxModule *dx = shader->dx;
    const OperationRow *row = &rows[operation];
    check_use(shader, operation);
    if (overload && !dx_has_overload(operation, overload)) {
        dxil_error(shader, "Direct3D does not have %s for the type %s [operation-type]",
                   display_name(dx->arena, operation), *overload_name(overload) ? overload_name(overload) : "i8");
        return dx_undefined(type_of_letter(shader, strchr("vRC", *row->signature) ? '4' : *row->signature, overload));
    }
    DxValue *all[MOST_ARGUMENTS] = {dx_number(dx, number_of(operation))};
    for (uint32_t i = 0; i < count; i++)
        all[i + 1] = fitted(shader, arguments[i], row->signature[i + 1], overload);
    DxValue **function = &shader->operations->declared[operation][overload_index(overload)];
    if (!*function || overload_index(overload) == OTHER_OVERLOAD)
        *function = declare(shader, operation, overload, all, count + 1);
    return build_call(shader, &(DxValue){.opcode = OP_CALL,
                                         .detail = (uint16_t)operation,
                                         .count = count + 1,
                                         .type = (*function)->type->element->element,
                                         .operands = all,
                                         .callee = *function});
}

DxValue *dx_call_lanes(Shader *shader, DxOperation operation, DxType *type, DxValue *const *arguments, uint32_t count) {
    const OperationRow *row = &rows[operation];
    DxValue *lanes[MOST_LANES], *own[MOST_ARGUMENTS];
    const char *overloaded = strchr(row->signature, 'o');
    DxType *overload = !*row->overloads ? NULL
                       : overloaded == row->signature
                           ? dx_scalar_type(type)
                           : dx_scalar_type(arguments[overloaded - row->signature - 1]->type);
    for (uint32_t lane = 0; lane < lane_count(type); lane++) {
        for (uint32_t i = 0; i < count; i++)
            own[i] = lane_at(shader, arguments[i], lane);
        lanes[lane] = dx_call(shader, operation, overload, own, count);
    }
    return from_lanes(lanes, lane_count(type));
}
