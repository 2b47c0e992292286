// Reads an entry point's execution modes.
#include "dxil/stage/state.h"

// A mode, and DXIL's number for it. A list ends with a number of 0.
typedef struct ModeNumber {
    uint32_t mode, number;
} ModeNumber;

enum { TESSELLATED_POINTS = 1, TESSELLATED_LINES, TESSELLATED_CLOCKWISE, TESSELLATED_COUNTERCLOCKWISE };
enum { REQUIRE_FULL_QUADS = 5089 }; // newer than the oldest SPIR-V headers that Kiln builds with

const uint32_t *find_mode(const Stage *stage, uint32_t mode) {
    return module_find_mode(stage->shader->module, stage->entry->function, mode);
}

static uint32_t mode_number(const Stage *stage, uint32_t mode, uint32_t otherwise) {
    const uint32_t *operands = find_mode(stage, mode);
    return operands ? operands[0] : otherwise;
}

// DXIL's number for the first of the modes that the entry point has. Having none is an error unless `what` is NULL.
static uint32_t choose(Stage *stage, const ModeNumber *choices, const char *what) {
    while (choices->number && !find_mode(stage, choices->mode))
        choices++;
    if (!choices->number && what)
        stage_error(stage, NULL, "Direct3D must know %s [stage-property-missing]", what);
    return choices->number;
}

static const Instruction *workgroup_size_constant(const Stage *stage) {
    FOR_EACH_INSTRUCTION(global, stage->shader->module->globals) {
        const Decoration *built_in =
            global->result ? own_decoration(stage, global->result, NO_MEMBER, SpvDecorationBuiltIn) : NULL;
        if (built_in && built_in->values[0] == SpvBuiltInWorkgroupSize && global->operand_count == 3)
            return global;
    }
    return NULL;
}

static void read_group(Stage *stage) {
    Properties *properties = &stage->properties;
    const Instruction *constant = stage->is_from_hlsl ? NULL : workgroup_size_constant(stage);
    const uint32_t *sizes = find_mode(stage, SpvExecutionModeLocalSize),
                   *ids = constant ? constant->operands : find_mode(stage, SpvExecutionModeLocalSizeId),
                   *wave_size = find_mode(stage, DIRECT3D_WAVE_SIZE);
    for (uint32_t i = 0; i < 3; i++) {
        properties->threads[i] = ids ? (uint32_t)fixed_number(stage->shader, ids[i]) : sizes ? sizes[i] : 0;
        properties->wave_size[i] = wave_size ? wave_size[i] : 0;
    }
    if (wave_size)
        require_model_at(stage, NULL, wave_size[1] ? 8 : 6, wave_size[1] ? "a range in [WaveSize]" : "[WaveSize]");
    if (stage->kind != KILN_STAGE_COMPUTE)
        require_model_at(stage, NULL, 5, "a mesh or amplification shader");
}

static void read_mesh(Stage *stage) {
    static const ModeNumber topologies[] = {
        {SpvExecutionModeOutputLinesEXT, 1}, {SpvExecutionModeOutputTrianglesEXT, 2}, {0}};
    Properties *properties = &stage->properties;
    // DXC writes any other topology as an undefined one.
    if (find_mode(stage, SpvExecutionModeOutputPoints) && !stage->is_from_hlsl)
        stage_error(stage, NULL, "Direct3D has no mesh shaders that put out points [not-in-direct3d]");
    properties->output_topology = choose(stage, topologies, NULL);
    properties->output_points = mode_number(stage, SpvExecutionModeOutputVertices, 0);
    properties->output_primitives = mode_number(stage, SpvExecutionModeOutputPrimitivesEXT, 0);
}

