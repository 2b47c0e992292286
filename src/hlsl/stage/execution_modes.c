// The execution modes of entry points.
#include "hlsl/stage/entry.h"

#include "base/stages.h"
#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "ir/direct3d/stage.h"

typedef struct NamedMode {
    const char *name;
    uint32_t mode;
} NamedMode;

void add_mode(const Entry *entry, const uint32_t *operands, uint32_t count) {
    append_mode(entry->interface.lowerer->module, SpvOpExecutionMode, entry->id, operands, count);
}

static uint32_t count_modes(const Entry *entry, uint32_t first, uint32_t last) {
    uint32_t count = 0;
    FOR_EACH_INSTRUCTION(mode, entry->interface.lowerer->module->execution_modes)
        count += mode->operands[0] == entry->id && mode->operands[1] >= first && mode->operands[1] <= last;
    return count;
}

static bool has_mode(const Entry *entry, uint32_t mode) {
    return count_modes(entry, mode, mode);
}

void add_requested_modes(Lowerer *lowerer) {
    FOR_EACH(const EntryPoint, entry, lowerer->module->entry_points) {
        FOR_EACH(Instruction *, mode, lowerer->execution_modes)
            append_mode(lowerer->module, (*mode)->opcode, entry->function, (*mode)->operands, (*mode)->operand_count);
    }
}

static const Attribute *required(const Entry *entry, const char *name) {
    return require_attribute(entry->interface.lowerer, entry->function, name);
}

static void add_named_mode(const Entry *entry, const char *attribute, const NamedMode *choices) {
    const char *name = attribute_text(required(entry, attribute), 0);
    while (choices->name && !text_equal_ignoring_case(choices->name, name))
        choices++;
    bool is_direct3d = entry->interface.lowerer->target->has_direct3d_stages;
    if (!choices->name || (!is_direct3d && choices->mode == DIRECT3D_SPACING_POWER_OF_TWO))
        reject(entry->interface.lowerer, "\"%s\" is not a valid %s for %s [attribute-value]", name, attribute,
               choices->name ? "Vulkan" : "this stage");
    if (is_direct3d || choices->mode != DIRECT3D_OUTPUT_LINES)
        add_mode(entry, OPERANDS(choices->mode));
}

static void add_group_size(const Entry *entry) {
    Lowerer *lowerer = entry->interface.lowerer;
    Expr **sizes = required(entry, "numthreads")->arguments.items;
    bool is_fixed =
        sizes[0]->kind == EXPR_CONSTANT && sizes[1]->kind == EXPR_CONSTANT && sizes[2]->kind == EXPR_CONSTANT;
    if (!is_fixed && lowerer->module->version < SPIRV_1_6)
        reject(lowerer,
               "a specialization constant as a thread group's size needs Vulkan 1.3 as its target [target-too-old]");
    uint32_t operands[4] = {is_fixed ? SpvExecutionModeLocalSize : SpvExecutionModeLocalSizeId};
    for (uint32_t i = 0; i < 3; i++)
        operands[i + 1] = is_fixed ? (uint32_t)sizes[i]->values[0].bits : lower_value(lowerer, sizes[i]);
    append_mode(lowerer->module, is_fixed ? SpvOpExecutionMode : SpvOpExecutionModeId, entry->id, operands,
                COUNT_OF(operands));
}

static void add_fragment_modes(const Entry *entry) {
    static const NamedMode attributes[] = {
        {"earlydepthstencil", SpvExecutionModeEarlyFragmentTests},
        {"vk::post_depth_coverage", SpvExecutionModePostDepthCoverage},
        {"vk::early_and_late_tests", SpvExecutionModeEarlyAndLateFragmentTestsAMD},
        {"vk::depth_unchanged", SpvExecutionModeDepthUnchanged},
        {"vk::stencil_ref_unchanged_front", SpvExecutionModeStencilRefUnchangedFrontAMD},
        {"vk::stencil_ref_greater_equal_front", SpvExecutionModeStencilRefGreaterFrontAMD},
        {"vk::stencil_ref_less_equal_front", SpvExecutionModeStencilRefLessFrontAMD},
        {"vk::stencil_ref_unchanged_back", SpvExecutionModeStencilRefUnchangedBackAMD},
        {"vk::stencil_ref_greater_equal_back", SpvExecutionModeStencilRefGreaterBackAMD},
        {"vk::stencil_ref_less_equal_back", SpvExecutionModeStencilRefLessBackAMD},
    };
    static const NamedMode outputs[] = {
        {"SV_Depth", SpvExecutionModeDepthReplacing},
        {"SV_DepthGreaterEqual", SpvExecutionModeDepthReplacing},
        {"SV_DepthGreaterEqual", SpvExecutionModeDepthGreater},
        {"SV_DepthLessEqual", SpvExecutionModeDepthReplacing},
        {"SV_DepthLessEqual", SpvExecutionModeDepthLess},
        {"SV_StencilRef", SpvExecutionModeStencilRefReplacingEXT},
    };
    add_mode(entry, OPERANDS(SpvExecutionModeOriginUpperLeft));
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (find_attribute(entry->function->declared.attributes, attributes[i].name))
            add_mode(entry, OPERANDS(attributes[i].mode));
    }
    entry->interface.lowerer->location = entry->function->declared.location;
    if (count_modes(entry, SpvExecutionModeStencilRefUnchangedFrontAMD, SpvExecutionModeStencilRefLessFrontAMD) > 1 ||
        count_modes(entry, SpvExecutionModeStencilRefUnchangedBackAMD, SpvExecutionModeStencilRefLessBackAMD) > 1)
        reject(entry->interface.lowerer,
               "a pixel shader can have only one vk::stencil_ref attribute for each face [conflicting-attributes]");
    FOR_EACH(StageNode *const, leaf, entry->interface.leaves) {
        for (size_t i = 0; (*leaf)->is_output && i < COUNT_OF(outputs); i++) {
            if (text_equal_ignoring_case((*leaf)->semantic.name, outputs[i].name))
                add_mode(entry, OPERANDS(outputs[i].mode));
        }
    }
    if (count_modes(entry, SpvExecutionModeDepthGreater, SpvExecutionModeDepthUnchanged) > 1)
        reject(entry->interface.lowerer,
               "a pixel shader can promise only one thing about its depth [conflicting-attributes]");
}

