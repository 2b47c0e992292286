// Reads and writes stage variables, a scalar at a time.
#include "dxil/stage/state.h"

#include <spirv/unified1/GLSL.std.450.h>

// A path through a variable to one scalar. Rows can be chosen at run time. Any other index that is not constant forks
// the path, and each fork has a condition.
typedef struct AccessPath {
    const ElementSlot *slot;
    DxValue *vertex, *added_rows, *condition; // each may be NULL
} AccessPath;

typedef ARRAY(AccessPath) AccessPaths;

// How an input is read: anew with one of the interpolations, or else as it is.
typedef struct Reading {
    DxOperation operation;
    DxValue *arguments[2];
} Reading;

// The number of rows from each part to the next, or 0 if the parts are not evenly spaced.
static uint32_t row_stride(const ElementSlot *slots, uint32_t count, uint32_t size) {
    uint32_t stride = count > 1 && slots[size].row > slots[0].row ? slots[size].row - slots[0].row : 0;
    for (uint32_t i = size; i < count * size; i++) {
        const ElementSlot *earlier = &slots[i - size];
        if (slots[i].element != earlier->element || slots[i].column != earlier->column ||
            slots[i].row != earlier->row + stride)
            return 0;
    }
    return stride;
}

static uint32_t offset_of_part(Stage *stage, Id whole, uint32_t index) {
    const Shader *shader = stage->shader;
    if (definition_of(shader, whole)->opcode != SpvOpTypeStruct)
        return index * scalar_count(stage, part_type(shader, whole, 0));
    uint32_t offset = 0;
    while (index--)
        offset += scalar_count(stage, part_type(shader, whole, index));
    return offset;
}

// An index that is out of range is treated as a computed one, and is reported if the final code still has it.
static bool is_known(Stage *stage, const PointerStep *step) {
    return dx_is_number(step->index) && step->index->bits < part_count(stage, step->whole);
}

static void follow(Stage *stage, AccessPath path, const PointerStep *step, const PointerStep *end, AccessPaths *paths) {
    DxModule *dx = stage->dx;
    for (; step < end && is_known(stage, step); step++)
        path.slot += offset_of_part(stage, step->whole, (uint32_t)step->index->bits);
    if (step == end) {
        ARRAY_PUSH(dx->arena, *paths, path);
        return;
    }
    uint32_t count = part_count(stage, step->whole), size = scalar_count(stage, step->whole) / count,
             stride = row_stride(path.slot, count, size);
    if (stride) {
        DxValue *rows = dx_binary(dx, OP_MUL, step->index, dx_number(dx, stride));
        path.added_rows = path.added_rows ? dx_binary(dx, OP_ADD, path.added_rows, rows) : rows;
        count = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        AccessPath fork = path;
        fork.slot += (size_t)i * size;
        if (count > 1) {
            DxValue *is_this = dx_compare(dx, INT_EQ, step->index, dx_number(dx, i));
            fork.condition = path.condition ? dx_binary(dx, OP_AND, path.condition, is_this) : is_this;
        }
        follow(stage, fork, step + 1, end, paths);
    }
}

static AccessPaths paths_to(Stage *stage, Pointer pointer) {
    const StageVariable *variable = stage->variables[pointer.root->result];
    AccessPaths paths = {0};
    if (!variable || !variable->slots.count)
        dxil_error(stage->shader, "'%s' is not among the entry point's inputs and outputs [stage-variable-access]",
                   name_of(stage->shader, pointer.root->result));
    else
        follow(stage,
               (AccessPath){variable->slots.items, variable->is_per_vertex ? pointer.steps[0].index : NULL, NULL, NULL},
               pointer.steps + variable->is_per_vertex, pointer.steps + pointer.depth, &paths);
    return paths;
}

static DxValue *row_of(Stage *stage, const AccessPath *path) {
    DxValue *row = dx_number(stage->dx, path->slot->row);
    return path->added_rows ? dx_binary(stage->dx, OP_ADD, path->added_rows, row) : row;
}

static DxValue *converted(Stage *stage, DxValue *value, DxType *type) {
    DxModule *dx = stage->dx;
    if (type->kind != TYPE_INTEGER)
        return dx_resize(dx, value, type, false);
    if (type->width == 1)
        return dx_is_nonzero(dx, value);
    return dx_resize(dx, value, type, false);
}

