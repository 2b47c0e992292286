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
        if (definition_of(&shader->lifter, entry->interface.items[i])->operands[0] == (uint32_t)storage)
            return entry->interface.items[i];
    }
    return 0;
}

// Direct3D wants each parameter, though GLSL declares only those that it uses.
Passed unused_parameter(Shader *shader, bool is_attributes) {
    LLVMTypeRef number = LLVMFloatTypeInContext(shader->ir->context);
    LLVMTypeRef member = is_attributes ? LLVMVectorType(number, 2) : number;
    return (Passed){.type = dx_struct(shader, is_attributes ? "struct.Barycentrics" : "struct.Unused", &member, 1)};
}

static void add_ray_slots(Shader *shader, Linked *linked) {
    ARRAY_PUSH(shader->ir->arena, linked->slots, (Slot){.direction = DIRECTION_OUT});
    for (uint32_t i = 0; i < 2 && ray_parameters[linked->stage][i]; i++) {
        Id variable = entry_variable(shader, linked->source, ray_parameters[linked->stage][i]);
        Passed passed = variable ? passed_struct(shader, variable) : unused_parameter(shader, i);
        ARRAY_PUSH(shader->ir->arena, linked->slots,
                   (Slot){passed, i ? DIRECTION_IN : DIRECTION_IN_OUT, true, variable});
    }
}

static Direction direction_of(const Shader *shader, const Function *function, uint32_t slot) {
    return module_find_decoration(shader->module, function->header->result, slot, (SpvDecoration)DIRECT3D_DIRECTION)
        ->values[0];
}

static void add_slot(Shader *shader, Linked *linked, Id type) {
    uint32_t index = linked->slots.count;
    Slot slot = {.passed = passed_type(shader, type, shape_of(shader, linked->source->header->result, index)),
                 .direction = direction_of(shader, linked->source, index)};
    LLVMTypeKind kind = LLVMGetTypeKind(slot.passed.type);
    slot.is_pointer = (index && slot.direction != DIRECTION_IN) || kind == LLVMArrayTypeKind || is_struct(shader, type);
    ARRAY_PUSH(shader->ir->arena, linked->slots, slot);
}

static void add_function_slots(Shader *shader, Linked *linked) {
    if (direction_of(shader, linked->source, 0) == DIRECTION_OUT)
        add_slot(shader, linked, part_type(&shader->lifter, linked->source->header->type, 0));
    else
        ARRAY_PUSH(shader->ir->arena, linked->slots, (Slot){.direction = DIRECTION_OUT});
    FOR_EACH_INSTRUCTION(parameter, linked->source->parameters)
        add_slot(shader, linked, parameter->type);
}

// The first slot that is a parameter in LLVM.
static uint32_t first_parameter(const Linked *linked) {
    return !linked->slots.items[0].is_pointer;
}

static LLVMValueRef parameter_of(const Linked *linked, uint32_t slot) {
    return LLVMGetParam(linked->function, slot - first_parameter(linked));
}

// GLSL's entry point gets the name that HLSL's would have.
static const char *link_name_of(const Shader *shader, const Linked *linked) {
    const Decoration *linkage =
        decoration_of(&shader->lifter, linked->source->header->result, SpvDecorationLinkageAttributes);
    if (linkage)
        return (const char *)linkage->values;
    Buffer name = {.arena = shader->ir->arena};
    buffer_format(&name, "\1?%s@@YAX", entry_point_of(shader, linked->source)->name);
    for (uint32_t i = 1; i < linked->slots.count; i++)
        buffer_format(&name, "U%s@@", LLVMGetStructName(linked->slots.items[i].passed.type) + strlen("struct."));
    buffer_append_text(&name, linked->slots.count > 1 ? "@Z" : "XZ");
    return name.data;
}

static void add_pointer_attributes(const Ir *ir, const Linked *linked, uint32_t index) {
    const Slot *slot = &linked->slots.items[index];
    const char *name = index ? "byref" : "sret";
    LLVMAttributeIndex position = index - first_parameter(linked) + 1;
    LLVMAddAttributeAtIndex(
        linked->function, position,
        LLVMCreateTypeAttribute(ir->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), slot->passed.type));
    if (slot->direction != DIRECTION_IN)
        LLVMAddAttributeAtIndex(linked->function, position, ir_attribute(ir, "noalias", 0));
}

