// The RDAT part, from which the runtime builds a state object. The validator makes it again and compares the bytes, so
// even the order in which strings and lists are added counts.
//
// It is a version, the number of its parts and their offsets; then each part that is not empty, as its type, its size
// and its bytes. A table starts with the number of its rows and their size. A string or a blob is named by its offset
// in bytes, a list by its offset in words, and equal ones are stored once.
#include "base/record.h"
#include "base/stages.h"
#include "container/entry_points.h"
#include "dxil/library/linked.h"
#include "dxil/resource/resource.h"

enum { VERSION = 0x10 };
#define NO_LIST UINT32_MAX

// In the order in which they are written.
typedef enum PartIndex { STRINGS, RESOURCES, FUNCTIONS, LISTS, BLOBS, SUBOBJECTS, PART_COUNT } PartIndex;

enum { RESOURCE_WORDS = 8, FUNCTION_WORDS = 13, OLD_FUNCTION_WORDS = 11, SUBOBJECT_WORDS = 6 };

static const struct {
    uint32_t type, row_words;
} part_forms[PART_COUNT] = {{1, 0}, {3, RESOURCE_WORDS}, {4, FUNCTION_WORDS}, {2, 0}, {5, 0}, {6, SUBOBJECT_WORDS}};

typedef struct RuntimeData {
    Shader *shader;
    Arena *arena;
    Buffer parts[PART_COUNT];
    Map known[PART_COUNT];
    DxValues symbols; // of the resources, in the order of their rows
} RuntimeData;

static uint32_t add_once(RuntimeData *data, PartIndex part, Bytes bytes) {
    MapEntry *entry = map_entry(&data->known[part], bytes);
    if (!entry->value) {
        uint32_t offset = (uint32_t)data->parts[part].size;
        entry->value = arena_copy(data->arena, &offset, sizeof offset);
        buffer_append(&data->parts[part], bytes.data, bytes.size);
    }
    return *(uint32_t *)entry->value;
}

static uint32_t add_string(RuntimeData *data, const char *text) {
    return add_once(data, STRINGS, (Bytes){text, strlen(text) + 1});
}

static uint32_t add_list(RuntimeData *data, Words items) {
    Buffer list = {.arena = data->arena};
    put_number(&list, items.count);
    FOR_EACH(const uint32_t, item, items)
        put_number(&list, *item);
    return add_once(data, LISTS, buffer_bytes(&list)) / sizeof(uint32_t);
}

static uint32_t row_size_of(const RuntimeData *data, PartIndex table) {
    bool is_short = table == FUNCTIONS && data->shader->validator < 8;
    return (is_short ? OLD_FUNCTION_WORDS : part_forms[table].row_words) * (uint32_t)sizeof(uint32_t);
}

static void add_row(RuntimeData *data, PartIndex table, const uint32_t *row) {
    buffer_append(&data->parts[table], row, row_size_of(data, table));
}

static void add_resources(RuntimeData *data) {
    enum { COHERENT = 1, COUNTER = 2, ORDERED = 4, WIDE_ATOMICS = 16, REORDER_COHERENT = 32 };
    for (size_t i = 0; i < CLASS_COUNT; i++) {
        ResourceList list = resources_of(data->shader, runtime_order[i]);
        FOR_EACH(Resource *, entry, list) {
            const Resource *resource = *entry;
            uint32_t flags = resource->is_coherent * COHERENT | resource->has_counter * COUNTER |
                             resource->is_ordered * ORDERED | resource->has_wide_atomics * WIDE_ATOMICS |
                             resource->is_reorder_coherent * REORDER_COHERENT;
            ARRAY_PUSH(data->arena, data->symbols, resource->symbol);
            add_row(data, RESOURCES,
                    (uint32_t[RESOURCE_WORDS]){runtime_order[i], resource->kind, resource->id, resource->space,
                                               resource->first, last_register(resource),
                                               add_string(data, resource->name),
                                               runtime_order[i] == CLASS_UAV ? flags : 0});
        }
    }
}

enum { WORK_GRAPH_NODE = 1 << 15 };

static uint32_t kinds_of(const Shader *shader, uint32_t stages) {
    uint32_t kinds = stages >> KILN_STAGE_COMPUTE & 1 && shader->validator >= 8 ? WORK_GRAPH_NODE : 0;
    for (KilnStage stage = KILN_STAGE_VERTEX; stage < KILN_STAGE_COUNT; stage++)
        kinds |= (stages >> stage & 1) << shader_kind_of(stage);
    return kinds;
}

// The linker can put these in an older model's terms.
static bool is_translated(DxOperation operation) {
    return operation == DX_RAW_BUFFER_LOAD || operation == DX_RAW_BUFFER_STORE ||
           operation == DX_CREATE_HANDLE_FOR_LIB || operation == DX_ANNOTATE_HANDLE || operation == DX_QUAD_VOTE;
}