static void read_streams(Stage *stage) {
    uint32_t topology_count = 0;
    FOR_EACH_INSTRUCTION(instruction, stage->shader->module->execution_modes) {
        uint32_t mode = instruction->operands[0] == stage->entry->function ? instruction->operands[1] : 0;
        if (mode == DIRECT3D_STREAM)
            stage->properties.streams |= 1u << MIN(instruction->operands[2], STREAM_COUNT);
        topology_count += mode >= SpvExecutionModeOutputPoints && mode <= SpvExecutionModeOutputTriangleStrip;
    }
    if (stage->properties.streams >> STREAM_COUNT)
        stage_error(stage, NULL, "Direct3D has only %d streams [stage-limit]", STREAM_COUNT);
    if (topology_count > 1)
        stage_error(stage, NULL, "a geometry shader with several streams can put out only points [stream-topology]");
}

static void read_geometry(Stage *stage) {
    static const ModeNumber inputs[] = {{SpvExecutionModeInputPoints, 1},
                                        {SpvExecutionModeInputLines, 2},
                                        {SpvExecutionModeTriangles, 3},
                                        {SpvExecutionModeInputLinesAdjacency, 6},
                                        {SpvExecutionModeInputTrianglesAdjacency, 7},
                                        {0}};
    static const ModeNumber outputs[] = {{SpvExecutionModeOutputPoints, 1},
                                         {SpvExecutionModeOutputLineStrip, 3},
                                         {SpvExecutionModeOutputTriangleStrip, 5},
                                         {0}};
    enum { PRIMITIVE_BEFORE_PATCHES = 7 };
    static const uint8_t vertex_counts[] = {0, 1, 2, 3, [6] = 4, 6};
    Properties *properties = &stage->properties;
    uint32_t patch_size = mode_number(stage, DIRECT3D_INPUT_CONTROL_POINTS, 0);
    properties->input_primitive = patch_size ? PRIMITIVE_BEFORE_PATCHES + patch_size : choose(stage, inputs, NULL);
    properties->input_points = patch_size ? patch_size : vertex_counts[properties->input_primitive];
    properties->output_topology = choose(stage, outputs, "the kind of stream that a geometry shader puts out");
    properties->output_points = mode_number(stage, SpvExecutionModeOutputVertices, 0);
    properties->instances = mode_number(stage, SpvExecutionModeInvocations, 1);
    read_streams(stage);
}

static void read_tessellator(Stage *stage) {
    static const ModeNumber spacings[] = {{SpvExecutionModeSpacingEqual, 1},
                                          {DIRECT3D_SPACING_POWER_OF_TWO, 2},
                                          {SpvExecutionModeSpacingFractionalOdd, 3},
                                          {SpvExecutionModeSpacingFractionalEven, 4},
                                          {0}};
    static const ModeNumber primitives[] = {{SpvExecutionModePointMode, TESSELLATED_POINTS},
                                            {DIRECT3D_OUTPUT_LINES, TESSELLATED_LINES},
                                            {SpvExecutionModeVertexOrderCw, TESSELLATED_CLOCKWISE},
                                            {SpvExecutionModeVertexOrderCcw, TESSELLATED_COUNTERCLOCKWISE},
                                            {0}};
    Properties *properties = &stage->properties;
    bool is_isoline = properties->domain == DOMAIN_ISOLINE;
    properties->partitioning = choose(stage, spacings, "the tessellator's spacing");
    uint32_t primitive = is_isoline && !stage->is_from_hlsl && !find_mode(stage, SpvExecutionModePointMode)
                             ? TESSELLATED_LINES
                             : choose(stage, primitives, "the tessellator's winding");
    if (primitive != TESSELLATED_POINTS && is_isoline != (primitive == TESSELLATED_LINES))
        stage_error(stage, NULL, "this domain gives points or %s [tessellator-primitive]",
                    is_isoline ? "lines, not triangles" : "triangles, not lines");
    properties->tessellated_primitive = primitive;
    properties->max_tessellation = 64;
    if (find_mode(stage, DIRECT3D_MAX_TESSELLATION))
        memcpy(&properties->max_tessellation, find_mode(stage, DIRECT3D_MAX_TESSELLATION), sizeof(float));
}

