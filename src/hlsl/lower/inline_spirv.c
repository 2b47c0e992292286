// Inline SPIR-V: instructions, types, decorations and capabilities that the source spells out.
#include "hlsl/lower/operation.h"

#include "hlsl/lower/builder.h"
#include "hlsl/lower/expressions.h"
#include "hlsl/lower/places.h"
#include "hlsl/lower/spirv_types.h"
#include "hlsl/walk.h"
#include "ir/opcodes.h"

static void append_literal(Lowerer *lowerer, Words *operands, Constant value, Scalar scalar) {
    uint32_t words[2], count = literal_words(value, scalar, words);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(lowerer->arena, *operands, words[i]);
}

// The passes take every operand of an opcode that they do not know for an id.
static void wrap_literals_as_ids(Lowerer *lowerer, uint32_t opcode, Words *operands, uint32_t first) {
    for (uint32_t i = first; i < operands->count && !opcode_info(opcode); i++) {
        Id holder = module_new_id(lowerer->module);
        instruction_create(lowerer->module, SpvOpNop, 0, holder, OPERANDS(operands->items[i]));
        operands->items[i] = holder;
    }
}

static bool is_spelled(const Type *type, const char *name) {
    return type->kind == TYPE_SPIRV && text_equal(type->record->name, name);
}

// An image's access is optional, and so is the encoding that newer grammars give a float.
static uint32_t required_type_operands(uint32_t opcode) {
    return opcode == SpvOpTypeFloat ? 1 : opcode_info(opcode)->fixed_count - (opcode == SpvOpTypeImage);
}

// The operands are checked here, since the passes assume that a type which the grammar knows has all of its operands.
static Id intern_type(Lowerer *lowerer, uint32_t opcode, Words operands) {
    const OpcodeInfo *info = opcode_info(opcode);
    if (opcode > UINT16_MAX || (info && (!text_starts_with(opcode_name(opcode), "OpType") || !info->has_result ||
                                         operands.count < required_type_operands(opcode))))
        reject(lowerer, "the SPIR-V instruction %u is not a type with these operands [inline-spirv-type]", opcode);
    return module_intern(lowerer->module, opcode, 0, operands.items, operands.count);
}

typedef struct Definition {
    uint32_t number;
    const Expr *call;
} Definition;

static void find_definition(void *context, const Expr *expr, const Expr *parent, uint32_t index) {
    (void)parent, (void)index;
    Definition *definition = context;
    const Attribute *attribute =
        expr->kind == EXPR_CALL ? find_attribute(expr->function->declared.attributes, "vk::ext_type_def") : NULL;
    if (attribute && attribute_number(attribute, 0) == definition->number && !definition->call)
        definition->call = expr;
}

static bool append_operand(Lowerer *lowerer, Words *operands, uint32_t opcode, const Variable *parameter,
                           const Expr *argument);

// A vk::ext_type is defined by a call of its vk::ext_type_def function, which may come after its first use.
static Id defined_type(Lowerer *lowerer, uint32_t number) {
    Definition definition = {number, NULL};
    FOR_EACH(FunctionDecl *, function, lowerer->program->functions)
        walk_statements((*function)->body, find_definition, &definition);
    const Expr *call = definition.call;
    Id *is_open = shared_id(lowerer, "defining", OPERANDS(number));
    if (!call || *is_open)
        reject(lowerer,
               "vk::ext_type<%u> needs a call of its vk::ext_type_def function that does not rest on it "
               "[inline-spirv-type]",
               number);
    *is_open = true;
    uint32_t opcode = attribute_number(find_attribute(call->function->declared.attributes, "vk::ext_type_def"), 1);
    Words operands = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        if (is_spelled(argument->type, "ext_type"))
            ARRAY_PUSH(lowerer->arena, operands, lower_type(lowerer, argument->type));
        else if (argument->kind == EXPR_CONSTANT)
            append_operand(lowerer, &operands, opcode, call->function->parameters.items[i], argument);
        else
            reject(lowerer, "the operands of vk::ext_type<%u> must be constants and such types [inline-spirv-argument]",
                   number);
    }
    *is_open = false;
    apply_requirements(lowerer, call->function->declared.attributes);
    return intern_type(lowerer, opcode, operands);
}

