// Calls to dx.op functions. One function serves a family of operations, and its first argument says which is meant.
#include "base/stages.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/shader.h"

typedef enum Effect {
    EFFECT_PURE,
    EFFECT_READS_CONSTANTS, // what it reads stays the same while the shader runs
    EFFECT_READS,
    EFFECT_WRITES,
    EFFECT_BARRIER,
    EFFECT_ENDS
} Effect;

enum {
    IN_QUADS = IN_GROUPS | IN_PIXEL | IN_LIBRARY,
    IN_HITS = IN_INTERSECTION | IN_ANY_HIT | IN_CLOSEST_HIT | IN_LIBRARY,
    IN_TRACERS = IN_RAY_GENERATION | IN_CLOSEST_HIT | IN_MISS | IN_LIBRARY,
    IN_RAYS = IN_HITS | IN_TRACERS | IN_CALLABLE,
    IN_ALL = IN_GRAPHICS | IN_GROUPS | IN_RAYS,
};

typedef struct Row {
    const char *name, *family, *signature, *overloads;
    uint8_t effect, model;
    uint16_t stages;
} Row;

static const Row rows[DX_OPERATION_COUNT] = {
#define ROW(name, number, family, signature, overloads, effect, model, stages)                                         \
    [number] = {#name, family, signature, overloads, EFFECT_##effect, model, stages},
    DIRECT3D_OPERATIONS(ROW)
#undef ROW
};

static const char overload_letters[] = "hfd1wil*";
static const char *const overload_names[] = {"f16", "f32", "f64", "i1", "i16", "i32", "i64"};
enum { NO_OVERLOAD = sizeof overload_letters - 1, OTHER_OVERLOAD = NO_OVERLOAD - 1, MOST_ARGUMENTS = 20 };

typedef struct Operations {
    LLVMValueRef declared[DX_OPERATION_COUNT][NO_OVERLOAD + 1];
    LLVMTypeRef handle;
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
    return operation &&
           (text_starts_with(rows[operation].family, "wave") || text_starts_with(rows[operation].family, "quad"));
}

bool dx_takes_derivatives(DxOperation operation) {
    return rows[operation].stages == IN_QUADS && !dx_is_wave_operation(operation);
}

static const uint32_t first_preview_number = UINT32_C(1) << 31;

static uint32_t number_of(DxOperation operation) {
    return (uint32_t)operation < DX_PREVIEW ? operation : operation - DX_PREVIEW + first_preview_number;
}

DxOperation dx_operation_of(LLVMValueRef instruction) {
    if (!text_starts_with(ir_callee_name(instruction), "dx.op."))
        return 0;
    uint32_t number = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0));
    return number < first_preview_number ? number : number - first_preview_number + DX_PREVIEW;
}

LLVMTypeRef dx_new_struct(const Shader *shader, const char *name, LLVMTypeRef *members, uint32_t count) {
    LLVMTypeRef type = LLVMStructCreateNamed(shader->ir->context, name);
    LLVMStructSetBody(type, members, count, false);
    return type;
}

LLVMTypeRef dx_struct(const Shader *shader, const char *name, LLVMTypeRef *members, uint32_t count) {
    LLVMTypeRef type = LLVMGetTypeByName2(shader->ir->context, name);
    return type ? type : dx_new_struct(shader, name, members, count);
}

void start_operations(Shader *shader) {
    LLVMTypeRef pointer = LLVMPointerTypeInContext(shader->ir->context, 0);
    shader->operations = NEW(shader->ir->arena, Operations);
    shader->operations->handle = dx_struct(shader, "dx.types.Handle", &pointer, 1);
}

LLVMTypeRef dx_handle_type(const Shader *shader) {
    return shader->operations->handle;
}

static uint32_t overload_index(LLVMTypeRef type) {
    if (!type)
        return NO_OVERLOAD;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind >= LLVMHalfTypeKind && kind <= LLVMDoubleTypeKind)
        return kind - LLVMHalfTypeKind;
    unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return bits == 1 ? 3 : bits == 16 ? 4 : bits == 32 ? 5 : bits == 64 ? 6 : OTHER_OVERLOAD;
}

bool dx_has_overload(DxOperation operation, LLVMTypeRef type) {
    return strchr(rows[operation].overloads, overload_letters[overload_index(type)]);
}

static LLVMTypeRef uniform_struct(const Shader *shader, const char *name, LLVMTypeRef member, uint32_t count,
                                  bool has_status) {
    LLVMTypeRef members[9];
    for (uint32_t i = 0; i < count; i++)
        members[i] = member;
    members[count] = shader->ir->i32;
    return dx_struct(shader, text_format(shader->ir->arena, "dx.types.%s", name), members, count + has_status);
}

