// Global variables: stage variables and shared memory as LLVM's globals, descriptors as handles, built-ins as calls.
#include "ir/names.h"
#include "llvm/lift/lifter.h"

static Id pointee_of(const Lifter *lifter, const Instruction *variable) {
    return definition_of(lifter, variable->type)->operands[1];
}

static bool is_descriptor(const Lifter *lifter, const Instruction *variable) {
    return variable->operands[0] == SpvStorageClassUniform || variable->operands[0] == SpvStorageClassStorageBuffer ||
           points_to_handles(lifter, definition_of(lifter, variable->type));
}

static uint32_t decoration_value(const Lifter *lifter, Id id, SpvDecoration kind) {
    const Decoration *decoration = decoration_of(lifter, id, kind);
    return decoration ? decoration->values[0] : 0;
}

static uint32_t count_members_with(const Lifter *lifter, Id type, SpvDecoration kind) {
    uint32_t count = 0;
    for (const Decoration *item = module_id(lifter->module, type)->decorations; item; item = item->next)
        count += item->kind == kind && item->member != NO_MEMBER;
    return count;
}

// Decorations that the IR says in another way, or that only name things.
static bool is_said_otherwise(SpvDecoration kind) {
    static const SpvDecoration kinds[] = {
        SpvDecorationDescriptorSet,     SpvDecorationBinding,   SpvDecorationUserSemantic, SpvDecorationUserTypeGOOGLE,
        SpvDecorationLinkageAttributes, SpvDecorationAlignment, SpvDecorationConstant};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kind == kinds[i])
            return true;
    return false;
}

static LLVMValueRef decoration_node(Lifter *lifter, const Decoration *decoration) {
    Values items = {0};
    if (decoration->member != NO_MEMBER)
        ARRAY_PUSH(lifter->arena, items, ir_number(lifter->ir, decoration->member));
    ARRAY_PUSH(lifter->arena, items, ir_number(lifter->ir, decoration->kind));
    for (uint32_t i = 0; i < decoration->value_count; i++)
        ARRAY_PUSH(lifter->arena, items, ir_number(lifter->ir, decoration->values[i]));
    return ir_node(lifter->ir, items.items, items.count);
}

static Values decoration_nodes(Lifter *lifter, Id id, bool of_members) {
    const Instruction *definition = definition_of(lifter, id);
    // Only the fragment stage's input decides how a value is interpolated, and Clang marks no output as flat.
    bool is_output = definition->opcode == SpvOpVariable && definition->operands[0] == SpvStorageClassOutput;
    Values nodes = {0};
    for (const Decoration *item = module_id(lifter->module, id)->decorations; item; item = item->next)
        if ((item->member != NO_MEMBER) == of_members && item->opcode == SpvOpDecorate &&
            !is_said_otherwise(item->kind) && !(is_output && item->kind == SpvDecorationFlat))
            ARRAY_PUSH(lifter->arena, nodes, decoration_node(lifter, item));
    return nodes;
}

static void attach_list(Lifter *lifter, LLVMValueRef value, const char *kind, Values nodes) {
    if (nodes.count)
        ir_attach(lifter->ir, value, kind, ir_node(lifter->ir, nodes.items, nodes.count));
}

static const char *variable_name(const Lifter *lifter, Id variable) {
    const HlslFacts *facts = module_id(lifter->module, variable)->facts;
    const Decoration *semantic = decoration_of(lifter, variable, SpvDecorationUserSemantic);
    const Decoration *linkage = decoration_of(lifter, variable, SpvDecorationLinkageAttributes);
    if (facts && facts->semantic)
        return decoration_of(lifter, variable, SpvDecorationBuiltIn) && !facts->semantic_index
                   ? facts->semantic
                   : text_format(lifter->arena, "%s%u", facts->semantic, facts->semantic_index);
    if (linkage || (semantic && !lifter->is_kernel))
        return (const char *)(linkage ? linkage : semantic)->values;
    const char *name = facts && facts->name ? facts->name : name_of(lifter, variable);
    const Decoration *builtin = decoration_of(lifter, variable, SpvDecorationBuiltIn);
    if (!*name && builtin && builtin_name(builtin->values[0]))
        return builtin_name(builtin->values[0]);
    return *name ? name : name_of(lifter, innermost_type(lifter, pointee_of(lifter, definition_of(lifter, variable))));
}