static void add_tessellation_modes(const Entry *entry) {
    static const NamedMode domains[] = {{"tri", SpvExecutionModeTriangles},
                                        {"quad", SpvExecutionModeQuads},
                                        {"isoline", SpvExecutionModeIsolines},
                                        {0}};
    static const NamedMode spacings[] = {{"integer", SpvExecutionModeSpacingEqual},
                                         {"fractional_even", SpvExecutionModeSpacingFractionalEven},
                                         {"fractional_odd", SpvExecutionModeSpacingFractionalOdd},
                                         {"pow2", DIRECT3D_SPACING_POWER_OF_TWO},
                                         {0}};
    static const NamedMode topologies[] = {{"point", SpvExecutionModePointMode},
                                           {"line", DIRECT3D_OUTPUT_LINES},
                                           {"triangle_cw", SpvExecutionModeVertexOrderCw},
                                           {"triangle_ccw", SpvExecutionModeVertexOrderCcw},
                                           {0}};
    const Attribute *attributes = entry->function->declared.attributes;
    bool needs_all = entry->interface.lowerer->target->has_direct3d_stages;
    if (needs_all || find_attribute(attributes, "domain"))
        add_named_mode(entry, "domain", domains);
    if (entry->interface.stage == KILN_STAGE_DOMAIN)
        return;
    if (needs_all || find_attribute(attributes, "partitioning"))
        add_named_mode(entry, "partitioning", spacings);
    add_named_mode(entry, "outputtopology", topologies);
    add_mode(entry,
             OPERANDS(SpvExecutionModeOutputVertices, attribute_number(required(entry, "outputcontrolpoints"), 0)));
}

static void add_behaviour_modes(const Entry *entry) {
    enum { FLOAT_BITS = 32 };
    const HlslOptions *options = entry->interface.lowerer->options;
    bool includes_helpers = (options->target->has_helper_lanes_anywhere
                                 ? model_at_least(entry->interface.lowerer->program, SHADER_MODEL_6(7))
                                 : entry->interface.stage == KILN_STAGE_FRAGMENT) &&
                            find_attribute(entry->function->declared.attributes, "waveopsincludehelperlanes");
    if (options->ieee_strict)
        add_mode(entry, OPERANDS(SpvExecutionModeSignedZeroInfNanPreserve, FLOAT_BITS));
    if (options->denormals)
        add_mode(entry, OPERANDS(options->denormals == HLSL_DENORMALS_PRESERVE ? SpvExecutionModeDenormPreserve
                                                                               : SpvExecutionModeDenormFlushToZero,
                                 FLOAT_BITS));
    if (options->maximal_reconvergence || includes_helpers)
        add_mode(entry, OPERANDS(MODE_MAXIMALLY_RECONVERGES));
    if (includes_helpers)
        add_mode(entry, OPERANDS(MODE_REQUIRE_FULL_QUADS));
}

static void add_wave_size(const Entry *entry, const Attribute *attribute) {
    uint32_t sizes[3] = {0};
    for (uint32_t i = 0; i < attribute->arguments.count; i++)
        sizes[i] = attribute_number(attribute, i);
    bool is_range = sizes[1] > sizes[0];
    add_mode(entry, OPERANDS(DIRECT3D_WAVE_SIZE, sizes[0], is_range ? sizes[1] : 0, is_range ? sizes[2] : 0));
}

