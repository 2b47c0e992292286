// A library's functions and their parameters, as DXC passes them: a pointer for a struct, an array or an output, and a
// value for anything else. A struct or an array is returned through a first parameter.
#include "dxil/library/linked.h"
#include "dxil/stage/stage.h"
#include "reflect/reflect.h"

// The classes of a stage's payload and attributes; 0 where it has none.
static const SpvStorageClass ray_parameters[KILN_STAGE_COUNT][2] = {
    [KILN_STAGE_ANY_HIT] = {SpvStorageClassIncomingRayPayloadKHR, SpvStorageClassHitAttributeKHR},
    [KILN_STAGE_CLOSEST_HIT] = {SpvStorageClassIncomingRayPayloadKHR, SpvStorageClassHitAttributeKHR},
    [KILN_STAGE_MISS] = {SpvStorageClassIncomingRayPayloadKHR},
    [KILN_STAGE_CALLABLE] = {SpvStorageClassIncomingCallableDataKHR},
};

static const EntryPoint *entry_point_of(const Shader *shader, const Function *function) {
    FOR_EACH(const EntryPoint, entry, shader->module->entry_points) {
        if (entry->function == function->header->result)
            return entry;
    }
    return NULL;
}

Id entry_variable(const Shader *shader, const Function *function, SpvStorageClass storage) {
    const EntryPoint *entry = entry_point_of(shader, function);
    for (uint32_t i = 0; entry && i < entry->interface.count; i++) {
        if (definition_of(shader, entry->interface.items[i])->operands[0] == (uint32_t)storage)
            return entry->interface.items[i];
    }
    return 0;
}

// Direct3D wants each parameter, though GLSL declares only those that it uses.
Passed unused_parameter(Shader *shader, bool is_attributes) {
    DxType *number = shader->dx->f32;
    DxType *member = is_attributes ? dx_vector_type(number, 2) : number;
    return (Passed){
        .type = dx_struct_type(shader->dx, is_attributes ? "struct.Barycentrics" : "struct.Unused", &member, 1)};
}

static void add_ray_slots(Shader *shader, Linked *linked) {
    ARRAY_PUSH(shader->dx->arena, linked->slots, (LinkedValue){.direction = DIRECTION_OUT});
    for (uint32_t i = 0; i < 2 && ray_parameters[linked->stage][i]; i++) {
        Id variable = entry_variable(shader, linked->source, ray_parameters[linked->stage][i]);
        Passed passed = variable ? passed_struct(shader, variable) : unused_parameter(shader, i);
        ARRAY_PUSH(shader->dx->arena, linked->slots,
                   (LinkedValue){passed, i ? DIRECTION_IN : DIRECTION_IN_OUT, true, variable});
    }
}

static Direction direction_of(const Shader *shader, const Function *function, uint32_t slot) {
    return module_find_decoration(shader->module, function->header->result, slot, (SpvDecoration)DIRECT3D_DIRECTION)
        ->values[0];
}

static void add_slot(Shader *shader, Linked *linked, Id type) {
    uint32_t index = linked->slots.count;
    LinkedValue slot = {.passed = passed_type(shader, type, shape_of(shader, linked->source->header->result, index)),
                        .direction = direction_of(shader, linked->source, index)};
    DxTypeKind kind = slot.passed.type->kind;
    slot.is_pointer = (index && slot.direction != DIRECTION_IN) || kind == TYPE_ARRAY || is_struct(shader, type);
    ARRAY_PUSH(shader->dx->arena, linked->slots, slot);
}

static void add_function_slots(Shader *shader, Linked *linked) {
    if (direction_of(shader, linked->source, 0) == DIRECTION_OUT)
        add_slot(shader, linked, part_type(shader, linked->source->header->type, 0));
    else
        ARRAY_PUSH(shader->dx->arena, linked->slots, (LinkedValue){.direction = DIRECTION_OUT});
    FOR_EACH_INSTRUCTION(parameter, linked->source->parameters)
        add_slot(shader, linked, parameter->type);
}

// The first slot that is a parameter in DXIL.
static uint32_t first_parameter(const Linked *linked) {
    return !linked->slots.items[0].is_pointer;
}

static DxValue *parameter_of(const Linked *linked, uint32_t slot) {
    return dx_parameter(linked->function, slot - first_parameter(linked));
}

// GLSL's entry point gets the name that HLSL's would have.
static const char *link_name_of(const Shader *shader, const Linked *linked) {
    const Decoration *linkage = decoration_of(shader, linked->source->header->result, SpvDecorationLinkageAttributes);
    if (linkage)
        return (const char *)linkage->values;
    Buffer name = {.arena = shader->dx->arena};
    buffer_format(&name, "\1?%s@@YAX", entry_point_of(shader, linked->source)->name);
    for (uint32_t i = 1; i < linked->slots.count; i++)
        buffer_format(&name, "U%s@@", linked->slots.items[i].passed.type->name + strlen("struct."));
    buffer_append_text(&name, linked->slots.count > 1 ? "@Z" : "XZ");
    return name.data;
}