static uint32_t model_of_flags(uint64_t flags) {
    static const struct {
        uint64_t flags;
        uint32_t model;
    } features[] = {
        {FLAG_COMPARISON_GRADIENT_OR_BIAS | FLAG_EXTENDED_COMMAND_INFO, 8},
        {FLAG_ADVANCED_TEXTURE_OPERATIONS | FLAG_WRITABLE_MULTISAMPLED_TEXTURES, 7},
        {FLAG_TYPED_ATOMICS_64 | FLAG_SHARED_ATOMICS_64 | FLAG_HEAP_ATOMICS_64 | FLAG_RESOURCE_HEAP | FLAG_SAMPLER_HEAP,
         6},
        {FLAG_RAY_TRACING_1_1 | FLAG_SAMPLER_FEEDBACK, 5},
        {FLAG_SHADING_RATE, 4},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (flags & features[i].flags)
            return features[i].model;
    }
    return flags & FLAG_LOW_PRECISION && flags & FLAG_NATIVE_LOW_PRECISION
               ? 2
               : !!(flags & (FLAG_VIEW_ID | FLAG_BARYCENTRICS));
}

static ModelRequirement needs_of_call(const Shader *shader, DxValue *call, DxOperation operation) {
    ModelRequirement needs = {is_translated(operation) ? 0 : dx_model_of(operation), dx_stages_of(operation)};
    if ((operation == DX_ATOMIC_BIN_OP || operation == DX_ATOMIC_COMPARE_EXCHANGE) && call->type != shader->dx->i32)
        needs.model = MODEL_OF_WIDE_ATOMICS;
    if (is_barrier(operation))
        needs = barrier_needs(call);
    if (shader->validator < 8 && dx_takes_derivatives(operation))
        needs.stages &= ~(uint32_t)IN_GROUPS;
    if (shader->validator == 6 && operation == DX_ANNOTATE_HANDLE)
        needs.model = dx_model_of(operation);

    return needs;
}

static uint32_t model_of_stage(const Linked *linked) {
    bool has_range = (linked->wave_sizes & UINT8_MAX) != linked->wave_sizes >> 8;
    if (linked->wave_sizes || (stage_has_groups(linked->stage) && linked->routine->flags & FLAG_USES_DERIVATIVES))
        return has_range ? 8 : 6;
    if (linked->stage == KILN_STAGE_TASK || linked->stage == KILN_STAGE_MESH)
        return 5;
    return linked->state || linked->stage == KILN_STAGE_LIBRARY ? 0 : 3;
}

// What a function asks of a shader that it is linked into.
static ModelRequirement needs_of(const Shader *shader, const Linked *linked) {
    const uint64_t oldest_flags = FLAG_LOW_PRECISION | FLAG_NATIVE_LOW_PRECISION | FLAG_VIEW_ID | FLAG_BARYCENTRICS;
    uint64_t flags = linked->routine->flags;
    ModelRequirement needs = {shader->validator < 8 ? model_of_flags(flags & oldest_flags)
                                                    : MAX(model_of_stage(linked), model_of_flags(flags)),
                              linked->stage == KILN_STAGE_LIBRARY ? UINT32_MAX : 1u << linked->stage};
    DX_EACH_INSTRUCTION(instruction, linked->function) {
        DxOperation operation = dx_operation_of(instruction);
        ModelRequirement more = operation ? needs_of_call(shader, instruction, operation) : needs;
        needs = (ModelRequirement){MAX(needs.model, more.model), needs.stages & more.stages};
    }
    return needs;
}

static uint32_t add_used_resources(RuntimeData *data, DxValue *function) {
    Words rows = {0};
    dx_find_used_globals(function);
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        if (data->symbols.items[i]->global->user == function)
            ARRAY_PUSH(data->arena, rows, i);
    }
    return rows.count ? add_list(data, rows) : NO_LIST;
}

static uint32_t add_called_imports(RuntimeData *data, DxValue *function) {
    Words names = {0};
    dx_find_used_globals(function);
    FOR_EACH(const Linked, callee, data->shader->library->functions) {
        if (!callee->routine && callee->function->global->user == function)
            ARRAY_PUSH(data->arena, names, add_string(data, callee->function->global->name));
    }
    return names.count ? add_list(data, names) : NO_LIST;
}

static void add_function(RuntimeData *data, const Linked *linked) {
    enum { MAJOR_MODEL = 6 };
    const Shader *shader = data->shader;
    const char *name = linked->function->global->name;
    uint32_t kind = shader_kind_of(linked->stage), link_name = add_string(data, name);
    uint32_t plain_name = add_string(data, undecorated_name(data->arena, name));
    uint32_t resources = add_used_resources(data, linked->function);
    uint32_t imports = add_called_imports(data, linked->function);
    uint64_t features = feature_bits(linked->routine->flags);
    ModelRequirement needs = needs_of(shader, linked);
    uint32_t kinds = kinds_of(shader, needs.stages) & (linked->stage == KILN_STAGE_LIBRARY ? UINT32_MAX : 1u << kind);
    add_row(data, FUNCTIONS,
            (uint32_t[FUNCTION_WORDS]){link_name, plain_name, resources, imports, kind,
                                       parameter_size(linked, PAYLOAD_SLOT), parameter_size(linked, ATTRIBUTES_SLOT),
                                       (uint32_t)features, (uint32_t)(features >> 32), kinds,
                                       kind << 16 | MAJOR_MODEL << 4 | needs.model, linked->wave_sizes, NO_LIST});
}