static LLVMTypeRef row_type(const Shader *shader, LLVMTypeRef lane) {
    uint32_t count = ROW_SIZE / (uint32_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(shader->ir->module), lane);
    const char *name =
        text_format(shader->ir->arena, "CBufRet.%s%s", overload_names[overload_index(lane)], count == 8 ? ".8" : "");
    return uniform_struct(shader, name, lane, count, false);
}

static LLVMTypeRef type_of_letter(const Shader *shader, char letter, LLVMTypeRef overload) {
    const Ir *ir = shader->ir;
    switch (letter) {
    case 'v': return LLVMVoidTypeInContext(ir->context);
    case '1': return LLVMInt1TypeInContext(ir->context);
    case 'b': return LLVMInt8TypeInContext(ir->context);
    case 'i': return ir->i32;
    case 'h': return LLVMHalfTypeInContext(ir->context);
    case 'f': return LLVMFloatTypeInContext(ir->context);
    case 'H': return dx_handle_type(shader);
    case 'X': return LLVMTargetExtTypeInContext(ir->context, HIT_OBJECT_TYPE, NULL, 0, NULL, 0);
    case '9': return LLVMVectorType(overload, 9);
    case 'R':
        return uniform_struct(shader, text_format(ir->arena, "ResRet.%s", overload_names[overload_index(overload)]),
                              overload, 4, true);
    case 'C': return row_type(shader, overload);
    case 'D': return uniform_struct(shader, "Dimensions", ir->i32, 4, false);
    case 'P': return uniform_struct(shader, "SamplePos", LLVMFloatTypeInContext(ir->context), 2, false);
    case '4': return uniform_struct(shader, "fouri32", ir->i32, 4, false);
    case '2': return uniform_struct(shader, "splitdouble", ir->i32, 2, false);
    default:
        // The validator names a function after the struct that its overload points to.
        return LLVMGetTypeKind(overload) == LLVMStructTypeKind ? LLVMPointerTypeInContext(ir->context, 0) : overload;
    }
}

void set_memory_effect(const Ir *ir, LLVMValueRef function, bool reads) {
    // LLVM's "memory" attribute has two bits for each kind of memory, the lower of which is for reading.
    enum { READS_ALL_MEMORY = 0x555 };
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            ir_attribute(ir, "memory", reads ? READS_ALL_MEMORY : 0));
}

LLVMValueRef declare_pure(Ir *ir, const char *name, LLVMTypeRef result, const LLVMValueRef *arguments, uint32_t count) {
    LLVMValueRef function = ir_declare(ir, name, result, arguments, count);
    ir_add_attribute(ir, function, "nounwind");
    ir_add_attribute(ir, function, "willreturn");
    set_memory_effect(ir, function, false);
    return function;
}

static void add_attributes(const Ir *ir, LLVMValueRef function, DxOperation operation) {
    Effect effect = rows[operation].effect;
    ir_add_attribute(ir, function, "nounwind");
    ir_add_attribute(ir, function, effect == EFFECT_ENDS ? "noreturn" : "willreturn");
    if (effect <= EFFECT_READS)
        set_memory_effect(ir, function, effect == EFFECT_READS);
    if (effect == EFFECT_BARRIER)
        ir_add_attribute(ir, function, "noduplicate");
    if (dx_is_wave_operation(operation))
        ir_add_attribute(ir, function, "convergent");
}

static const char *overload_name(LLVMTypeRef overload) {
    if (overload_index(overload) < OTHER_OVERLOAD)
        return overload_names[overload_index(overload)];
    const char *name = overload && LLVMGetTypeKind(overload) == LLVMStructTypeKind ? LLVMGetStructName(overload) : NULL;
    return name ? name : "";
}

static LLVMValueRef declare(Shader *shader, DxOperation operation, LLVMTypeRef overload, const LLVMValueRef *arguments,
                            uint32_t count) {
    Ir *ir = shader->ir;
    const Row *row = &rows[operation];
    const char *name =
        text_format(ir->arena, "dx.op.%s%s%s", row->family, overload ? "." : "", overload_name(overload));
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (!function) {
        function = ir_declare(ir, name, type_of_letter(shader, row->signature[0], overload), arguments, count);
        add_attributes(ir, function, operation);
    }
    return function;
}

// "SAMPLE_CMP" is "SampleCmp".
static const char *spoken_name(Arena *arena, DxOperation operation) {
    Buffer text = {.arena = arena};
    buffer_append_text(&text, "the operation ");
    for (const char *name = rows[operation].name, *letter = name; *letter; letter++)
        if (*letter != '_')
            buffer_format(&text, "%c", letter == name || letter[-1] == '_' ? *letter : *letter | ('a' - 'A'));
    return text_from_bytes(arena, buffer_bytes(&text));
}

