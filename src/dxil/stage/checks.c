// Direct3D's rules for signatures, and its limits.
#include "dxil/stage/state.h"

enum { MOST_NAME_LENGTH = 64, TARGET_COUNT = 8 };

// NULL if the element has a type that its system value allows.
static const char *wanted_type(const Element *element) {
    bool is_single = element->columns == 1;
    switch (element->kind) {
    case SV_NONE:
    case SV_TARGET: return NULL;
    case SV_POSITION: return is_float(element) && element->columns == 4 ? NULL : "a float4";
    case SV_BARYCENTRICS: return is_float(element) && element->columns == 3 ? NULL : "a float3";
    case SV_CLIP_DISTANCE:
    case SV_CULL_DISTANCE: return is_float(element) ? NULL : "made of floats";
    case SV_EDGE_FACTOR:
    case SV_INSIDE_FACTOR: return is_float(element) && is_single ? NULL : "a float or an array of floats";
    case SV_DEPTH:
    case SV_DEPTH_LESS_EQUAL:
    case SV_DEPTH_GREATER_EQUAL: return is_float(element) && is_single ? NULL : "a float";
    case SV_CULL_PRIMITIVE: return element->scalar == SCALAR_KIND_BOOL && is_single ? NULL : "a bool";
    case SV_IS_FRONT_FACE: return !is_float(element) && !is_narrow(element) && is_single ? NULL : "a bool or a uint";
    case SV_COVERAGE: return element->scalar == SCALAR_KIND_UINT && is_single ? NULL : "a uint";
    default:
        return (element->scalar == SCALAR_KIND_UINT || element->scalar == SCALAR_KIND_UINT16) && is_single ? NULL
                                                                                                           : "a uint";
    }
}

static void check_system_value(Stage *stage, const Element *element) {
    bool is_factor = element->role == ROLE_FACTOR;
    uint32_t rows = element->indices.count, wanted_rows = factor_count(stage->properties.domain, element->kind),
             most_index = element->kind == SV_TARGET ? TARGET_COUNT - 1 : element->kind == SV_BARYCENTRICS;
    if (wanted_type(element))
        stage_error(stage, element->where, "%s must be %s [system-value-type]", element->name, wanted_type(element));
    if (element->role != ROLE_DISTANCE && element->indices.items[0] > most_index)
        stage_error(stage, element->where, "the index of %s can be at most %u [system-value-index]", element->name,
                    most_index);
    if (element->role != ROLE_DISTANCE && !is_factor && rows > 1)
        stage_error(stage, element->where, "%s cannot be an array or a matrix [system-value-type]", element->name);
    if (is_factor && rows != wanted_rows)
        stage_error(stage, element->where, "%s has %u values in this domain, not %u [tessellation-factors]",
                    element->name, wanted_rows, rows);
    if ((element->kind == SV_POSITION || element->kind == SV_BARYCENTRICS) &&
        element->interpolation == INTERPOLATION_CONSTANT)
        stage_error(stage, element->where, "%s cannot be nointerpolation [interpolation-mode]", element->name);
    if (element->kind == SV_BARYCENTRICS || element->kind == SV_SHADING_RATE)
        require_model_at(stage, element->where, element->kind == SV_BARYCENTRICS ? 1 : 4, element->name);
}

static bool lacks_perspective(const Element *element) {
    return element->interpolation >= INTERPOLATION_FLAT_LINEAR && element->interpolation != INTERPOLATION_SAMPLE;
}

static void check_pair(Stage *stage, const Element *earlier, const Element *element) {
    if (earlier != element && is_depth(earlier) && is_depth(element))
        stage_error(stage, element->where, "a pixel shader can put out only one depth [two-depths]");
    if (earlier->stream != element->stream || !text_equal_ignoring_case(earlier->name, element->name))
        return;
    FOR_EACH(const uint32_t, index, element->indices) {
        FOR_EACH(const uint32_t, other, earlier->indices) {
            if (*index == *other && index != other)
                stage_error(stage, element->where, "the semantic '%s%u' is used twice [semantic-used-twice]",
                            element->name, *index);
        }
    }
    if (earlier != element && element->kind == SV_BARYCENTRICS &&
        lacks_perspective(earlier) == lacks_perspective(element))
        stage_error(stage, element->where,
                    "of two SV_Barycentrics, exactly one must be noperspective [two-barycentrics]");
}

static void check_element(Stage *stage, ElementList signature, const Element *element) {
    if (strlen(element->name) > MOST_NAME_LENGTH)
        stage_error(stage, element->where, "a semantic can have at most %d characters [semantic-length]",
                    MOST_NAME_LENGTH);
    if (!is_float(element) && element->interpolation > INTERPOLATION_CONSTANT)
        stage_error(stage, element->where, "%s cannot be interpolated, because it is not a float [interpolation-mode]",
                    element_text(stage, element));
    if (element->stream && stage->properties.output_topology != 1)
        stage_error(stage, element->where,
                    "a geometry shader with several streams can put out only points [stream-topology]");
    if (element->kind)
        check_system_value(stage, element);
    for (uint32_t i = 0; i <= element->id; i++)
        check_pair(stage, signature.items[i], element);
}

