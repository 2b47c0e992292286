// The order of work for an entry point.
#include "dxil/stage/state.h"
#include "reflect/reflect.h"

static void move_to(Stage *stage, const Instruction *where) {
    const Instruction *first = stage->source->first_block->code.first;
    while (!first->line && first->next)
        first = first->next;
    stage->shader->current = where && where->line ? where : stage->source->header->line ? stage->source->header : first;
}

void stage_error(Stage *stage, const Instruction *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(stage->dx->arena, format, arguments);
    va_end(arguments);
    const Instruction *current = stage->shader->current;
    move_to(stage, where);
    dxil_error(stage->shader, "%s", message);
    stage->shader->current = current;
}

void require_model_at(Stage *stage, const Instruction *where, uint32_t minor, const char *what) {
    const Instruction *current = stage->shader->current;
    move_to(stage, where);
    need_model(stage->shader, minor, what);
    stage->shader->current = current;
}

// What a Vulkan shader has put out takes effect when it ends.
static void end_vulkan_function(Stage *stage) {
    if (stage->kind == KILN_STAGE_HULL)
        finish_replay(stage);
    else if (stage->kind == KILN_STAGE_TASK)
        dispatch_at_exit(stage);
    else
        flush_outputs(stage, VERTEX_OUT | DOMAIN_OUT | PIXEL_OUT, 0, NULL);
}

static DxValue *add_function(Shader *shader, const char *name) {
    DxValue *function = dx_add_function(dx_function_type(shader->dx->void_type, NULL, 0, false), name);
    begin_routine(shader, function);
    return function;
}

static void fill_function(Stage *stage, DxValue *function) {
    FOR_EACH(Element *, element, stage->shadowed)
        (*element)->shadow = NULL;
    plan_replay(stage);
    translate_routine(stage->shader, stage->source, stage->kind);
    add_function_attributes(stage, function);
    if (has_failed(stage->shader))
        return;
    if (!stage->is_from_hlsl && stage->kind != KILN_STAGE_COMPUTE)
        end_vulkan_function(stage);
    end_routine(stage->shader, NULL);
}

static void declare_signatures(Stage *stage) {
    static void (*const steps[])(Stage *) = {read_properties, declare_hlsl_variables, declare_vulkan_variables,
                                             measure_payload, check_elements,         pack_signatures};
    for (size_t i = 0; i < COUNT_OF(steps) && !has_failed(stage->shader); i++)
        steps[i](stage);
}

void translate_stage(Shader *shader) {
    Arena *arena = shader->dx->arena;
    const Module *module = shader->module;
    Stage *stage = shader->stage_state = NEW(arena, Stage);
    *stage = (Stage){.shader = shader,
                     .dx = shader->dx,
                     .kind = stage_of_model(shader->entry->model),
                     .entry = shader->entry,
                     .function = add_function(shader, shader->entry->name),
                     .source = module_id(module, shader->entry->function)->function,
                     .variables = NEW_ARRAY(arena, StageVariable *, module->ids.count),
                     .payloads = NEW_ARRAY(arena, DxValue *, module->ids.count)};
    stage->is_from_hlsl = find_mode(stage, DIRECT3D_ENTRY_POINT);
    declare_signatures(stage);
    if (!has_failed(stage->shader))
        fill_function(stage, stage->function);
    if (!has_failed(stage->shader))
        check_sizes(stage);
    const uint32_t *threads = stage->properties.threads;
    if (stage_has_groups(stage->kind) && !has_failed(stage->shader))
        clear_shared_memory(shader, threads[0] * threads[1] * threads[2]);
    stage->is_in_patch_function = true;
    if (stage->kind == KILN_STAGE_HULL && !has_failed(stage->shader))
        fill_function(stage,
                      stage->patch_function = add_function(shader, text_format(arena, "%s.patch", stage->entry->name)));
}