static const char *claim_name(Shader *shader, const char *name) {
    if (LLVMGetNamedFunction(shader->ir->module, name))
        dxil_error(shader, "the library has two functions that the linker would know as '%s' [duplicate-link-name]",
                   name + (*name == '\1'));
    return name;
}

static void declare(Shader *shader, Linked *linked) {
    Ir *ir = shader->ir;
    LLVMTypeRef *types = NEW_ARRAY(ir->arena, LLVMTypeRef, linked->slots.count);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(ir->context);
    for (uint32_t i = 0; i < linked->slots.count; i++) {
        const Slot *slot = &linked->slots.items[i];
        types[i] = slot->is_pointer      ? LLVMPointerTypeInContext(ir->context, 0)
                   : slot->passed.source ? argument_type(shader, slot->passed)
                                         : nothing;
    }
    uint32_t first = first_parameter(linked);
    linked->function = LLVMAddFunction(
        ir->module, claim_name(shader, link_name_of(shader, linked)),
        LLVMFunctionType(first ? types[0] : nothing, types + first, linked->slots.count - first, false));
    ir_add_attribute(ir, linked->function, "nounwind");
    for (uint32_t i = 0; i < linked->slots.count; i++) {
        if (linked->slots.items[i].is_pointer)
            add_pointer_attributes(ir, linked, i);
    }
}

static bool is_linked(const Shader *shader, const Function *source) {
    const EntryPoint *entry = entry_point_of(shader, source);
    return entry ? stage_of_model(entry->model) >= KILN_STAGE_RAY_GENERATION
                 : module_find_decoration(shader->module, source->header->result, 0,
                                          (SpvDecoration)DIRECT3D_DIRECTION) != NULL;
}

static void add_function(Shader *shader, const Function *source) {
    const EntryPoint *entry = entry_point_of(shader, source);
    shader->lifter.current = source->header;
    Linked linked = {.source = source, .stage = entry ? stage_of_model(entry->model) : KILN_STAGE_LIBRARY};
    (entry ? add_ray_slots : add_function_slots)(shader, &linked);
    declare(shader, &linked);
    ARRAY_PUSH(shader->ir->arena, shader->library->functions, linked);
}

// Any other stage is lifted as it is on its own.
static void lift_other_stage(Shader *shader, const EntryPoint *entry) {
    uint32_t first = shader->routines.count;
    shader->lifter.current = definition_of(&shader->lifter, entry->function);
    claim_name(shader, entry->name);
    shader->entry = entry;
    lift_stage(shader);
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
        ARRAY_PUSH(shader->ir->arena, linked.slots, (Slot){.direction = DIRECTION_OUT});
        ARRAY_PUSH(shader->ir->arena, shader->library->functions, linked);
    }
}

void lift_library(Shader *shader) {
    enum { FIRST_LIBRARY_MODEL = 3 };
    const Diagnostics *diagnostics = shader->ir->diagnostics;
    Library *library = shader->library = NEW(shader->ir->arena, Library);
    need_model(shader, FIRST_LIBRARY_MODEL, "a library");
    for (const Function *source = shader->module->first_function; source; source = source->next) {
        if (is_linked(shader, source))
            add_function(shader, source);
    }
    FOR_EACH(Linked, linked, library->functions) {
        library->current = linked;
        if (linked->source->first_block && !diagnostics->error_count)
            linked->routine = lift_routine(shader, linked->source, linked->stage, linked->function);
    }
    library->current = NULL;
    FOR_EACH(const EntryPoint, entry, shader->module->entry_points) {
        if (stage_of_model(entry->model) < KILN_STAGE_RAY_GENERATION && !diagnostics->error_count)
            lift_other_stage(shader, entry);
    }
}