static void check_conservative_depth(Stage *stage) {
    const ElementList *signatures = stage->signatures;
    const Element *position = find_element(signatures[SIGNATURE_INPUT], SV_POSITION);
    if (position && position->interpolation == INTERPOLATION_FLAT_LINEAR && !runs_for_each_sample(stage) &&
        (find_element(signatures[SIGNATURE_OUTPUT], SV_DEPTH_LESS_EQUAL) ||
         find_element(signatures[SIGNATURE_OUTPUT], SV_DEPTH_GREATER_EQUAL)))
        stage_error(stage, position->where,
                    "with a conservative depth, SV_Position must be 'centroid' or 'sample' [conservative-depth]");
}

void check_elements(Stage *stage) {
    for (const ElementList *signature = stage->signatures; signature < stage->signatures + SIGNATURE_COUNT;
         signature++) {
        FOR_EACH(Element *, element, *signature) {
            if (!has_failed(stage->shader))
                check_element(stage, *signature, *element);
        }
    }
    check_conservative_depth(stage);
    for (SemanticKind kind = SV_EDGE_FACTOR; kind <= SV_INSIDE_FACTOR && stage->kind == KILN_STAGE_HULL; kind++) {
        if (factor_count(stage->properties.domain, kind) && !find_element(stage->signatures[SIGNATURE_PATCH], kind))
            stage_error(stage, NULL, "the patch function must put out %s [tessellation-factors]", semantic_name(kind));
    }
}

static void limit(Stage *stage, uint64_t value, uint32_t most, const char *what) {
    if (value > most)
        stage_error(stage, NULL, "Direct3D allows at most %u %s, and this shader has %llu [stage-limit]", most, what,
                    (unsigned long long)value);
}

static uint64_t scalars_in(ElementList signature) {
    uint64_t count = 0;
    FOR_EACH(Element *, element, signature)
        count += (uint64_t)(*element)->indices.count * (*element)->columns;
    return count;
}

static void check_group(Stage *stage) {
    const uint32_t *threads = stage->properties.threads;
    bool is_compute = stage->kind == KILN_STAGE_COMPUTE;
    limit(stage, threads[2], is_compute ? 64 : 128, "threads along z");
    limit(stage, MIN((uint64_t)threads[0] * threads[1], UINT32_MAX) * threads[2], is_compute ? 1024 : 128,
          "threads in a group of this stage");
    if (!threads[0] || !threads[1] || !threads[2])
        stage_error(stage, NULL, "the sizes of a thread group must be positive [stage-limit]");
    limit(stage, stage->properties.payload_size, 16 * 1024, "bytes of payload");
}

static void check_mesh(Stage *stage) {
    enum { GRANULE = 32 };
    const Properties *properties = &stage->properties;
    ElementList vertex = stage->signatures[SIGNATURE_OUTPUT], primitive = stage->signatures[SIGNATURE_PATCH];
    limit(stage, properties->output_points, 256, "vertices in a mesh");
    limit(stage, properties->output_primitives, 256, "primitives in a mesh");
    limit(stage, rows_used(vertex, 0) + rows_used(primitive, 0), SIGNATURE_ROWS,
          "rows for a vertex and a primitive together");
    uint64_t size = (scalars_in(vertex) * ((properties->output_points + GRANULE - 1) / GRANULE) +
                     scalars_in(primitive) * ((properties->output_primitives + GRANULE - 1) / GRANULE)) *
                    GRANULE * sizeof(uint32_t);
    limit(stage, size, 32 * 1024, "bytes of output from a mesh shader");
    limit(stage, size + properties->payload_size, 47 * 1024, "bytes of output and payload together");
}

static void check_geometry(Stage *stage) {
    const Properties *properties = &stage->properties;
    limit(stage, properties->output_points, 1024, "vertices from a geometry shader");
    limit(stage, properties->output_points * scalars_in(stage->signatures[SIGNATURE_OUTPUT]), 1024,
          "scalars in all the vertices from a geometry shader");
    limit(stage, properties->instances, 32, "instances of a geometry shader");
    if (!properties->instances)
        stage_error(stage, NULL, "a geometry shader needs at least one instance [stage-limit]");
}

void check_sizes(Stage *stage) {
    if (stage_has_groups(stage->kind))
        check_group(stage);
    if (stage->kind == KILN_STAGE_MESH)
        check_mesh(stage);
    if (stage->kind == KILN_STAGE_GEOMETRY)
        check_geometry(stage);
    if (stage->kind == KILN_STAGE_HULL || stage->kind == KILN_STAGE_DOMAIN)
        limit(stage, MAX(stage->properties.input_points, stage->properties.output_points), 32, "control points");
}

// A group in one dimension makes a quad of four threads in a row, and any other of two by two.
void check_quads(Stage *stage) {
    const uint32_t *threads = stage->properties.threads;
    bool is_linear = threads[1] == 1 && threads[2] == 1,
         wants_linear = find_mode(stage, SpvExecutionModeDerivativeGroupLinearNV);
    if (!threads[0] || (is_linear ? threads[0] % 4 == 0 : threads[0] % 2 == 0 && threads[1] % 2 == 0 && !wants_linear))
        return;
    DX_EACH_INSTRUCTION(instruction, stage->function) {
        if (dx_takes_derivatives(dx_operation_of(instruction)))
            stage_error(stage, NULL,
                        "this shader takes derivatives, so for Direct3D its group must be a row of a multiple of 4 "
                        "threads%s [quad-layout]",
                        wants_linear ? "" : ", or have even sizes along x and y");
    }
}