bool is_bare_array(const Lifter *lifter, Id block) {
    const Instruction *definition = definition_of(lifter, block);
    const Decoration *offset = module_find_decoration(lifter->module, block, 0, SpvDecorationOffset);
    return definition->operand_count == 1 && offset && !offset->values[0] &&
           definition_of(lifter, definition->operands[0])->opcode == SpvOpTypeRuntimeArray;
}

static LLVMTypeRef buffer_type(Lifter *lifter, const Instruction *variable, Id block) {
    const LiftedLayout *layout = lifted_layout(lifter, block);
    LLVMTypeRef content = is_bare_array(lifter, block) ? layout->fields[0].layout->type : layout->type;
    bool is_storage =
        variable->operands[0] == SpvStorageClassStorageBuffer || decoration_of(lifter, block, SpvDecorationBufferBlock);
    bool is_read_only =
        decoration_of(lifter, variable->result, SpvDecorationNonWritable) ||
        count_members_with(lifter, block, SpvDecorationNonWritable) >= definition_of(lifter, block)->operand_count;
    unsigned numbers[] = {is_storage ? SpvStorageClassStorageBuffer : SpvStorageClassUniform,
                          is_storage && !is_read_only};
    return LLVMTargetExtTypeInContext(lifter->ir->context, "spirv.VulkanBuffer", &content, 1, numbers, 2);
}

// 0 if it is unbounded.
static uint32_t descriptor_count(Lifter *lifter, Id type) {
    const Instruction *definition = definition_of(lifter, type);
    if (definition->opcode != SpvOpTypeArray)
        return definition->opcode != SpvOpTypeRuntimeArray;
    return (uint32_t)fixed_value(lifter, definition->operands[1]) * descriptor_count(lifter, definition->operands[0]);
}

static LLVMValueRef name_constant(Lifter *lifter, Id variable) {
    LLVMValueRef *global = &lifter->notes[variable].value;
    if (*global)
        return *global;
    const char *name = variable_name(lifter, variable);
    return *global = add_handle_name(lifter->ir, *name ? name : text_format(lifter->arena, "resource%u", variable));
}

// LLVM's passes drop what is attached to a call, so what belongs to the resource hangs on its name.
static void describe_resource(Lifter *lifter, const Instruction *variable) {
    Ir *ir = lifter->ir;
    LLVMValueRef name = name_constant(lifter, variable->result);
    Values decorations = decoration_nodes(lifter, variable->result, false);
    Id element = innermost_type(lifter, pointee_of(lifter, variable));
    if (count_members_with(lifter, element, SpvDecorationCoherent) &&
        !decoration_of(lifter, variable->result, SpvDecorationCoherent))
        ARRAY_PUSH(lifter->arena, decorations, ir_node(ir, VALUES(ir_number(ir, SpvDecorationCoherent))));
    attach_list(lifter, name, "kiln.decorations", decorations);
    const HlslFacts *facts = module_id(lifter->module, variable->result)->facts;
    if (facts && facts->register_class)
        ir_attach(ir, name, "kiln.register",
                  ir_node(ir, VALUES(ir_text_node(ir, facts->type_name ? facts->type_name : ""),
                                     ir_text_node(ir, (char[]){facts->register_class, 0}),
                                     facts->has_register ? ir_number(ir, facts->register_index) : NULL,
                                     ir_number(ir, facts->register_space))));
}

LLVMValueRef make_handle(Lifter *lifter, LiftedPlace place) {
    Ir *ir = lifter->ir;
    const Instruction *variable = definition_of(lifter, place.resource);
    bool is_buffer = variable->operands[0] != SpvStorageClassUniformConstant;
    return call_llvm_intrinsic(
        lifter, HANDLE_FROM_BINDING,
        is_buffer ? buffer_type(lifter, variable, place.type) : lift_type(lifter, place.type),
        VALUES(ir_number(ir, decoration_value(lifter, place.resource, SpvDecorationDescriptorSet)),
               ir_number(ir, decoration_value(lifter, place.resource, SpvDecorationBinding)),
               ir_number(ir, descriptor_count(lifter, pointee_of(lifter, variable))),
               place.index ? place.index : ir_number(ir, 0), name_constant(lifter, place.resource)));
}