static DxValue *translate_stream_instruction(Stage *stage, const Instruction *instruction, DxOperation operation) {
    Shader *shader = stage->shader;
    uint64_t stream = instruction->operand_count ? fixed_number(shader, instruction->operands[0]) : 0;
    if (stream >= STREAM_COUNT)
        return dxil_error(shader, "Direct3D has only %d streams [stage-limit]", STREAM_COUNT);
    stage->properties.streams |= 1u << stream;
    if (operation == DX_EMIT_STREAM)
        flush_outputs(stage, GEOMETRY_OUT, (uint32_t)stream, NULL);
    return dx_call(shader, operation, NULL, LIST(dx_number(stage->dx, (uint32_t)stream)));
}

DxValue *translate_stage_instruction(Shader *shader, const Instruction *instruction) {
    Stage *stage = shader->stage_state;
    switch (shader->entry ? instruction->opcode : SpvOpNop) {
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex: return translate_stream_instruction(stage, instruction, DX_EMIT_STREAM);
    case SpvOpEndPrimitive:
    case SpvOpEndStreamPrimitive: return translate_stream_instruction(stage, instruction, DX_CUT_STREAM);
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        if (stage->kind != KILN_STAGE_HULL || stage->is_from_hlsl)
            return NULL;
        if (instruction->opcode == SpvOpControlBarrier && stage->replay.segments > 1)
            stage->replay.segment++;
        return nothing(shader);
    case SpvOpExtInst: {
        DxValue *value = translate_interpolation(shader, instruction);
        value = value ? value : translate_target_query(shader, instruction);
        return value ? value : translate_mesh_instruction(shader, instruction);
    }
    case SpvOpSetMeshOutputsEXT:
    case SpvOpEmitMeshTasksEXT: return translate_mesh_instruction(shader, instruction);
    default: return NULL;
    }
}

void finish_stage(Shader *shader) {
    Stage *stage = shader->stage_state;
    mark_usage(stage);
    check_mesh_calls(stage);
    check_quads(stage);
    if (stage->kind == KILN_STAGE_FRAGMENT && stage->uses_view && !has_room_for_view(stage))
        stage_error(stage, NULL, "the inputs leave no room in the signature for SV_ViewID [signature-full]");
    if (!has_failed(stage->shader))
        find_dependencies(stage);
}

bool runs_for_each_sample(const Stage *stage) {
    FOR_EACH(Element *, element, stage->signatures[SIGNATURE_INPUT]) {
        if ((*element)->kind == SV_SAMPLE_INDEX || (*element)->interpolation >= INTERPOLATION_SAMPLE)
            return true;
    }
    return false;
}

static uint64_t element_flags(const Stage *stage, const Element *element) {
    bool is_before_geometry =
        stage->kind == KILN_STAGE_VERTEX || stage->kind == KILN_STAGE_HULL || stage->kind == KILN_STAGE_DOMAIN;
    switch (element->kind) {
    case SV_LAYER:
    case SV_VIEWPORT:
        return is_before_geometry || element->point == GEOMETRY_VERTEX_IN ? FLAG_LAYER_OR_VIEWPORT_OUTPUT : 0;
    case SV_STENCIL_REFERENCE: return FLAG_STENCIL_REFERENCE;
    case SV_BARYCENTRICS: return FLAG_BARYCENTRICS;
    case SV_SHADING_RATE: return element->point == MESH_PRIMITIVE_OUT ? 0 : FLAG_SHADING_RATE;
    default: return 0;
    }
}

const uint32_t *stage_wave_sizes(const Shader *shader) {
    return shader->stage_state->properties.wave_size;
}

uint64_t stage_flags(const Shader *shader) {
    const Stage *stage = shader->stage_state;
    uint64_t flags = stage->properties.has_early_tests ? FLAG_EARLY_DEPTH_STENCIL : 0;
    for (const ElementList *signature = stage->signatures; signature < stage->signatures + SIGNATURE_COUNT;
         signature++) {
        FOR_EACH(Element *, element, *signature)
            flags |= element_flags(stage, *element);
    }
    return flags;
}