static void add_pointer_attributes(const Linked *linked, uint32_t slot) {
    uint32_t position = slot - first_parameter(linked) + 1;
    if (linked->slots.items[slot].direction != DIRECTION_IN)
        dx_add_attribute(linked->function, position, ATTRIBUTE_NO_ALIAS);
    if (!slot)
        dx_add_attribute(linked->function, position, ATTRIBUTE_STRUCT_RETURN);
}

static const char *claim_name(Shader *shader, const char *name) {
    if (dx_find_global(shader->dx, name))
        dxil_error(shader, "the library has two functions that the linker would know as '%s' [duplicate-link-name]",
                   name + (*name == '\1'));
    return name;
}

static void declare(Shader *shader, Linked *linked) {
    DxModule *dx = shader->dx;
    DxType **types = NEW_ARRAY(dx->arena, DxType *, linked->slots.count);
    DxType *nothing = dx->void_type;
    for (uint32_t i = 0; i < linked->slots.count; i++) {
        const LinkedValue *slot = &linked->slots.items[i];
        types[i] = slot->is_pointer      ? dx_pointer_type(slot->passed.type, THREAD_MEMORY)
                   : slot->passed.source ? argument_type(shader, slot->passed)
                                         : nothing;
    }
    uint32_t first = first_parameter(linked);
    DxType *type = dx_function_type(first ? types[0] : nothing, types + first, linked->slots.count - first, false);
    linked->function = dx_add_function(type, claim_name(shader, link_name_of(shader, linked)));
    for (uint32_t i = 0; i < linked->slots.count; i++) {
        if (linked->slots.items[i].is_pointer)
            add_pointer_attributes(linked, i);
    }
    dx_add_attribute(linked->function, WHOLE_FUNCTION, ATTRIBUTE_NO_UNWIND);
}

static bool is_linked(const Shader *shader, const Function *source) {
    const EntryPoint *entry = entry_point_of(shader, source);
    return entry ? stage_of_model(entry->model) >= KILN_STAGE_RAY_GENERATION
                 : module_find_decoration(shader->module, source->header->result, 0,
                                          (SpvDecoration)DIRECT3D_DIRECTION) != NULL;
}

static void add_function(Shader *shader, const Function *source) {
    const EntryPoint *entry = entry_point_of(shader, source);
    shader->current = source->header;
    Linked linked = {.source = source, .stage = entry ? stage_of_model(entry->model) : KILN_STAGE_LIBRARY};
    (entry ? add_ray_slots : add_function_slots)(shader, &linked);
    declare(shader, &linked);
    ARRAY_PUSH(shader->dx->arena, shader->library->functions, linked);
}

// Any other stage is translated as it is on its own.
static void translate_other_stage(Shader *shader, const EntryPoint *entry) {
    uint32_t first = shader->routines.count;
    shader->current = definition_of(shader, entry->function);
    claim_name(shader, entry->name);
    shader->entry = entry;
    translate_stage(shader);
    shader->entry = NULL;
    for (uint32_t i = first; i < shader->routines.count; i++) {
        Routine *routine = shader->routines.items[i];
        Linked linked = {routine->source, KILN_STAGE_LIBRARY, routine->function, .routine = routine};
        if (i == first) {
            const uint32_t *sizes = stage_wave_sizes(shader);
            linked.stage = routine->stage;
            linked.state = shader->stage_state;
            linked.wave_sizes = sizes[0] | MAX(sizes[0], sizes[1]) << 8;
        }
        ARRAY_PUSH(shader->dx->arena, linked.slots, (LinkedValue){.direction = DIRECTION_OUT});
        ARRAY_PUSH(shader->dx->arena, shader->library->functions, linked);
    }
}

static void translate_linked(Shader *shader, Linked *linked) {
    begin_routine(shader, linked->function);
    const Routine *routine = linked->routine = translate_routine(shader, linked->source, linked->stage);
    if (!has_failed(shader))
        end_routine(shader, routine->exit->predecessors.count ? give_back_outputs(shader, routine->result) : NULL);
}

void translate_library(Shader *shader) {
    enum { FIRST_LIBRARY_MODEL = 3 };
    const Diagnostics *diagnostics = shader->diagnostics;
    Library *library = shader->library = NEW(shader->dx->arena, Library);
    need_model(shader, FIRST_LIBRARY_MODEL, "a library");
    for (const Function *source = shader->module->first_function; source; source = source->next) {
        if (is_linked(shader, source))
            add_function(shader, source);
    }
    FOR_EACH(Linked, linked, library->functions) {
        library->current = linked;
        if (linked->source->first_block && !diagnostics->error_count)
            translate_linked(shader, linked);
    }
    library->current = NULL;
    FOR_EACH(const EntryPoint, entry, shader->module->entry_points) {
        if (stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION && !diagnostics->error_count)
            translate_other_stage(shader, entry);
    }
}