static void check_use(Shader *shader, DxOperation operation) {
    enum { MODEL_OF_GROUP_DERIVATIVES = 6 };
    const Row *row = &rows[operation];
    KilnStage stage = shader->routine->stage;
    Arena *arena = shader->ir->arena;
    if (row->model > shader->needed_model)
        need_model(shader, row->model, spoken_name(arena, operation));
    if (!(row->stages >> stage & 1))
        dxil_error(shader,
                   dx_takes_derivatives(operation)
                       ? "%s needs derivatives, which the %s stage does not have [no-derivatives]"
                       : "%s cannot be used in the %s stage [operation-in-stage]",
                   spoken_name(arena, operation), stage_names(stage)->name);
    if (IN_GROUPS >> stage & 1 && dx_takes_derivatives(operation)) {
        need_model(shader, MODEL_OF_GROUP_DERIVATIVES, "a derivative outside of a pixel shader");
        if (shader->validator < 8)
            dxil_error(shader, "a derivative outside of a pixel shader needs validator 1.8 [validator-too-old]");
    }
    shader->routine->has_waves |= row->effect == EFFECT_WRITES && dx_is_wave_operation(operation);
}

static LLVMValueRef fitted(const Shader *shader, LLVMValueRef argument, char letter, LLVMTypeRef overload) {
    if (!argument)
        return LLVMGetUndef(type_of_letter(shader, letter, overload));
    return letter == '1' || letter == 'b' || letter == 'i'
               ? LLVMBuildIntCast2(shader->ir->builder, argument, type_of_letter(shader, letter, NULL), false, "")
               : argument;
}

// The validator refuses the mark on minimum precision. The passes ignore metadata when they merge calls, so the
// attribute keeps this one apart from an equal call that is not precise.
static void mark_precise(const Shader *shader, LLVMValueRef call) {
    static const char key[] = "precise";
    const Ir *ir = shader->ir;
    for (unsigned i = 0; shader->has_min_precision && i < LLVMGetNumArgOperands(call); i++)
        if (is_16_bit(LLVMTypeOf(LLVMGetOperand(call, i))))
            return;
    ir_attach(ir, call, "dx.precise", ir_node(ir, VALUES(ir_number(ir, 1))));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(ir->context, key, sizeof key - 1, "", 0));
}

LLVMValueRef dx_call(Shader *shader, DxOperation operation, LLVMTypeRef overload, const LLVMValueRef *arguments,
                     uint32_t count) {
    Ir *ir = shader->ir;
    const Row *row = &rows[operation];
    check_use(shader, operation);
    if (overload && !dx_has_overload(operation, overload)) {
        dxil_error(shader, "Direct3D does not have %s for the type %s [operation-type]",
                   spoken_name(ir->arena, operation), *overload_name(overload) ? overload_name(overload) : "i8");
        return LLVMGetPoison(type_of_letter(shader, strchr("vRC", *row->signature) ? '4' : *row->signature, overload));
    }
    LLVMValueRef all[MOST_ARGUMENTS] = {ir_number(ir, number_of(operation))};
    for (uint32_t i = 0; i < count; i++)
        all[i + 1] = fitted(shader, arguments[i], row->signature[i + 1], overload);
    LLVMValueRef *function = &shader->operations->declared[operation][overload_index(overload)];
    if (!*function || overload_index(overload) == OTHER_OVERLOAD)
        *function = declare(shader, operation, overload, all, count + 1);
    LLVMValueRef call = ir_call(ir, *function, all, count + 1);
    if (dx_takes_derivatives(operation))
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, ir_attribute(ir, "convergent", 0));
    if (is_precise(shader) && *row->signature == 'o')
        mark_precise(shader, call);
    return call;
}

LLVMValueRef dx_call_lanes(Shader *shader, DxOperation operation, LLVMTypeRef type, const LLVMValueRef *arguments,
                           uint32_t count) {
    const Row *row = &rows[operation];
    LLVMValueRef lanes[MOST_LANES], own[MOST_ARGUMENTS];
    const char *overloaded = strchr(row->signature, 'o');
    LLVMTypeRef overload = !*row->overloads ? NULL
                           : overloaded == row->signature
                               ? ir_scalar_type(type)
                               : ir_scalar_type(LLVMTypeOf(arguments[overloaded - row->signature - 1]));
    for (uint32_t lane = 0; lane < lane_count(type); lane++) {
        for (uint32_t i = 0; i < count; i++)
            own[i] = lane_at(shader, arguments[i], lane);
        lanes[lane] = dx_call(shader, operation, overload, own, count);
    }
    return from_lanes(shader, lanes, lane_count(type));
}

void finish_operations(Shader *shader) {
    for (LLVMValueRef function = LLVMGetFirstFunction(shader->ir->module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (!text_starts_with(ir_name(function), "dx.op."))
            continue;
        if (!LLVMGetFirstUse(function)) {
            LLVMDeleteFunction(function);
            continue;
        }
        ir_remove_attribute(function, "convergent");
        if (rows[dx_operation_of(LLVMGetUser(LLVMGetFirstUse(function)))].effect == EFFECT_READS_CONSTANTS)
            set_memory_effect(shader->ir, function, true);
    }
}