static const char *builtin_intrinsic(SpvBuiltIn builtin) {
    switch (builtin) {
    case SpvBuiltInGlobalInvocationId: return "llvm.spv.thread.id";
    case SpvBuiltInWorkgroupId: return "llvm.spv.group.id";
    case SpvBuiltInLocalInvocationId: return "llvm.spv.thread.id.in.group";
    case SpvBuiltInLocalInvocationIndex: return "llvm.spv.flattened.thread.id.in.group";
    case SpvBuiltInNumWorkgroups: return "llvm.spv.num.workgroups";
    case SpvBuiltInSubgroupSize: return "llvm.spv.subgroup.size";
    case SpvBuiltInNumSubgroups: return "llvm.spv.num.subgroups";
    case SpvBuiltInSubgroupId: return "llvm.spv.subgroup.id";
    case SpvBuiltInSubgroupLocalInvocationId: return "llvm.spv.subgroup.local.invocation.id";
    default: return NULL;
    }
}

// Only Vulkan's rules fix the type of a built-in, and a module need not have met them.
static bool has_usual_type(Lifter *lifter, SpvBuiltIn builtin, LLVMTypeRef type) {
    if (lifter->is_kernel)
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind || LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    bool has_lanes = builtin == SpvBuiltInGlobalInvocationId || builtin == SpvBuiltInWorkgroupId ||
                     builtin == SpvBuiltInLocalInvocationId || builtin == SpvBuiltInNumWorkgroups;
    return type == (has_lanes ? LLVMVectorType(lifter->ir->i32, 3) : lifter->ir->i32);
}

// The function that gives the variable's value, or NULL if it is memory.
static const char *builtin_reader(Lifter *lifter, const Instruction *variable) {
    const Decoration *builtin = decoration_of(lifter, variable->result, SpvDecorationBuiltIn);
    if (!builtin || !builtin_name(builtin->values[0]) ||
        !has_usual_type(lifter, builtin->values[0], lift_type(lifter, pointee_of(lifter, variable))))
        return NULL;
    return lifter->is_kernel ? text_format(lifter->arena, CALL_PREFIX "BuiltIn%s", builtin_name(builtin->values[0]))
                             : builtin_intrinsic(builtin->values[0]);
}

static LLVMValueRef read_builtin(Lifter *lifter, const char *reader, LLVMTypeRef type) {
    LLVMValueRef lanes[16];
    uint32_t lane_count = ir_part_count(type), has_lanes = lane_count > 0;
    for (uint32_t i = 0; i < MAX(lane_count, 1u); i++) {
        CallArgument lane = {.value = ir_number(lifter->ir, i)};
        lanes[i] =
            lifter->is_kernel
                ? call_builtin(lifter, reader, ir_scalar_type(type), (LiftedArguments){&lane, has_lanes, 1}, true)
                : call_llvm_intrinsic(lifter, reader, has_lanes ? ir_scalar_type(type) : NULL, &lane.value, has_lanes);
    }
    return has_lanes ? ir_compose(lifter->ir, type, lanes) : lanes[0];
}

LiftedPlace global_place(Lifter *lifter, const Instruction *variable) {
    LiftedPlace place = {.type = pointee_of(lifter, variable)};
    place.is_volatile = decoration_of(lifter, variable->result, SpvDecorationVolatile) ||
                        count_members_with(lifter, innermost_type(lifter, place.type), SpvDecorationVolatile);
    const char *reader = builtin_reader(lifter, variable);
    if (reader) {
        place.value = read_builtin(lifter, reader, lift_type(lifter, place.type));
    } else if (is_descriptor(lifter, variable)) {
        place.resource = variable->result;
    } else {
        place.pointer = lifter->notes[variable->result].value;
        place.layout = has_explicit_layout(lifter, variable->operands[0]) ? lifted_layout(lifter, place.type) : NULL;
    }
    return place;
}

