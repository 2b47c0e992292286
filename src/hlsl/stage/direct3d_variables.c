// Stage variables for Direct3D: each keeps its type and its semantic, and src/dxil/stage makes the signatures.
#include "hlsl/stage/stage.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/spirv_types.h"
#include "ir/direct3d/stage.h"

static bool is_by_columns(const StageNode *leaf) {
    return type_without_arrays(leaf->type)->kind == TYPE_MATRIX && !(leaf->declared->modifiers & MODIFIER_ROW_MAJOR);
}

uint32_t rows_taken(const StageNode *leaf) {
    const Type *matrix = type_without_arrays(leaf->type);
    return leaf->type->leaf_count / (is_by_columns(leaf) ? matrix->rows : matrix->columns);
}

static void describe_element(Interface *interface, const StageNode *leaf, Port port, uint32_t modifiers) {
    static const struct {
        Modifier modifier;
        SpvDecoration decoration;
    } qualifiers[] = {{MODIFIER_NO_INTERPOLATION, SpvDecorationFlat},
                      {MODIFIER_NO_PERSPECTIVE, SpvDecorationNoPerspective},
                      {MODIFIER_CENTROID, SpvDecorationCentroid},
                      {MODIFIER_SAMPLE, SpvDecorationSample}};
    Lowerer *lowerer = interface->lowerer;
    const Type *matrix = type_without_arrays(leaf->type);
    uint32_t flags = (port.vertex_count ? ELEMENT_PER_VERTEX : 0) | (is_by_columns(leaf) ? ELEMENT_BY_COLUMNS : 0) |
                     (interface->is_in_patch_function ? ELEMENT_OF_PATCH_FUNCTION : 0);
    module_decorate(lowerer->module, leaf->variable, NO_MEMBER, (SpvDecoration)DIRECT3D_ELEMENT,
                    OPERANDS(interface->element_count, flags, matrix->rows, matrix->columns));
    interface->element_count++;
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (modifiers & qualifiers[i].modifier)
            decorate_once(lowerer, leaf->variable, NO_MEMBER, qualifiers[i].decoration);
    }
    if (port.rate != RATE_VERTEX)
        decorate_once(lowerer, leaf->variable, NO_MEMBER,
                      port.rate == RATE_PATCH ? SpvDecorationPatch : SpvDecorationPerPrimitiveEXT);
    if (port.stream)
        module_decorate(lowerer->module, leaf->variable, NO_MEMBER, SpvDecorationStream, OPERANDS(port.stream));
    move_to(lowerer, leaf->declared->location);
    module_definition(lowerer->module, leaf->variable)->line = lowerer->line;
}

// The system value that Direct3D 9 had another name for, or NULL.
static const char *renamed_semantic(KilnStage stage, const StageNode *leaf) {
    static const struct {
        KilnStage stage;
        bool is_output;
        const char *old_name, *name;
    } renamed[] = {{KILN_STAGE_VERTEX, true, "POSITION", "SV_Position"},
                   {KILN_STAGE_FRAGMENT, false, "VPOS", "SV_Position"},
                   {KILN_STAGE_FRAGMENT, true, "COLOR", "SV_Target"},
                   {KILN_STAGE_FRAGMENT, true, "DEPTH", "SV_Depth"}};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (renamed[i].stage == stage && renamed[i].is_output == leaf->is_output &&
            text_equal_ignoring_case(renamed[i].old_name, leaf->semantic.name))
            return renamed[i].name;
    }
    return NULL;
}

static bool is_named_precise(const Lowerer *lowerer, const StageNode *leaf) {
    FOR_EACH(const char *const, text, lowerer->options->precise_outputs) {
        Semantic named = parse_semantic(lowerer->arena, *text);
        if (named.index == leaf->semantic.index && text_equal_ignoring_case(named.name, leaf->semantic.name))
            return leaf->is_output;
    }
    return false;
}

void declare_for_direct3d(Interface *interface, StageNode *leaf, Port port, uint32_t modifiers) {
    Lowerer *lowerer = interface->lowerer;
    bool is_interpolated = modifiers & INTERPOLATION & ~(uint32_t)MODIFIER_NO_INTERPOLATION;
    if (is_interpolated && (modifiers & MODIFIER_NO_INTERPOLATION || port.rate == RATE_PRIMITIVE))
        reject(lowerer, "'%s' cannot be interpolated, because it is %s [interpolation]", leaf->name,
               port.rate == RATE_PRIMITIVE ? "given for each primitive" : "also nointerpolation");
    const char *renamed = lowerer->options->dx9_compatibility ? renamed_semantic(interface->stage, leaf) : NULL;
    if (renamed)
        warn_in_lowering(lowerer, "dx9-semantic", leaf->declared->location,
                         "'%s' is from Direct3D 9, and is taken as '%s'", leaf->semantic.name, renamed);
    leaf->semantic.name = renamed ? renamed : leaf->semantic.name;
    leaf->is_precise |= is_named_precise(lowerer, leaf);
    leaf->built_in = SpvBuiltInMax;
    leaf->stored = leaf->type;
    ARRAY_PUSH(lowerer->arena, interface->leaves, leaf);
    add_plain_variable(lowerer, leaf, LAYOUT_NONE);
    describe_leaf(lowerer, leaf);
    describe_element(interface, leaf, port, modifiers);
    SpvBuiltIn built_in = built_in_named(interface, leaf->semantic.name, port);
    if (built_in != SpvBuiltInMax)
        module_decorate(lowerer->module, leaf->variable, NO_MEMBER, (SpvDecoration)DIRECT3D_BUILT_IN,
                        OPERANDS(built_in));
}

Id is_patch_phase(Lowerer *lowerer) {
    Type *type = scalar_type(lowerer, SCALAR_BOOL);
    Id phase = add_variable(lowerer, SpvStorageClassInput, lower_type(lowerer, type), NULL, 0);
    decorate_once(lowerer, phase, NO_MEMBER, DIRECT3D_PHASE);
    return emit(lowerer, SpvOpLoad, type, OPERANDS(phase));
}
