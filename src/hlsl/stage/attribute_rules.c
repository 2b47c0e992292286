// What the attributes of a function must say for it to be an entry point of a stage.
#include "base/stages.h"
#include "base/strings.h"
#include "base/warning_names.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/stage/entry.h"

enum { MOST_THREADS = 1024, LEAST_WAVE = 4, GREATEST_WAVE = 128 };

typedef struct StageAttribute {
    const char *name;
    uint32_t allowed;   // the stages that may have it in DXIL; for Vulkan, the others ignore it
    uint32_t required;  // those that must have it
    const char *values; // if it is a choice
} StageAttribute;

static const StageAttribute stage_attributes[] = {
    {"numthreads", IN_GROUPS, IN_GROUPS, NULL},
    {"groupsharedlimit", IN_GROUPS, 0, NULL},
    {"earlydepthstencil", IN_PIXEL, 0, NULL},
    {"clipplanes", IN_VERTEX, 0, NULL},
    {"maxvertexcount", IN_GEOMETRY, IN_GEOMETRY, NULL},
    {"instance", IN_GEOMETRY, 0, NULL},
    {"patchconstantfunc", IN_HULL, IN_HULL, NULL},
    {"outputcontrolpoints", IN_HULL, IN_HULL, NULL},
    {"maxtessfactor", IN_HULL, 0, NULL},
    {"domain", IN_HULL | IN_DOMAIN, 0, "tri quad isoline"},
    {"partitioning", UINT32_MAX, 0, "integer fractional_even fractional_odd pow2"},
    {"outputtopology", UINT32_MAX, IN_HULL | IN_MESH, "point line triangle triangle_cw triangle_ccw"},
};

const Attribute *require_attribute(Lowerer *lowerer, const FunctionDecl *function, const char *name) {
    const Declared *declared = &function->declared;
    const Attribute *attribute = find_attribute(declared->attributes, name);
    lowerer->location = attribute ? attribute->location : declared->location;
    if (!attribute)
        reject(lowerer, "'%s' needs the attribute [%s] to be an entry point of this stage [missing-attribute]",
               declared->name->text, name);
    return attribute;
}

// DXC ignores the case of all these values but a topology's.
static void check_choice(Lowerer *lowerer, const Attribute *attribute, const char *values) {
    const char *given = attribute_text(attribute, 0);
    Strings choices = text_split(lowerer->arena, values, " ");
    lowerer->location = attribute->location;
    if (strings_find(choices,
                     text_equal(attribute->name, "outputtopology") ? given : text_lower(lowerer->arena, given)) < 0)
        reject(lowerer, "\"%s\" is not a valid %s; choose one of %s [attribute-value]", given, attribute->name,
               strings_join(lowerer->arena, choices, ", "));
}

static void check_wave_size(Lowerer *lowerer, const Attribute *attribute) {
    uint32_t sizes[3] = {0}, count = attribute->arguments.count;
    lowerer->location = attribute->location;
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = attribute_number(attribute, i);
        if (sizes[i] < LEAST_WAVE || sizes[i] > GREATEST_WAVE || sizes[i] & (sizes[i] - 1))
            reject(lowerer, "a wave's size must be a power of two from %d to %d [wave-size]", LEAST_WAVE,
                   GREATEST_WAVE);
    }
    bool allows_equal = is_warning_disabled(lowerer->options->disabled_warnings, "attribute-statement");
    if ((count > 1 && sizes[1] + allows_equal <= sizes[0]) ||
        (count > 2 && (sizes[2] < sizes[0] || sizes[2] > sizes[1])))
        reject(lowerer,
               "[WaveSize] takes the least size, a greater one, and then a preferred one between the two [wave-size]");
}