static void receive_arguments(Shader *shader, const Linked *linked) {
    const Instruction *parameter = linked->source->parameters.first;
    for (uint32_t i = 1; i < linked->slots.count; i++) {
        const LinkedValue *slot = &linked->slots.items[i];
        if (!slot->passed.source)
            continue;
        DxValue *value =
            (slot->is_pointer ? read_passed : from_argument)(shader, slot->passed, parameter_of(linked, i));
        if (parameter) {
            shader->notes[parameter->result].value = value;
            parameter = parameter->next;
        } else {
            store_local(shader, pointer_of(shader, slot->variable), value);
        }
    }
}

void begin_library_routine(Shader *shader) {
    if (shader->library && shader->library->current)
        receive_arguments(shader, shader->library->current);
    allocate_queries(shader);
}

static void forget_unused_imports(Library *library) {
    uint32_t kept = 0;
    FOR_EACH(const Linked, linked, library->functions) {
        if (linked->routine || linked->function->global->user)
            library->functions.items[kept++] = *linked;
    }
    library->functions.count = kept;
}

void finish_library(Shader *shader) {
    forget_unused_imports(shader->library);
    FOR_EACH(const Linked, linked, shader->library->functions) {
        shader->stage_state = linked->state;
        shader->current = linked->source->header;
        if (linked->state) {
            finish_stage(shader);
            linked->routine->flags = stage_flags(shader) & ~FLAG_EARLY_DEPTH_STENCIL;
        }
    }
}

static bool is_output(const LinkedValue *slot) {
    return slot->passed.source && slot->direction != DIRECTION_IN;
}

DxValue *give_back_outputs(Shader *shader, DxValue *returned) {
    const Linked *linked = shader->library->current;
    DxValue *result = NULL;
    for (uint32_t i = 0, member = 0; i < linked->slots.count; i++) {
        const LinkedValue *slot = &linked->slots.items[i];
        if (!is_output(slot))
            continue;
        DxValue *value = slot->variable ? load_local(shader, pointer_of(shader, slot->variable))
                                        : dx_extract(shader->dx, returned, member++);
        if (slot->is_pointer)
            write_passed(shader, slot->passed, parameter_of(linked, i), value);
        else
            result = to_argument(shader, slot->passed, value);
    }
    return result;
}

static DxValue *pass_argument(Shader *shader, const LinkedValue *slot, DxValue *value) {
    if (!slot->is_pointer)
        return value ? to_argument(shader, slot->passed, value) : NULL;
    const DxType *type = slot->passed.type;
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY && !is_for_linker(shader))
        dxil_error(shader,
                   "an array of arrays can go to another library's function only in a struct [linked-parameter]");
    DxValue *memory = dx_alloca(shader->dx, slot->passed.type, IS_ZEROED);
    if (slot->direction != DIRECTION_OUT)
        write_passed(shader, slot->passed, memory, value);
    return memory;
}

static DxValue *translate_call(Shader *shader, const Instruction *instruction, const Linked *callee) {
    DxModule *dx = shader->dx;
    uint32_t count = callee->slots.count, first = first_parameter(callee);
    DxValue **arguments = NEW_ARRAY(dx->arena, DxValue *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = pass_argument(shader, &callee->slots.items[i], i ? operand(shader, instruction, i) : NULL);
    DxValue *result = dx_append(dx, &(DxValue){.opcode = OP_CALL,
                                               .flags = HAS_EFFECT,
                                               .count = count - first,
                                               .type = callee->function->type->element->element,
                                               .operands = arguments + first,
                                               .callee = callee->function});
    DxValues outputs = {0};
    for (uint32_t i = 0; i < count; i++) {
        const LinkedValue *slot = &callee->slots.items[i];
        if (is_output(slot))
            ARRAY_PUSH(dx->arena, outputs,
                       slot->is_pointer ? read_passed(shader, slot->passed, arguments[i])
                                        : from_argument(shader, slot->passed, result));
    }
    return outputs.count ? dx_compose(type_for(shader, instruction->type), outputs.items) : result;
}

DxValue *translate_linked_call(Shader *shader, const Instruction *instruction) {
    FOR_EACH(const Linked, callee, shader->library->functions) {
        if (callee->source->header->result == instruction->operands[0])
            return translate_call(shader, instruction, callee);
    }
    return NULL;
}

uint32_t parameter_size(const Linked *linked, uint32_t slot) {
    bool has_it = linked->stage != KILN_STAGE_LIBRARY && slot < linked->slots.count;
    return has_it ? dx_extent(linked->slots.items[slot].passed.type).size : 0;
}
