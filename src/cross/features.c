// What a language lacks, or what SPIRV-Cross would translate wrongly without a word.
#include "base/stages.h"
#include "cross/cross_compiler.h"
#include "ir/lines.h"
#include "ir/names.h"

enum { METAL_VERTEX_ATTRIBUTES = 31, METAL_COLOR_TARGETS = 8 };

// Metal tessellates in compute kernels that the engine must drive, and has no geometry stage.
static void check_stage(CrossCompiler *cross) {
    const CrossJob *job = cross->job;
    KilnStage stage = job->reflection->entry.stage;
    bool is_common = stage == KILN_STAGE_VERTEX || stage == KILN_STAGE_FRAGMENT || stage == KILN_STAGE_COMPUTE;
    if (!is_common && (job->is_metal || !stage || stage > KILN_STAGE_COMPUTE))
        cross_refuse(cross, 0, "the %s stage [untranslatable-stage]", stage_names(stage)->name);
}

static bool is_missing_built_in(const CrossJob *job, SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInViewIndex: // Metal would draw every view as the first
    case SpvBuiltInDrawIndex:
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInPrimitiveShadingRateKHR:
    case SpvBuiltInFullyCoveredEXT:
    case SpvBuiltInFragSizeEXT:
    case SpvBuiltInFragInvocationCountEXT: return true;
    case SpvBuiltInCullDistance: return job->is_metal && module_has_capability(job->module, SpvCapabilityCullDistance);
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance: return !job->is_metal;
    default: return false;
    }
}

static void check_built_ins(CrossCompiler *cross, ReflectedVariables variables) {
    FOR_EACH(const ReflectedVariable, variable, variables) {
        if (cross->problem || !is_missing_built_in(cross->job, variable->builtin))
            continue;
        cross_refuse(cross, 0, "the built-in %s [untranslatable-built-in]", builtin_name(variable->builtin));
        cross->module_line = line_of_built_in(cross->job->module, variable->builtin);
    }
}

static void check_locations(CrossCompiler *cross, ReflectedVariables variables, uint32_t limit, const char *what) {
    FOR_EACH(const ReflectedVariable, variable, variables) {
        if (variable->location + location_count(&variable->type) > limit)
            cross_refuse(cross, variable->variable, "'%s' is past Metal's %u %s [too-many-slots]", variable->name,
                         limit, what);
    }
}

// In Metal, the last element of an array and the last vector of a matrix have their padding too.
static uint32_t padded_size(const ReflectedType *type) {
    const ReflectedDimension *outer = type->dimensions.items;
    if (type->dimensions.count > 1 || (type->dimensions.count && (outer->length > 1 || type->rows)))
        return outer->length * outer->stride;
    return type->matrix_stride * (type->row_major ? type->rows : type->columns);
}

// Metal pads an array or a matrix only by widening its vectors, to two or four components.
static bool has_metal_strides(const ReflectedType *type) {
    if (type->structure || type->kind == REFLECTED_REFERENCE || (!type->rows && !type->dimensions.count))
        return true;
    uint32_t bytes = type->bits / 8, stride = type->rows ? type->matrix_stride : ARRAY_LAST(type->dimensions).stride,
             width = type->rows ? (type->row_major ? type->columns : type->rows) : MAX(type->components, 1u);
    // SPIRV-Cross looks at no stride of an array whose outermost length is 1.
    if (!type->rows && type->dimensions.items->length == 1)
        return type->dimensions.count == 1 || stride == (width == 3 ? 4 : width) * bytes;
    return stride == width * bytes || stride == 2 * bytes || stride == 4 * bytes;
}

// SPIRV-Cross sorts members by their offsets, but builds a struct's value in the order of their declarations.
static void check_member_order(CrossCompiler *cross, Id block, const ReflectedStruct *structure, bool is_block) {
    FOR_EACH(const ReflectedMember, member, structure->members) {
        if (!is_block && member > structure->members.items && member->offset < member[-1].offset)
            cross_refuse(cross, block, "'%s' lies before the member that is declared before it [inexpressible-layout]",
                         member->name);
        if (member->type.structure)
            check_member_order(cross, block, member->type.structure, false);
    }
}