// A function that names its stage is held to it even where it is not the entry point, unless it is a compute shader.
static void check_function(Lowerer *lowerer, const FunctionDecl *function) {
    const Attribute *list = function->declared.attributes, *shader = find_attribute(list, "shader"),
                    *wave_size = find_attribute(list, "wavesize");
    KilnStage stage = shader && !text_equal(attribute_text(shader, 0), "node") ? stage_named(lowerer, shader) : 0;
    for (const StageAttribute *row = stage_attributes; row < stage_attributes + COUNT_OF(stage_attributes); row++) {
        const Attribute *attribute = find_attribute(list, row->name);
        if (attribute && row->values)
            check_choice(lowerer, attribute, row->values);
        if (row->required & 1u << stage && stage != KILN_STAGE_COMPUTE)
            require_attribute(lowerer, function, row->name);
    }
    if (wave_size)
        check_wave_size(lowerer, wave_size);
}

void check_function_attributes(Lowerer *lowerer) {
    Location file = lowerer->location;
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions) {
        if ((*function)->declared.attributes)
            check_function(lowerer, *function);
    }
    lowerer->location = file;
}

static void check_group_size(Lowerer *lowerer, const Attribute *attribute) {
    uint64_t total = 1;
    FOR_EACH(Expr *const, size, attribute->arguments) {
        uint64_t length = (*size)->kind == EXPR_CONSTANT ? (*size)->values[0].bits : 1;
        if (!length || length > INT32_MAX)
            reject(lowerer, "the sizes of a thread group must be positive [group-size]");
        total = MIN(total * length, UINT32_MAX);
    }
    if (total > MOST_THREADS)
        require_portable(lowerer, "a thread group of more than 1024 threads");
}

static void check_wave_size_fits(Lowerer *lowerer, const Attribute *attribute, KilnStage stage) {
    uint32_t model = attribute->arguments.count > 1 ? 8 : 6;
    lowerer->location = attribute->location;
    if (stage != KILN_STAGE_COMPUTE)
        reject(lowerer, "only a compute shader can have a [WaveSize] [misplaced-attribute]");
    if (!model_at_least(lowerer->program, SHADER_MODEL_6(model)))
        reject(lowerer, "this [WaveSize] needs shader model 6.%u [shader-model]", model);
}

// In a library, only the attributes that imply another stage are in the way.
static bool is_misplaced(const Lowerer *lowerer, const StageAttribute *row, KilnStage stage) {
    return lowerer->target->has_direct3d_stages && !(row->allowed & 1u << stage) &&
           lowerer->stage != KILN_STAGE_LIBRARY;
}

void check_entry_attributes(Lowerer *lowerer, const FunctionDecl *function, KilnStage stage) {
    const Attribute *list = function->declared.attributes, *attribute;
    for (const StageAttribute *row = stage_attributes; row < stage_attributes + COUNT_OF(stage_attributes); row++) {
        if (row->required & 1u << stage)
            require_attribute(lowerer, function, row->name);
        if ((attribute = find_attribute(list, row->name)) && is_misplaced(lowerer, row, stage)) {
            lowerer->location = attribute->location;
            reject(lowerer, "the %s stage cannot have the attribute [%s] [misplaced-attribute]",
                   shader_attribute_name(stage), row->name);
        }
    }
    if (IN_GROUPS & 1u << stage)
        check_group_size(lowerer, require_attribute(lowerer, function, "numthreads"));
    if ((attribute = find_attribute(list, "wavesize")))
        check_wave_size_fits(lowerer, attribute, stage);
    if (stage == KILN_STAGE_HULL &&
        attribute_number(require_attribute(lowerer, function, "outputcontrolpoints"), 0) - 1 >= MOST_CONTROL_POINTS)
        reject(lowerer, "a hull shader must put out from 1 to %d control points [control-points]", MOST_CONTROL_POINTS);
    lowerer->location = function->declared.location;
    if ((stage == KILN_STAGE_MESH || stage == KILN_STAGE_TASK) && !model_at_least(lowerer->program, SHADER_MODEL_6(5)))
        reject(lowerer, "the %s stage needs shader model 6.5 [shader-model]", shader_attribute_name(stage));
}