Id spelled_type(Lowerer *lowerer, const Type *type) {
    const TemplateArguments *arguments = &type->record->arguments;
    if (is_spelled(type, "ext_type"))
        return defined_type(lowerer, (uint32_t)arguments->items[0].number.bits);
    if (!is_spelled(type, "SpirvType") && !is_spelled(type, "SpirvOpaqueType"))
        reject(lowerer, "a vk::%s can only be an operand of a SPIR-V type [inline-spirv-type]", type->record->name);
    uint32_t opcode = (uint32_t)arguments->items[0].number.bits;
    Words operands = {0};
    FOR_EACH(const TemplateArgument, argument, *arguments) {
        bool is_literal = is_spelled(argument->type, "Literal");
        const Type *constant = is_literal ? argument->type->record->arguments.items[0].type : argument->type;
        if (argument->is_number)
            continue;
        if (!is_spelled(constant, "integral_constant")) {
            ARRAY_PUSH(lowerer->arena, operands, lower_type(lowerer, argument->type));
            continue;
        }
        const TemplateArgument *parts = constant->record->arguments.items;
        uint32_t first = operands.count;
        if (is_literal) {
            append_literal(lowerer, &operands, parts[1].number, parts[0].type->scalar);
            wrap_literals_as_ids(lowerer, opcode, &operands, first);
        } else {
            ARRAY_PUSH(lowerer->arena, operands, constant_of(lowerer, parts[0].type, &parts[1].number));
        }
    }
    return intern_type(lowerer, opcode, operands);
}

// Returns whether the operand is a literal.
static bool append_operand(Lowerer *lowerer, Words *operands, uint32_t opcode, const Variable *parameter,
                           const Expr *argument) {
    const Attribute *attributes = parameter->declared.attributes;
    if (find_attribute(attributes, "vk::ext_reference")) {
        if (argument->kind > EXPR_CONTENTS || argument->kind < EXPR_VARIABLE)
            reject(lowerer, "the argument of a vk::ext_reference parameter must be a variable [inline-spirv-argument]");
        Place place = in_memory(lowerer, lower_place(lowerer, argument));
        ARRAY_PUSH(lowerer->arena, *operands, place_pointer(lowerer, &place));
    } else if (find_attribute(attributes, "vk::ext_literal")) {
        uint32_t first = operands->count;
        if (argument->kind != EXPR_CONSTANT || argument->type->kind != TYPE_SCALAR)
            reject(lowerer,
                   "the argument of a vk::ext_literal parameter must be a constant scalar [inline-spirv-argument]");
        append_literal(lowerer, operands, argument->values[0], argument->type->scalar);
        wrap_literals_as_ids(lowerer, opcode, operands, first);
        return true;
    } else {
        ARRAY_PUSH(lowerer->arena, *operands, lower_value(lowerer, argument));
    }
    return false;
}

static bool ends_invocation(uint32_t opcode) {
    return opcode == SpvOpKill || opcode == SpvOpUnreachable || opcode == SpvOpTerminateInvocation ||
           opcode == SpvOpIgnoreIntersectionKHR || opcode == SpvOpTerminateRayKHR || opcode == SpvOpEmitMeshTasksEXT;
}

// Declarations, functions and branches, on whose form the passes rely.
static bool is_structural(uint32_t opcode) {
    return (opcode > SpvOpUndef && opcode < SpvOpConstantTrue && opcode != SpvOpExtInst) ||
           (opcode >= SpvOpFunction && opcode <= SpvOpVariable) ||
           (opcode >= SpvOpDecorate && opcode <= SpvOpGroupMemberDecorate) ||
           (opcode >= SpvOpPhi && opcode <= SpvOpReturnValue && opcode != SpvOpKill);
}

// `literals` has a flag for each operand.
static bool fits_grammar(const Lowerer *lowerer, uint32_t opcode, Words operands, Words literals, const Type *result) {
    const OpcodeInfo *info = opcode_info(opcode);
    if (!info)
        return opcode <= UINT16_MAX;
    // A last literal, such as the mask of an image instruction, may be left out.
    bool ends_in_literal = info->fixed_count && info->literal_mask >> (info->fixed_count - 1) & 1;
    if (operands.count + ends_in_literal < info->fixed_count || (!info->has_type && result->kind != TYPE_VOID))
        return false;
    Instruction sample = {.opcode = opcode, .operands = operands.items, .operand_count = operands.count};
    for (uint32_t i = 0; i < operands.count; i++) {
        if (operand_is_id(lowerer->module, &sample, i) == literals.items[i])
            return false;
    }
    return true;
}