static void add_functions(RuntimeData *data) {
    const Library *library = data->shader->library;
    FOR_EACH(const Linked, linked, library->functions) {
        if (!linked->routine)
            add_string(data, linked->function->global->name);
    }
    FOR_EACH(const Linked, linked, library->functions) {
        if (linked->routine)
            add_function(data, linked);
    }
}

static uint32_t add_names(RuntimeData *data, const char *text) {
    Words names = {0};
    for (text += strspn(text, ";"); *text; text += strspn(text, ";")) {
        Bytes name = {text, strcspn(text, ";")};
        ARRAY_PUSH(data->arena, names, add_string(data, text_from_bytes(data->arena, name)));
        text += name.size;
    }
    return add_list(data, names);
}

static const Decoration *field_of(const Shader *shader, Id subobject, uint32_t index) {
    return module_find_decoration(shader->module, subobject, index, (SpvDecoration)DIRECT3D_SUBOBJECT_FIELD);
}

static void add_subobject(RuntimeData *data, Id id, const Decoration *head) {
    uint32_t row[SUBOBJECT_WORDS] = {head->values[0], add_string(data, (const char *)(head->values + 1))};
    const char *fields = subobject_fields(head->values[0]);
    for (uint32_t i = 0, *word = row + 2; fields[i]; i++) {
        const Decoration *field = field_of(data->shader, id, i);
        Bytes bytes = {(const char *)field->values, field->value_count * sizeof(uint32_t)};
        *word++ = fields[i] == 'n'   ? field->values[0]
                  : fields[i] == 's' ? add_string(data, bytes.data)
                  : fields[i] == 'l' ? add_names(data, bytes.data)
                                     : add_once(data, BLOBS, bytes);
        if (fields[i] == 'r')
            *word++ = (uint32_t)bytes.size;
    }
    add_row(data, SUBOBJECTS, row);
}

bool has_ray_pipeline_flags(const Shader *shader) {
    enum { ALLOW_ADDITIONS = 4 };
    FOR_EACH_INSTRUCTION(global, shader->module->globals) {
        const Decoration *head = decoration_of(shader, global->result, (SpvDecoration)DIRECT3D_SUBOBJECT);
        if (head && (head->values[0] == SUBOBJECT_PIPELINE_CONFIG_1 ||
                     (head->values[0] == SUBOBJECT_STATE_OBJECT_CONFIG &&
                      field_of(shader, global->result, 0)->values[0] & ALLOW_ADDITIONS)))
            return true;
    }
    return false;
}

static void put_part(Buffer *out, const RuntimeData *data, PartIndex index) {
    Bytes contents = buffer_bytes(&data->parts[index]);
    uint32_t row_size = row_size_of(data, index), padding = (0u - (uint32_t)contents.size) % 4;
    put_number(out, part_forms[index].type);
    put_number(out, (uint32_t)(contents.size + padding + (row_size ? 2 * sizeof(uint32_t) : 0)));
    if (row_size) {
        put_number(out, (uint32_t)contents.size / row_size);
        put_number(out, row_size);
    }
    buffer_append(out, contents.data, contents.size);
    buffer_append(out, "\0\0", padding);
}

static Bytes join_parts(const RuntimeData *data) {
    Buffer head = {.arena = data->arena}, body = head;
    uint32_t count = 0;
    for (PartIndex i = 0; i < PART_COUNT; i++)
        count += data->parts[i].size != 0;
    put_number(&head, VERSION);
    put_number(&head, count);
    for (PartIndex i = 0; i < PART_COUNT; i++) {
        if (!data->parts[i].size)
            continue;
        put_number(&head, (uint32_t)((2 + count) * sizeof(uint32_t) + body.size));
        put_part(&body, data, i);
    }
    buffer_append(&head, body.data, body.size);
    return buffer_bytes(&head);
}

Bytes runtime_data(Shader *shader) {
    Arena *arena = shader->dx->arena;
    RuntimeData data = {.shader = shader, .arena = arena};
    for (PartIndex i = 0; i < PART_COUNT; i++)
        data.parts[i].arena = data.known[i].arena = arena;
    add_string(&data, "");
    add_resources(&data);
    add_functions(&data);
    FOR_EACH_INSTRUCTION(global, shader->module->globals) {
        const Decoration *head = decoration_of(shader, global->result, (SpvDecoration)DIRECT3D_SUBOBJECT);
        if (head)
            add_subobject(&data, global->result, head);
    }
    return join_parts(&data);
}