static void describe_stage_variable(Lifter *lifter, const Instruction *variable, LLVMValueRef global) {
    Ir *ir = lifter->ir;
    Id type = pointee_of(lifter, variable);
    LLVMSetThreadLocal(global, true);
    LLVMSetGlobalConstant(global, variable->operands[0] == SpvStorageClassInput);
    attach_list(lifter, global, "kiln.member_decorations",
                decoration_nodes(lifter, innermost_type(lifter, type), true));
    if (is_signed(lifter, type))
        ir_attach(ir, global, "kiln.signed", ir_node(ir, NULL, 0));
    const HlslFacts *facts = module_id(lifter->module, variable->result)->facts;
    if (facts && facts->semantic)
        ir_attach(ir, global, "kiln.semantic",
                  ir_node(ir, VALUES(ir_text_node(ir, facts->semantic), ir_number(ir, facts->semantic_index))));
}

static void declare_global(Lifter *lifter, const Instruction *variable) {
    SpvStorageClass storage = variable->operands[0];
    Id id = variable->result, pointee = pointee_of(lifter, variable);
    LLVMTypeRef type =
        has_explicit_layout(lifter, storage) ? lifted_layout(lifter, pointee)->type : lift_type(lifter, pointee);
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(lifter->ir->module, type, variable_name(lifter, id), address_space_of(storage));
    lifter->notes[id].value = global;
    attach_list(lifter, global, "spirv.Decorations", decoration_nodes(lifter, id, false));
    if (decoration_of(lifter, id, SpvDecorationAlignment))
        LLVMSetAlignment(global, decoration_value(lifter, id, SpvDecorationAlignment));
    LLVMSetGlobalConstant(global, storage == SpvStorageClassUniformConstant ||
                                      decoration_of(lifter, id, SpvDecorationConstant));
    const Decoration *linkage = decoration_of(lifter, id, SpvDecorationLinkageAttributes);
    if (lifter->is_kernel || storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup) {
        if (!linkage || linkage->values[linkage->value_count - 1] != SpvLinkageTypeImport)
            LLVMSetInitializer(global,
                               storage == SpvStorageClassCrossWorkgroup ? LLVMConstNull(type) : LLVMGetUndef(type));
        LLVMSetLinkage(global, linkage ? LLVMExternalLinkage : LLVMInternalLinkage);
        return;
    }
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    LLVMSetExternallyInitialized(global, storage != SpvStorageClassOutput);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        describe_stage_variable(lifter, variable, global);
}

static void initialize_global(Lifter *lifter, const Instruction *variable) {
    LLVMValueRef first_value = value_of(lifter, variable->operands[1]);
    if (LLVMIsConstant(first_value))
        LLVMSetInitializer(lifter->notes[variable->result].value, first_value);
    else
        ir_fail(lifter->ir, KILN_SEVERITY_UNSUPPORTED,
                "lifting '%s', whose first value is no constant in LLVM IR [cannot-lift]",
                variable_name(lifter, variable->result));
}

static void declare_globals(Lifter *lifter, bool inputs) {
    FOR_EACH_INSTRUCTION(global, lifter->module->globals) {
        if (global->opcode != SpvOpVariable || (global->operands[0] == SpvStorageClassInput) != inputs ||
            builtin_reader(lifter, global))
            continue;
        if (is_descriptor(lifter, global))
            describe_resource(lifter, global);
        else
            declare_global(lifter, global);
    }
}

void lift_global_variables(Lifter *lifter) {
    // Attachments are printed in the order in which their kinds were first named, and Clang's has to come first.
    LLVMGetMDKindIDInContext(lifter->ir->context, "spirv.Decorations", strlen("spirv.Decorations"));
    declare_globals(lifter, true);
    declare_globals(lifter, false);
    FOR_EACH_INSTRUCTION(global, lifter->module->globals)
        if (global->opcode == SpvOpVariable && global->operand_count > 1 && !is_descriptor(lifter, global))
            initialize_global(lifter, global);
}