Id lower_inline_instruction(Lowerer *lowerer, const Expr *call, const Attribute *instruction) {
    uint32_t opcode = attribute_number(instruction, 0), first = call->function->self != NULL;
    Words operands = {0}, literals = {0};
    if (instruction->arguments.count > 1 && *attribute_text(instruction, 1)) {
        ARRAY_PUSH(lowerer->arena, operands, module_import(lowerer->module, attribute_text(instruction, 1)));
        ARRAY_PUSH(lowerer->arena, operands, opcode);
        ARRAY_PUSH(lowerer->arena, literals, false);
        ARRAY_PUSH(lowerer->arena, literals, true);
        opcode = SpvOpExtInst;
    }
    if (is_structural(opcode))
        reject_unsupported(lowerer, "the SPIR-V instruction %u in vk::ext_instruction [inline-spirv-instruction]",
                           opcode);
    for (uint32_t i = first; i < call->operand_count; i++) {
        bool is_literal =
            append_operand(lowerer, &operands, opcode, call->function->parameters.items[i - first], call->operands[i]);
        while (literals.count < operands.count)
            ARRAY_PUSH(lowerer->arena, literals, is_literal);
    }
    if (!fits_grammar(lowerer, opcode, operands, literals, call->type))
        reject(lowerer, "the function does not fit the SPIR-V instruction %u [inline-spirv-instruction]", opcode);
    if (ends_invocation(opcode)) {
        emit_exit(lowerer, opcode, operands.items, operands.count);
        return 0;
    }
    if (opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp)
        return module_add_global(lowerer->module, opcode, lower_type(lowerer, call->type), operands.items,
                                 operands.count);
    const OpcodeInfo *info = opcode_info(opcode);
    bool has_result = info ? info->has_type : call->type->kind != TYPE_VOID;
    Id result =
        emit_raw(lowerer, opcode, has_result ? lower_type(lowerer, call->type) : 0, operands.items, operands.count)
            ->result;
    if (result)
        apply_decorations(lowerer, result, NO_MEMBER, call->function->declared.attributes);
    return result;
}

void apply_requirements(Lowerer *lowerer, const Attribute *list) {
    for (; list; list = list->next) {
        if (text_equal(list->name, "vk::ext_capability"))
            module_require_capability(lowerer->module, attribute_number(list, 0));
        else if (text_equal(list->name, "vk::ext_extension"))
            module_require_extension(lowerer->module, attribute_text(list, 0));
        else if (text_equal(list->name, "vk::spvexecutionmode"))
            require_execution_mode(lowerer, SpvOpExecutionMode, OPERANDS(attribute_number(list, 0)));
    }
}

static void decorate(Lowerer *lowerer, Id id, uint32_t member, const Attribute *attribute, SpvOp opcode) {
    Words values = {0};
    for (uint32_t i = 1; i < attribute->arguments.count; i++) {
        const Expr *argument = attribute->arguments.items[i];
        if (opcode == SpvOpDecorateString)
            words_append_text(lowerer->arena, &values, bytes_of(argument->text));
        else if (opcode == SpvOpDecorateId)
            ARRAY_PUSH(lowerer->arena, values, lower_value(lowerer, argument));
        else
            append_literal(lowerer, &values, argument->values[0], argument->type->scalar);
    }
    module_decorate(lowerer->module, id, member, attribute_number(attribute, 0), values.items, values.count)->opcode =
        opcode;
}

void apply_decorations(Lowerer *lowerer, Id id, uint32_t member, const Attribute *list) {
    apply_requirements(lowerer, list);
    for (; list; list = list->next) {
        if (text_equal(list->name, "vk::ext_decorate"))
            decorate(lowerer, id, member, list, SpvOpDecorate);
        else if (text_equal(list->name, "vk::ext_decorate_id"))
            decorate(lowerer, id, member, list, SpvOpDecorateId);
        else if (text_equal(list->name, "vk::ext_decorate_string"))
            decorate(lowerer, id, member, list, SpvOpDecorateString);
    }
}