static void receive_arguments(Shader *shader, const Linked *linked) {
    const Instruction *parameter = linked->source->parameters.first;
    for (uint32_t i = 1; i < linked->slots.count; i++) {
        const Slot *slot = &linked->slots.items[i];
        if (!slot->passed.source)
            continue;
        LLVMValueRef value =
            (slot->is_pointer ? read_passed : from_argument)(shader, slot->passed, parameter_of(linked, i));
        if (parameter) {
            shader->lifter.notes[parameter->result].value = value;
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

// The passes may have found that no call is ever reached, and removed the function.
static void forget_unused_imports(const Shader *shader) {
    Library *library = shader->library;
    uint32_t kept = 0;
    FOR_EACH(const Linked, linked, library->functions) {
        LLVMValueRef function =
            linked->routine ? NULL : LLVMGetNamedFunction(shader->ir->module, link_name_of(shader, linked));
        if (linked->routine || (function && LLVMGetFirstUse(function)))
            library->functions.items[kept++] = *linked;
    }
    library->functions.count = kept;
}

void finish_library(Shader *shader) {
    finish_queries(shader);
    if (!shader->library)
        return;
    finish_passed_values(shader);
    forget_unused_imports(shader);
    FOR_EACH(const Linked, linked, shader->library->functions) {
        shader->stage_state = linked->state;
        shader->lifter.current = linked->source->header;
        if (linked->state) {
            finish_stage(shader);
            linked->routine->flags = stage_flags(shader) & ~FLAG_EARLY_DEPTH_STENCIL;
        }
    }
}

static bool is_output(const Slot *slot) {
    return slot->passed.source && slot->direction != DIRECTION_IN;
}

LLVMValueRef give_back_outputs(Shader *shader, LLVMValueRef returned) {
    const Linked *linked = shader->library->current;
    LLVMValueRef result = NULL;
    for (uint32_t i = 0, member = 0; i < linked->slots.count; i++) {
        const Slot *slot = &linked->slots.items[i];
        if (!is_output(slot))
            continue;
        LLVMValueRef value = slot->variable ? load_local(shader, pointer_of(shader, slot->variable))
                                            : ir_extract(shader->ir, returned, member++);
        if (slot->is_pointer)
            write_passed(shader, slot->passed, parameter_of(linked, i), value);
        else
            result = to_argument(shader, slot->passed, value);
    }
    return result;
}

static LLVMValueRef pass_argument(Shader *shader, const Slot *slot, LLVMValueRef value) {
    if (!slot->is_pointer)
        return value ? to_argument(shader, slot->passed, value) : NULL;
    LLVMValueRef memory = add_local(&shader->lifter, slot->passed.type, "");
    if (slot->direction != DIRECTION_OUT)
        write_passed(shader, slot->passed, memory, value);
    return memory;
}

static LLVMValueRef lift_call(Shader *shader, const Instruction *instruction, const Linked *callee) {
    Ir *ir = shader->ir;
    uint32_t count = callee->slots.count, first = first_parameter(callee);
    LLVMValueRef *arguments = NEW_ARRAY(ir->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = pass_argument(shader, &callee->slots.items[i], i ? operand(shader, instruction, i) : NULL);
    LLVMValueRef result = ir_call(ir, callee->function, arguments + first, count - first);
    Values outputs = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Slot *slot = &callee->slots.items[i];
        if (is_output(slot))
            ARRAY_PUSH(ir->arena, outputs,
                       slot->is_pointer ? read_passed(shader, slot->passed, arguments[i])
                                        : from_argument(shader, slot->passed, result));
    }
    return outputs.count ? ir_compose(ir, lift_type(&shader->lifter, instruction->type), outputs.items) : result;
}

LLVMValueRef lift_call_or_return(Shader *shader, const Instruction *instruction) {
    if (instruction->opcode == SpvOpFunctionCall) {
        FOR_EACH(const Linked, callee, shader->library->functions) {
            if (callee->source->header->result == instruction->operands[0])
                return lift_call(shader, instruction, callee);
        }
        return NULL;
    }
    if (!shader->library->current)
        return NULL;
    LLVMValueRef result =
        give_back_outputs(shader, instruction->operand_count ? operand(shader, instruction, 0) : NULL);
    return result ? LLVMBuildRet(shader->ir->builder, result) : LLVMBuildRetVoid(shader->ir->builder);
}

uint32_t parameter_size(const Shader *shader, const Linked *linked, uint32_t slot) {
    bool has_it = linked->stage != KILN_STAGE_LIBRARY && slot < linked->slots.count;
    return has_it ? passed_size(shader, linked->slots.items[slot].passed.type) : 0;
}