static bool is_shadowed(const Stage *stage, const Element *element) {
    return !stage->is_from_hlsl && is_output(element) && stage->kind != KILN_STAGE_MESH;
}

DxValue *shadow_address(Stage *stage, Element *element, uint32_t segment, DxValue *vertex, DxValue *row,
                        uint32_t column) {
    DxModule *dx = stage->dx;
    uint32_t rows = MAX(element->indices.count, 1u),
             vertices = element->point == HULL_POINT_OUT ? stage->replay.invocations : 1;
    DxType *type =
        dx_array_type(column_type(stage, element), stage->replay.segments * vertices * rows * element->columns);
    if (!element->shadow)
        element->shadow = dx_alloca(dx, type, 0);
    if (vertices > 1)
        row = dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, vertex, dx_number(dx, rows)), row);
    DxValue *index = dx_binary(dx, OP_ADD, dx_binary(dx, OP_MUL, row, dx_number(dx, element->columns)),
                               dx_number(dx, segment * vertices * rows * element->columns + column));
    return dx_address(dx, LIST(element->shadow, dx_number(dx, 0), index), true);
}

static DxValue *shadow_of(Stage *stage, const AccessPath *path) {
    return shadow_address(stage, path->slot->element, stage->replay.segment, path->vertex, row_of(stage, path),
                          path->slot->column);
}

// `third` and `fourth` follow the element, the row and the column, as far as the operation takes them.
static DxValue *call_on(Stage *stage, DxOperation operation, const AccessPath *path, DxValue *third, DxValue *fourth) {
    const Element *element = path->slot->element;
    DxValue *arguments[] = {dx_number(stage->dx, element->id), row_of(stage, path),
                            dx_number(stage->dx, path->slot->column), third, fourth};
    uint32_t count = fourth ? 5 : third || operation == DX_LOAD_INPUT ? 4 : 3;
    return dx_call(stage->shader, operation, column_type(stage, element), arguments, count);
}

// AttributeAtVertex takes only a constant vertex, so a computed one selects among three calls.
static DxValue *at_vertex(Stage *stage, const AccessPath *path, DxValue *vertex) {
    enum { CORNERS = 3 };
    DxModule *dx = stage->dx;
    if (dx_is_number(vertex) && vertex->bits >= CORNERS)
        dxil_error(stage->shader, "a triangle's vertices are numbered 0, 1 and 2 [vertex-index]");
    if (dx_is_number(vertex))
        return call_on(stage, DX_ATTRIBUTE_AT_VERTEX, path, vertex, NULL);
    DxValue *value = at_vertex(stage, path, dx_number(dx, 0));
    for (uint32_t i = 1; i < CORNERS; i++) {
        DxValue *is_this = dx_compare(dx, INT_EQ, vertex, dx_integer(vertex->type, i));
        value = dx_select(dx, is_this, at_vertex(stage, path, dx_number(dx, i)), value);
    }
    return value;
}

static DxValue *evaluate(Stage *stage, const AccessPath *path, const Reading *reading) {
    const Element *element = path->slot->element;
    bool is_constant = element->interpolation == INTERPOLATION_CONSTANT;
    if (reading->operation == DX_ATTRIBUTE_AT_VERTEX && !is_constant)
        dxil_error(stage->shader,
                   "GetAttributeAtVertex needs an input that is declared nointerpolation [evaluated-input]");
    else if (reading->operation != DX_ATTRIBUTE_AT_VERTEX && is_constant && !stage->is_from_hlsl)
        return call_on(stage, DX_LOAD_INPUT, path, NULL, NULL);
    else if (element->role == ROLE_UNLISTED || element->operation ||
             (reading->operation != DX_ATTRIBUTE_AT_VERTEX && (is_constant || element->kind == SV_POSITION)))
        dxil_error(stage->shader, "Direct3D cannot evaluate %s anew [evaluated-input]",
                   is_constant ? "an input that is not interpolated" : "this system value");
    else if (reading->operation == DX_ATTRIBUTE_AT_VERTEX)
        return at_vertex(stage, path, reading->arguments[0]);
    else
        return call_on(stage, reading->operation, path, reading->arguments[0], reading->arguments[1]);
    return dx_undefined(column_type(stage, element));
}