static void add_max_tessellation(const Entry *entry, const Attribute *attribute) {
    enum { MOST = 64 };
    const Expr *given = attribute->arguments.items[0];
    float factor =
        scalar_is_float(given->type->scalar) ? (float)given->values[0].real : (float)given->values[0].integer;
    entry->interface.lowerer->location = attribute->location;
    if (!(factor >= 1 && factor <= MOST))
        reject(entry->interface.lowerer, "[maxtessfactor] must be from 1 to %d [attribute-value]", MOST);
    uint32_t bits;
    memcpy(&bits, &factor, sizeof bits);
    add_mode(entry, OPERANDS(DIRECT3D_MAX_TESSELLATION, bits));
}

static void add_direct3d_modes(const Entry *entry) {
    const Attribute *attributes = entry->function->declared.attributes,
                    *wave_size = find_attribute(attributes, "wavesize"),
                    *shared_limit = find_attribute(attributes, "groupsharedlimit"),
                    *max_tessellation = find_attribute(attributes, "maxtessfactor");
    add_mode(entry, OPERANDS(DIRECT3D_ENTRY_POINT));
    if (entry->interface.lowerer->options->pack_optimized)
        add_mode(entry, OPERANDS(DIRECT3D_PACK_OPTIMIZED));
    if (wave_size)
        add_wave_size(entry, wave_size);
    if (shared_limit && IN_GROUPS & 1u << entry->interface.stage && attribute_number(shared_limit, 0) <= INT32_MAX &&
        model_at_least(entry->interface.lowerer->program, SHADER_MODEL_6(10)))
        add_mode(entry, OPERANDS(DIRECT3D_SHARED_LIMIT, attribute_number(shared_limit, 0)));
    if (max_tessellation && entry->interface.stage == KILN_STAGE_HULL)
        add_max_tessellation(entry, max_tessellation);
}

// The parameters have already added the modes of the primitives. For Direct3D, src/dxil checks that they are there.
static void add_geometry_modes(const Entry *entry) {
    Lowerer *lowerer = entry->interface.lowerer;
    const Declared *declared = &entry->function->declared;
    const Attribute *instances = find_attribute(declared->attributes, "instance");
    add_mode(entry, OPERANDS(SpvExecutionModeOutputVertices, attribute_number(required(entry, "maxvertexcount"), 0)));
    add_mode(entry, OPERANDS(SpvExecutionModeInvocations, instances ? attribute_number(instances, 0) : 1));
    lowerer->location = declared->location;
    if (!lowerer->target->has_direct3d_stages &&
        (count_modes(entry, SpvExecutionModeInputPoints, SpvExecutionModeInputTrianglesAdjacency) != 1 ||
         count_modes(entry, SpvExecutionModeOutputPoints, SpvExecutionModeOutputTriangleStrip) != 1))
        reject(lowerer,
               "a geometry shader must take one kind of primitive and one kind of stream [geometry-primitive]");
}

// In DXIL a topology that names a winding is undefined, as points are, and so counts as one corner.
uint32_t mesh_corner_count(const Entry *entry) {
    const char *topology = attribute_text(find_attribute(entry->function->declared.attributes, "outputtopology"), 0);
    bool is_triangle = entry->interface.lowerer->target->has_direct3d_stages ? text_equal(topology, "triangle")
                                                                             : text_starts_with(topology, "triangle");
    return is_triangle ? 3 : text_equal(topology, "line") ? 2 : 1;
}

static void add_mesh_modes(const Entry *entry) {
    static const SpvExecutionMode topologies[] = {SpvExecutionModeOutputPoints, SpvExecutionModeOutputLinesEXT,
                                                  SpvExecutionModeOutputTrianglesEXT};
    Lowerer *lowerer = entry->interface.lowerer;
    add_mode(entry, OPERANDS(topologies[mesh_corner_count(entry) - 1]));
    lowerer->location = entry->function->declared.location;
    if (!lowerer->target->has_direct3d_stages &&
        (!has_mode(entry, SpvExecutionModeOutputVertices) || !has_mode(entry, SpvExecutionModeOutputPrimitivesEXT)))
        reject(lowerer, "a mesh shader must have 'out vertices' and 'out indices' parameters [mesh-outputs]");
    add_group_size(entry);
}

void add_stage_modes(const Entry *entry) {
    add_behaviour_modes(entry);
    if (entry->interface.lowerer->target->has_direct3d_stages)
        add_direct3d_modes(entry);
    switch (entry->interface.stage) {
    case KILN_STAGE_FRAGMENT: add_fragment_modes(entry); break;
    case KILN_STAGE_HULL:
    case KILN_STAGE_DOMAIN: add_tessellation_modes(entry); break;
    case KILN_STAGE_GEOMETRY: add_geometry_modes(entry); break;
    case KILN_STAGE_MESH: add_mesh_modes(entry); break;
    case KILN_STAGE_COMPUTE:
    case KILN_STAGE_TASK: add_group_size(entry); break;
    default: break;
    }
}