static void check_layout(CrossCompiler *cross, Id block, const ReflectedStruct *structure) {
    FOR_EACH(const ReflectedMember, member, structure->members) {
        if (member->offset == REFLECTED_NONE || cross->problem)
            return;
        if (!has_metal_strides(&member->type))
            cross_refuse(cross, block, "'%s' has a stride that Metal cannot express [inexpressible-layout]",
                         member->name);
        uint32_t size = padded_size(&member->type);
        for (uint32_t i = 0; size && i < structure->members.count; i++) {
            const ReflectedMember *other = &structure->members.items[i];
            if (other->offset > member->offset && other->offset - member->offset < size)
                cross_refuse(cross, block,
                             "'%s' lies in the padding at the end of '%s', which Metal cannot express; move it "
                             "[inexpressible-layout]",
                             other->name, member->name);
        }
        if (member->type.structure)
            check_layout(cross, block, member->type.structure);
    }
}

static void check_layouts(CrossCompiler *cross) {
    const Reflection *reflection = cross->job->reflection;
    FOR_EACH(const ReflectedResource, resource, reflection->resources) {
        if (!resource->used || !resource->type.structure)
            continue;
        check_layout(cross, resource->variable, resource->type.structure);
        if (resource->writable)
            check_member_order(cross, resource->variable, resource->type.structure, true);
    }
    FOR_EACH(const ReflectedBlock, block, reflection->push_constants)
        if (block->used)
            check_layout(cross, block->variable, block->type.structure);
    FOR_EACH(const ReflectedType, referenced, reflection->referenced_types) {
        if (!referenced->structure)
            continue;
        check_layout(cross, 0, referenced->structure);
        check_member_order(cross, 0, referenced->structure,
                           reflection->module->source_language != SpvSourceLanguageHLSL);
    }
}

static void check_for_metal(CrossCompiler *cross) {
    const Reflection *reflection = cross->job->reflection;
    FOR_EACH_INSTRUCTION(global, cross->job->module->globals)
        if (global->opcode == SpvOpTypeFloat && global->operands[0] == 64)
            cross_refuse(cross, global->result, "64-bit floats [untranslatable-type]");
    if (reflection->entry.stage == KILN_STAGE_VERTEX)
        check_locations(cross, reflection->inputs.located, METAL_VERTEX_ATTRIBUTES, "vertex attributes");
    if (reflection->entry.stage == KILN_STAGE_FRAGMENT)
        check_locations(cross, reflection->outputs.located, METAL_COLOR_TARGETS, "colour targets");
    check_layouts(cross);
}

static bool needs_essl_310(const ReflectedResource *resource) {
    const ReflectedImage *image = resource->image;
    if (resource->kind == DESCRIPTOR_STORAGE_BUFFER || resource->kind == DESCRIPTOR_STORAGE_IMAGE ||
        resource->kind == DESCRIPTOR_ATOMIC_COUNTER)
        return true;
    return image && (image->multisampled || image->dimension == SpvDimBuffer ||
                     (image->dimension == SpvDimCube && image->arrayed));
}

static void check_resource(CrossCompiler *cross, const ReflectedResource *resource) {
    const CrossJob *job = cross->job;
    if (!resource->count) // SPIRV-Cross would end the process
        cross_refuse(cross, resource->variable, "the unbounded array '%s'; give it a length [unbounded-array]",
                     resource->name);
    if (!job->is_metal && job->options->essl_version == ESSL_300 && needs_essl_310(resource))
        cross_refuse(cross, resource->variable, "a resource like '%s' needs version 310 or later [essl-version]",
                     resource->name);
}

static void check_varyings(CrossCompiler *cross, ReflectedVariables variables) {
    KilnStage stage = cross->job->reflection->entry.stage;
    FOR_EACH(const ReflectedVariable, variable, variables) {
        if (variable->type.dimensions.count > 1 && (stage == KILN_STAGE_VERTEX || stage == KILN_STAGE_FRAGMENT))
            cross_refuse(cross, variable->variable, "'%s' is an array of arrays [untranslatable-type]", variable->name);
    }
}

void check_features(CrossCompiler *cross) {
    const Reflection *reflection = cross->job->reflection;
    check_stage(cross);
    FOR_EACH(const ReflectedResource, resource, reflection->resources)
        if (resource->used)
            check_resource(cross, resource);
    check_built_ins(cross, reflection->inputs.builtins);
    check_built_ins(cross, reflection->outputs.builtins);
    check_varyings(cross, reflection->inputs.located);
    check_varyings(cross, reflection->outputs.located);
    if (cross->job->is_metal)
        check_for_metal(cross);
}