// In Vulkan the pipeline says how many control points come in. Unless a mode does, as many come in as go out.
static void read_tessellation(Stage *stage) {
    static const ModeNumber domains[] = {{SpvExecutionModeIsolines, DOMAIN_ISOLINE},
                                         {SpvExecutionModeTriangles, DOMAIN_TRIANGLE},
                                         {SpvExecutionModeQuads, DOMAIN_QUAD},
                                         {0}};
    Properties *properties = &stage->properties;
    uint32_t patch_size = mode_number(stage, SpvExecutionModeOutputVertices, 0);
    properties->domain = choose(stage, domains, "the tessellator's domain");
    properties->input_points = mode_number(stage, DIRECT3D_INPUT_CONTROL_POINTS,
                                           stage->is_from_hlsl ? stage->kind == KILN_STAGE_HULL : patch_size);
    if (!stage->is_from_hlsl && !patch_size)
        stage_error(stage, NULL, "Direct3D must know the number of control points [stage-property-missing]");
    if (stage->kind != KILN_STAGE_HULL)
        return;
    properties->output_points = patch_size;
    read_tessellator(stage);
}

static void refuse_modes(Stage *stage) {
    static const struct {
        uint32_t mode;
        const char *what;
    } lacking[] = {{SpvExecutionModeXfb, "transform feedback that a shader declares"},
                   {SpvExecutionModePostDepthCoverage, "coverage after the depth test"},
                   {SpvExecutionModeRoundingModeRTZ, "rounding toward zero"}};
    for (size_t i = 0; i < COUNT_OF(lacking) && !stage->is_from_hlsl; i++) {
        if (find_mode(stage, lacking[i].mode))
            stage_error(stage, NULL, "Direct3D has no %s [not-in-direct3d]", lacking[i].what);
    }
}

void read_properties(Stage *stage) {
    stage->properties.has_early_tests = find_mode(stage, SpvExecutionModeEarlyFragmentTests);
    stage->properties.packs_optimized = find_mode(stage, DIRECT3D_PACK_OPTIMIZED);
    stage->shader->keeps_ieee = find_mode(stage, SpvExecutionModeSignedZeroInfNanPreserve);
    refuse_modes(stage);
    switch (stage->kind) {
    case KILN_STAGE_MESH:
        read_mesh(stage);
        read_group(stage);
        break;
    case KILN_STAGE_TASK:
    case KILN_STAGE_COMPUTE: read_group(stage); break;
    case KILN_STAGE_GEOMETRY: read_geometry(stage); break;
    case KILN_STAGE_HULL:
    case KILN_STAGE_DOMAIN: read_tessellation(stage); break;
    default: break;
    }
}

// Only 32-bit floats have a choice: Direct3D keeps the denormals of the others.
static bool has_float_mode(const Stage *stage, SpvExecutionMode mode) {
    FOR_EACH_INSTRUCTION(instruction, stage->shader->module->execution_modes) {
        const uint32_t *operands = instruction->operands;
        if (operands[0] == stage->entry->function && operands[1] == mode && operands[2] == 32)
            return true;
    }
    return false;
}

void add_function_attributes(Stage *stage, DxValue *function) {
    bool preserves = has_float_mode(stage, SpvExecutionModeDenormPreserve);
    if (preserves || has_float_mode(stage, SpvExecutionModeDenormFlushToZero)) {
        require_model_at(stage, NULL, 2, "a mode for denormals");
        dx_add_text_attribute(function, WHOLE_FUNCTION, "fp32-denorm-mode", preserves ? "preserve" : "ftz");
    }
    if (find_mode(stage, REQUIRE_FULL_QUADS)) {
        if (!stage->shader->library)
            require_model_at(stage, NULL, 7, "including helper lanes in wave operations");
        dx_add_text_attribute(function, WHOLE_FUNCTION, "waveops-include-helper-lanes", "");
    }
}

uint32_t factor_count(Domain domain, SemanticKind kind) {
    return kind == SV_EDGE_FACTOR ? domain + 1 : domain ? domain - 1 : 0;
}
