// When statics are initialized, and how long they last. As a rule each entry point and exported function has its own,
// and starts by initializing them. If an exported function uses one that changes, they last from call to call instead.
#include "hlsl/lower/builder.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/lower/variables.h"

#include "ir/direct3d/library.h"
#include "ir/opcodes.h"

void use_statics_with_effects(Lowerer *lowerer) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        Variable *variable = *entry;
        if (variable->kind == VARIABLE_STATIC && !variable->is_in_function && variable->initializer &&
            variable->initializer->has_effects)
            variable_place(lowerer, variable);
    }
}

static bool is_changing_static(Lowerer *lowerer, const Instruction *user, Id id) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        const Place *place = known_place(lowerer, variable);
        if (variable->kind != VARIABLE_STATIC || !place || place->base != id)
            continue;
        if (!variable->declared.type->has_objects)
            return variable->is_written || variable->is_in_function;
        move_to_line(lowerer, user->line);
        if (variable->is_written)
            reject(lowerer,
                   "an exported function cannot use '%s', a static that holds a resource and changes "
                   "[exported-static]",
                   variable->declared.name->text);
    }
    return false;
}

// The function that calls the initializers has no code yet, so it comes here as NULL and is skipped.
static bool uses_changing_statics(Lowerer *lowerer, const Function *function) {
    const Module *module = lowerer->module;
    bool uses = false;
    if (!function || (*id_of_pointer(lowerer, "searched for statics", function, 0))++)
        return false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (instruction->opcode == SpvOpFunctionCall)
                uses |= uses_changing_statics(lowerer, module_id(module, instruction->operands[0])->function);
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                const Instruction *used =
                    operand_is_id(module, instruction, i) ? module_definition(module, instruction->operands[i]) : NULL;
                if (used && used->opcode == SpvOpVariable && used->operands[0] == SpvStorageClassPrivate)
                    uses |= is_changing_static(lowerer, instruction, used->result);
            }
        }
    }
    return uses;
}

static bool must_statics_last(Lowerer *lowerer) {
    const Module *module = lowerer->module;
    bool must_last = false;
    for (const Function *function = module->first_function; function; function = function->next) {
        if (module_find_decoration(module, function->header->result, NO_MEMBER, SpvDecorationLinkageAttributes) &&
            !module_is_entry_point(module, function))
            must_last |= uses_changing_statics(lowerer, function);
    }
    return must_last;
}

static void make_lasting(Lowerer *lowerer, Id variable) {
    mark_value(lowerer, variable, VALUE_LASTING);
    if (lowerer->target->links_by_name)
        decorate_once(lowerer, variable, NO_MEMBER, DIRECT3D_LASTING);
}

// No memory can keep a resource, so a static that holds one is initialized by each function all the same.
static void make_statics_last(Lowerer *lowerer) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        const Place *place = known_place(lowerer, variable);
        if (variable->kind != VARIABLE_STATIC || !place || place->kind != PLACE_MEMORY ||
            variable->declared.type->has_objects)
            continue;
        make_lasting(lowerer, place->base);
        if (variable->initializer && variable->initializer->kind != EXPR_CONSTANT)
            make_lasting(lowerer, initialization_flag(lowerer, variable).base);
    }
}

Place initialization_flag(Lowerer *lowerer, const Variable *variable) {
    Type *boolean = scalar_type(lowerer, SCALAR_BOOL);
    Id *flag = shared_id(lowerer, "initialized", OPERANDS(known_place(lowerer, variable)->base));
    if (!*flag)
        *flag = add_variable(lowerer, SpvStorageClassPrivate, lower_type(lowerer, boolean), NULL,
                             constant_bits(lowerer, boolean, true));
    return memory_place(*flag, boolean, (Storage){.class = SpvStorageClassPrivate});
}

Label begin_once(Lowerer *lowerer, Place is_due) {
    Label merge = begin_if(lowerer, load(lowerer, is_due));
    store(lowerer, is_due, constant_null(lowerer, is_due.type));
    return merge;
}

static void call_initializer(Lowerer *lowerer, const LoweredFunction *function) {
    const Variable *variable = function->initialized;
    bool lasts = module_definition(lowerer->module, known_place(lowerer, variable)->base)->flags & VALUE_LASTING;
    Label merge = lasts ? begin_once(lowerer, initialization_flag(lowerer, variable)) : (Label){0};
    emit(lowerer, SpvOpFunctionCall, &lowerer->types->void_type, OPERANDS(function->id));
    if (lasts)
        end_if(lowerer, &merge);
}

void lower_initializers_caller(Lowerer *lowerer, Id id) {
    if (must_statics_last(lowerer))
        make_statics_last(lowerer);
    Map functions = {.arena = lowerer->arena};
    FOR_EACH(LoweredFunction *, function, lowerer->functions) {
        if ((*function)->initialized)
            map_entry(&functions, (Bytes){(const char *)&(*function)->initialized, sizeof(Variable *)})->value =
                *function;
    }
    begin_function(lowerer, id, lower_type(lowerer, &lowerer->types->void_type), NULL, 0, NULL);
    FOR_EACH(Variable *, variable, lowerer->program->initialized) {
        const LoweredFunction *function = map_get(&functions, (Bytes){(const char *)variable, sizeof *variable});
        if (function)
            call_initializer(lowerer, function);
    }
    end_function(lowerer);
}