static DxValue *read_path(Stage *stage, const AccessPath *path, const Reading *reading) {
    const Element *element = path->slot->element;
    if (reading)
        return evaluate(stage, path, reading);
    if (is_shadowed(stage, element))
        return dx_load(stage->dx, shadow_of(stage, path));
    DxValue *computed = computed_input(stage, element, path->slot->column);
    if (computed)
        return computed;
    if (element->point == HULL_POINT_OUT)
        return call_on(stage, DX_LOAD_OUTPUT_CONTROL_POINT, path, path->vertex, NULL);
    if (is_output(element)) {
        dxil_error(stage->shader, "a mesh shader cannot read its outputs [stage-variable-access]");
        return dx_undefined(column_type(stage, element));
    }
    if (element->point == PIXEL_IN && path->vertex)
        return at_vertex(stage, path, path->vertex);
    return call_on(stage, element->point == DOMAIN_PATCH_IN ? DX_LOAD_PATCH_CONSTANT : DX_LOAD_INPUT, path,
                   path->vertex, NULL);
}

static DxValue *read_value(Stage *stage, Pointer pointer, const Reading *reading) {
    DxModule *dx = stage->dx;
    DxType *type = type_for(stage->shader, pointer.type);
    DxValue *value = dx_undefined(type);
    if (!count_copied_parts(stage->shader, type))
        return value;
    if (dx_is_composite(type)) {
        DxValue **parts = NEW_ARRAY(dx->arena, DxValue *, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = read_value(stage, pointer_step(stage->shader, pointer, dx_number(dx, i)), reading);
        return dx_compose(type, parts);
    }
    AccessPaths paths = paths_to(stage, pointer);
    FOR_EACH(const AccessPath, path, paths) {
        DxValue *read = converted(stage, read_path(stage, path, reading), type);
        value = path == paths.items ? read : dx_select(dx, path->condition, read, value);
    }
    return value;
}

DxValue *load_stage_variable(Shader *shader, Pointer pointer) {
    Stage *stage = shader->stage_state;
    if (pointer.storage == SpvStorageClassTaskPayloadWorkgroupEXT)
        return load_payload(stage, pointer);
    if (holds_indices(stage, pointer.root->result))
        return dxil_error(shader, "a mesh shader cannot read its outputs [stage-variable-access]");
    if (own_decoration(stage, pointer.root->result, NO_MEMBER, DIRECT3D_PHASE))
        return dx_integer(shader->dx->i1, stage->is_in_patch_function);
    return read_value(stage, pointer, NULL);
}

static void put_out(Stage *stage, const AccessPath *path, DxValue *value) {
    Point point = path->slot->element->point;
    bool is_mesh = stage->kind == KILN_STAGE_MESH;
    DxOperation operation = point == MESH_VERTEX_OUT      ? DX_STORE_VERTEX_OUTPUT
                            : point == MESH_PRIMITIVE_OUT ? DX_STORE_PRIMITIVE_OUTPUT
                            : point == HULL_PATCH_OUT     ? DX_STORE_PATCH_CONSTANT
                                                          : DX_STORE_OUTPUT;
    DxBlock *store = path->condition ? continuation(stage->shader) : NULL,
            *after = store ? continuation(stage->shader) : NULL;
    if (store) {
        dx_branch_on(stage->dx, path->condition, store, after);
        dx_begin_block(stage->dx, store);
    }
    call_on(stage, operation, path, value, is_mesh ? path->vertex : NULL);
    if (store) {
        dx_branch(stage->dx, after);
        dx_begin_block(stage->dx, after);
    }
}

static void write_path(Stage *stage, const AccessPath *path, DxValue *value) {
    DxModule *dx = stage->dx;
    const Element *element = path->slot->element;
    value = converted(stage, value, column_type(stage, element));
    check_output(stage, element, value);
    if (!is_shadowed(stage, element)) {
        if (element->role != ROLE_UNLISTED)
            put_out(stage, path, value);
        return;
    }
    DxValue *address = shadow_of(stage, path);
    if (path->condition)
        value = dx_select(dx, path->condition, value, dx_load(dx, address));
    dx_store(dx, value, address);
}

void store_stage_variable(Shader *shader, Pointer pointer, DxValue *value) {
    Stage *stage = shader->stage_state;
    if (pointer.storage == SpvStorageClassTaskPayloadWorkgroupEXT) {
        store_payload(stage, pointer, value);
    } else if (pointer.storage == SpvStorageClassInput) {
        dxil_error(shader, "an input cannot be changed here: copy it first [stage-variable-access]");
    } else if (pointer.depth && holds_indices(stage, pointer.root->result)) {
        store_indices(stage, pointer, value);
    } else if (part_count(stage, pointer.type) || value->type->kind == TYPE_STRUCT) {
        store_parts(shader, pointer, value);
    } else {
        AccessPaths paths = paths_to(stage, pointer);
        FOR_EACH(const AccessPath, path, paths)
            write_path(stage, path, value);
    }
}

void start_outputs(Shader *shader) {
    const Instruction *header = shader->current;
    KilnStage kind = shader->stage_state->kind;
    FOR_EACH(const Id, id, shader->entry->interface) {
        const Instruction *variable = definition_of(shader, *id);
        if (variable->operands[0] != SpvStorageClassOutput || variable->operand_count == 1)
            continue;
        shader->current = variable;
        if (kind == KILN_STAGE_HULL || kind == KILN_STAGE_MESH)
            dxil_lacks(shader, "initializers for the outputs that a group of invocations shares");
        else
            store_stage_variable(shader, pointer_of(shader, *id), operand(shader, variable, 1));
    }
    shader->current = header;
}

void flush_outputs(Stage *stage, uint32_t points, uint32_t stream, DxValue *vertex) {
    FOR_EACH(Element *, entry, stage->shadowed) {
        Element *element = *entry;
        if (!(element->point & points) || element->stream != stream || element->role == ROLE_UNLISTED)
            continue;
        for (uint32_t i = 0; i < element->indices.count * element->columns; i++) {
            AccessPath path = {.slot = &(ElementSlot){element, i / element->columns, i % element->columns},
                               .vertex = vertex};
            put_out(stage, &path, read_path(stage, &path, NULL));
        }
    }
}

// HLSL gives sixteenths of a pixel, and Vulkan a fraction.
static DxValue *snapped(Stage *stage, DxValue *offset) {
    enum { SUBPIXELS = 16 };
    DxModule *dx = stage->dx;
    DxType *type = offset->type;
    if (type->kind == TYPE_INTEGER)
        return offset;
    // Adding half a pixel makes the conversion round down. An offset of +1/2 itself cannot be represented.
    DxValue *scaled = dx_binary(dx, OP_FMUL, offset, dx_real(type, SUBPIXELS)),
            *steps =
                dx_cast(dx, OP_FPTOSI, dx_binary(dx, OP_FADD, scaled, dx_real(type, SUBPIXELS * 0.5)), stage->dx->i32),
            *most = dx_number(stage->dx, SUBPIXELS - 1);
    steps = dx_select(dx, dx_compare(dx, INT_SGT, steps, most), most, steps);
    return dx_binary(dx, OP_SUB, steps, dx_number(stage->dx, SUBPIXELS / 2));
}

DxValue *translate_interpolation(Shader *shader, const Instruction *instruction) {
    Stage *stage = shader->stage_state;
    Reading reading = {0};
    switch (instruction->operands[1]) {
    case GLSLstd450InterpolateAtCentroid: reading.operation = DX_EVAL_CENTROID; break;
    case GLSLstd450InterpolateAtSample: reading.operation = DX_EVAL_SAMPLE_INDEX; break;
    case GLSLstd450InterpolateAtOffset: reading.operation = DX_EVAL_SNAPPED; break;
    case DIRECT3D_PURE + DX_ATTRIBUTE_AT_VERTEX: reading.operation = DX_ATTRIBUTE_AT_VERTEX; break;
    default: return NULL;
    }
    if (!is_of_set(shader, instruction, SET_GLSL))
        return NULL;
    if (stage->kind != KILN_STAGE_FRAGMENT)
        return dxil_error(shader, "only a pixel shader can evaluate its inputs anew [evaluated-input]");
    if (reading.operation == DX_EVAL_SNAPPED)
        for (uint32_t i = 0; i < 2; i++)
            reading.arguments[i] = snapped(stage, dx_extract(shader->dx, operand(shader, instruction, 3), i));
    else if (reading.operation != DX_EVAL_CENTROID)
        reading.arguments[0] = operand(shader, instruction, 3);
    return read_value(stage, pointer_of(shader, instruction->operands[2]), &reading);
}
