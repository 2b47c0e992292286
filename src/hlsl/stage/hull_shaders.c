// A hull shader has two functions: one for each control point, and one for the patch.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/values.h"
#include "hlsl/stage/entry.h"
#include "hlsl/walk.h"

static bool holds_factors(Arena *arena, const Declared *declared) {
    const Type *type = declared->type;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Field *field = type->record->fields.items[i];
        if (!field->is_base && holds_factors(arena, &field->declared)) // DXC does not look into a base
            return true;
    }
    return type->kind == TYPE_ARRAY && declared->semantic &&
           text_equal_ignoring_case(parse_semantic(arena, declared->semantic->text).name, "SV_TessFactor");
}

static bool gives_factors(Arena *arena, const FunctionDecl *function) {
    FOR_EACH(Variable *const, parameter, function->parameters) {
        if ((*parameter)->declared.modifiers & MODIFIER_OUT && holds_factors(arena, &(*parameter)->declared))
            return true;
    }
    return holds_factors(arena, &function->declared);
}

// Of several functions that have the name and give tessellation factors, the last counts.
static FunctionDecl *find_patch_function(Lowerer *lowerer, const FunctionDecl *shader) {
    const char *name = attribute_text(require_attribute(lowerer, shader, "patchconstantfunc"), 0);
    FunctionDecl *found = NULL;
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        if (text_equal((*function)->declared.name->text, name) && !(*function)->is_in_namespace &&
            gives_factors(lowerer->arena, *function))
            found = *function;
    }
    if (!found || !found->body)
        reject(lowerer, "no patch function '%s' that gives an array with SV_TessFactor is defined [patch-function]",
               name);
    return found;
}

typedef struct CallSearch {
    Lowerer *lowerer;
    const FunctionDecl *wanted;
} CallSearch;

static void reject_call(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)parent, (void)index;
    CallSearch *search = context;
    if (expr->kind == EXPR_CALL && expr->function == search->wanted) {
        search->lowerer->location = expr->location;
        reject(search->lowerer, "a hull shader and its patch function cannot call each other [patch-function]");
    }
}

static void keep_apart(Lowerer *lowerer, FunctionDecl *caller, const FunctionDecl *callee) {
    walk_reached(lowerer->program, &caller, 1, reject_call, &(CallSearch){lowerer, callee});
}

static bool has_built_in(const Interface *interface, SpvBuiltIn built_in) {
    FOR_EACH(StageNode *const, leaf, interface->leaves) {
        if ((*leaf)->built_in == built_in)
            return true;
    }
    return false;
}

static StageNode *control_point_output(const Callee *shader) {
    for (uint32_t i = 0; !shader->result && i < shader->function->parameters.count; i++) {
        if (shader->connections[i].output)
            return shader->connections[i].output;
    }
    return shader->result;
}

// Vulkan has one stage for both of a hull shader's functions. So invocation 0 runs the patch function, after all
// invocations have run the control point function.
static void call_in_turn(Lowerer *lowerer, Callee *shader, Callee *patch, Id invocation) {
    call_callee(lowerer, shader, invocation);
    emit_barrier(lowerer, SpvScopeInvocation, 0, true);
    Label merge = begin_if(lowerer, lower_binary(lowerer, TOKEN_EQUAL, scalar_type(lowerer, SCALAR_UINT), invocation,
                                                 constant_uint(lowerer, 0)));
    call_callee(lowerer, patch, 0);
    end_if(lowerer, &merge);
}

// For Direct3D the entry point is translated twice: as the patch function, and as the control point function.
static void call_by_phase(Lowerer *lowerer, Callee *shader, Callee *patch, Id invocation) {
    Id phase = is_patch_phase(lowerer);
    Label merge = begin_if(lowerer, phase);
    call_callee(lowerer, patch, 0);
    end_if(lowerer, &merge);
    merge = begin_if(lowerer, lower_unary(lowerer, TOKEN_NOT, scalar_type(lowerer, SCALAR_BOOL), phase));
    call_callee(lowerer, shader, invocation);
    end_if(lowerer, &merge);
}

void call_hull_shader(Entry *entry, Callee *shader) {
    Lowerer *lowerer = entry->interface.lowerer;
    shader->outputs.vertex_count =
        attribute_number(require_attribute(lowerer, entry->function, "outputcontrolpoints"), 0);
    Callee patch = {.function = find_patch_function(lowerer, entry->function),
                    .outputs = {.is_output = true, .rate = RATE_PATCH}};
    keep_apart(lowerer, shader->function, patch.function);
    keep_apart(lowerer, patch.function, shader->function);
    connect_callee(entry, shader);
    if (!has_built_in(&entry->interface, SpvBuiltInInvocationId))
        require_portable(lowerer, "a hull shader that does not take SV_OutputControlPointID");
    patch.input_patch = shader->input_patch;
    patch.output_patch = control_point_output(shader);
    entry->interface.is_in_patch_function = true;
    connect_callee(entry, &patch);
    finish_interface(&entry->interface);
    Id invocation = read_built_in(lowerer, SpvBuiltInInvocationId, scalar_type(lowerer, SCALAR_UINT));
    (lowerer->target->has_patch_phases ? call_by_phase : call_in_turn)(lowerer, shader, &patch, invocation);
}
