#include "hlsl/lower/linkage.h"

#include "container/root_signature.h"
#include "hlsl/check/libraries.h"
#include "hlsl/lower/debug_info.h"
#include "spirv/opcodes.h"

static void add_shape(Lowerer *lowerer, Id id, uint32_t member, Type *type, bool by_columns) {
    const Type *inner = type_without_arrays(type);
    if (inner->kind == TYPE_VECTOR || inner->kind == TYPE_MATRIX)
        module_decorate(lowerer->module, id, member, (SpvDecoration)DIRECT3D_SHAPE,
                        OPERANDS(inner->kind == TYPE_MATRIX ? inner->rows : 0, inner->columns, by_columns));
    describe_passed_type(lowerer, type);
}

static bool uses_payload_qualifiers(const HlslOptions *options) {
    return options->payload_qualifiers ? options->payload_qualifiers == HLSL_QUALIFIERS_ON
                                       : options->shader_model >= SHADER_MODEL_6(7);
}

// A member that is a payload itself has the qualifiers of its own members.
static void add_payload_access(Lowerer *lowerer, Id id, const Field *field) {
    const Declared *declared = &field->declared;
    const Record *record = declared->type->kind == TYPE_STRUCT ? declared->type->record : NULL;
    bool is_payload = record && record->is_ray_payload;
    if (!field->is_base && declared->has_payload_access == is_payload) {
        lowerer->location = declared->location;
        reject(lowerer,
               is_payload ? "'%s' is a [raypayload] struct, so it cannot have qualifiers of its own"
                          : "'%s' is in a [raypayload] struct, so it needs read() and write() qualifiers",
               declared->name->text);
    }
    module_decorate(lowerer->module, id, field->member, (SpvDecoration)DIRECT3D_PAYLOAD_ACCESS,
                    OPERANDS(declared->payload_access));
}

void describe_passed_type(Lowerer *lowerer, Type *type) {
    type = type_without_arrays(type);
    if (type->kind != TYPE_STRUCT)
        return;
    Id id = lower_type(lowerer, type);
    if ((*shared_id(lowerer, "described", OPERANDS(id)))++)
        return;
    FOR_EACH(Field *const, entry, type->record->fields) {
        const Field *field = *entry;
        if (field->bit_offset)
            continue;
        add_shape(lowerer, id, field->member, field->declared.type, !is_row_major(field));
        if (type->record->is_ray_payload && uses_payload_qualifiers(lowerer->options))
            add_payload_access(lowerer, id, field);
    }
}

void set_link_name(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name) {
    Words words = {0};
    words_append_text(lowerer->arena, &words, bytes_of(link_name(lowerer->arena, function, name)));
    ARRAY_PUSH(lowerer->arena, words, function->body ? SpvLinkageTypeExport : SpvLinkageTypeImport);
    module_decorate(lowerer->module, id, NO_MEMBER, SpvDecorationLinkageAttributes, words.items, words.count);
}

// Slot 0 is the result, and slot N the Nth parameter.
static const Declared *slot_at(const FunctionDecl *function, uint32_t slot) {
    return slot ? &function->parameters.items[slot - 1]->declared : &function->declared;
}

static bool is_returned(const FunctionDecl *function, uint32_t slot) {
    return slot ? slot_at(function, slot)->modifiers & MODIFIER_OUT : function->declared.type->kind != TYPE_VOID;
}

static void describe_slot(Lowerer *lowerer, Id id, const FunctionDecl *function, uint32_t slot) {
    const Declared *declared = slot_at(function, slot);
    Type *type = declared->type;
    if (type->has_objects || (type->kind > TYPE_STRUCT && type->kind != TYPE_VOID) ||
        (type->kind == TYPE_ARRAY && !type->length) || declared->modifiers & MODIFIER_GROUPSHARED) {
        lowerer->location = declared->location;
        reject(lowerer,
               "'%s' is linked between libraries, so it can take and return only numbers, and structs and "
               "sized arrays of them",
               function->declared.name->text);
    }
    bool is_row_major = declared->modifiers & MODIFIER_ROW_MAJOR ||
                        (lowerer->options->row_major && !(declared->modifiers & MODIFIER_COLUMN_MAJOR));
    add_shape(lowerer, id, slot, type, !is_row_major);
    Direction direction = !is_returned(function, slot)                ? DIRECTION_IN
                          : slot && declared->modifiers & MODIFIER_IN ? DIRECTION_IN_OUT
                                                                      : DIRECTION_OUT;
    module_decorate(lowerer->module, id, slot, (SpvDecoration)DIRECT3D_DIRECTION, OPERANDS(direction));
}

// Begins the function, and gives its parameters.
static Id *begin_linked_function(Lowerer *lowerer, Id id, const FunctionDecl *function, const char *name) {
    uint32_t count = function->parameters.count;
    Id *types = NEW_ARRAY(lowerer->arena, Id, count + 1), *parameters = NEW_ARRAY(lowerer->arena, Id, count);
    Words returned = {0};
    for (uint32_t slot = 0; slot <= count; slot++) {
        describe_slot(lowerer, id, function, slot);
        types[slot] = lower_type(lowerer, slot_at(function, slot)->type);
        if (is_returned(function, slot))
            ARRAY_PUSH(lowerer->arena, returned, types[slot]);
    }
    Id result = returned.count ? module_add_global(lowerer->module, SpvOpTypeStruct, 0, returned.items, returned.count)
                               : types[0];
    begin_function(lowerer, id, result, types + 1, count, parameters);
    module_id(lowerer->module, id)->name = name;
    lowerer->function->header->line = lowerer->line;
    set_link_name(lowerer, id, function, name);
    return parameters;
}

void lower_export(Lowerer *lowerer, FunctionDecl *function, const char *name, Id initializer) {
    Id id = module_new_id(lowerer->module);
    uint32_t count = function->parameters.count;
    debug_enter_function(lowerer, function);
    move_to(lowerer, function->declared.location);
    const Id *parameters = begin_linked_function(lowerer, id, function, name);
    emit(lowerer, SpvOpFunctionCall, &lowerer->types->void_type, OPERANDS(initializer));
    Place *arguments = NEW_ARRAY(lowerer->arena, Place, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = value_place(parameters[i], slot_at(function, i + 1)->type);
        if (is_returned(function, i + 1))
            arguments[i] = in_memory(lowerer, arguments[i]);
    }
    Id result = emit_call(lowerer, function, arguments);
    Words returned = {0};
    for (uint32_t slot = 0; slot <= count; slot++) {
        if (is_returned(function, slot))
            ARRAY_PUSH(lowerer->arena, returned, slot ? load(lowerer, arguments[slot - 1]) : result);
    }
    if (returned.count) {
        Id type = lowerer->function->header->type;
        Id whole = emit_raw(lowerer, SpvOpCompositeConstruct, type, returned.items, returned.count)->result;
        emit_terminator(lowerer, SpvOpReturnValue, &whole, 1);
    }
    end_function(lowerer);
}

bool may_import(const Lowerer *lowerer, const FunctionDecl *function) {
    if (!lowerer->options->direct3d || lowerer->program->job->stage != KILN_STAGE_LIBRARY ||
        function->declared.modifiers & MODIFIER_STATIC)
        return false;
    FOR_EACH(FunctionDecl *, plain, lowerer->program->functions) {
        if (*plain == function)
            return true;
    }
    return false;
}

static const Instruction *import_of(Lowerer *lowerer, const FunctionDecl *function) {
    Id id = *id_of_pointer(lowerer, "import", function, 0);
    if (!id) {
        Function *caller = lowerer->function;
        Block *block = lowerer->block;
        id = *id_of_pointer(lowerer, "import", function, 0) = module_new_id(lowerer->module);
        begin_linked_function(lowerer, id, function, function->declared.name->text);
        lowerer->function->first_block = lowerer->function->last_block = NULL;
        lowerer->function = caller;
        lowerer->block = block;
    }
    return module_definition(lowerer->module, id);
}

Id call_import(Lowerer *lowerer, FunctionDecl *function, const Place *arguments) {
    const Instruction *callee = import_of(lowerer, function);
    uint32_t count = function->parameters.count, member = 0;
    Id *operands = NEW_ARRAY(lowerer->arena, Id, count + 1);
    operands[0] = callee->result;
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = load(lowerer, arguments[i]);
    Id whole = emit_raw(lowerer, SpvOpFunctionCall, callee->type, operands, count + 1)->result;
    Id result = is_returned(function, 0) ? emit_extract(lowerer, function->declared.type, whole, member++) : whole;
    for (uint32_t i = 0; i < count; i++) {
        if (is_returned(function, i + 1))
            store(lowerer, arguments[i], emit_extract(lowerer, arguments[i].type, whole, member++));
    }
    return result;
}

static void reject_if_lasting(Lowerer *lowerer, const Instruction *user, Id id) {
    FOR_EACH(Variable *, entry, lowerer->program->globals) {
        const Variable *variable = *entry;
        if (variable->kind == VARIABLE_STATIC && variable->is_written && variable->place &&
            variable->place->base == id) {
            move_to_line(lowerer, user->line);
            reject_unsupported(lowerer, "an exported function that uses '%s', a static variable that changes",
                               variable->declared.name->text);
        }
    }
}

// The initializers' caller has no code yet, so it is passed over.
static void search_for_statics(Lowerer *lowerer, const Function *function) {
    const Module *module = lowerer->module;
    if (!function || (*id_of_pointer(lowerer, "searched for statics", function, 0))++)
        return;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block->code) {
            if (instruction->opcode == SpvOpFunctionCall)
                search_for_statics(lowerer, module_id(module, instruction->operands[0])->function);
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                const Instruction *used =
                    operand_is_id(module, instruction, i) ? module_definition(module, instruction->operands[i]) : NULL;
                if (used && used->opcode == SpvOpVariable && used->operands[0] == SpvStorageClassPrivate)
                    reject_if_lasting(lowerer, instruction, used->result);
            }
        }
    }
}

void reject_lasting_statics(Lowerer *lowerer) {
    const Module *module = lowerer->module;
    for (const Function *function = module->first_function; function; function = function->next) {
        if (module_find_decoration(module, function->header->result, 0, (SpvDecoration)DIRECT3D_DIRECTION))
            search_for_statics(lowerer, function);
    }
}

static void decorate_with_words(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind, Words words) {
    enum { MOST_WORDS = 65000 };
    if (words.count > MOST_WORDS)
        reject(lowerer, "this takes more than %d bytes in a library, which is the limit", MOST_WORDS * 4);
    module_decorate(lowerer->module, id, member, (SpvDecoration)kind, words.items, words.count);
}

static Words root_signature_words(Lowerer *lowerer, const Expr *text, bool is_local) {
    Bytes compiled;
    const char *error = root_signature_compile(lowerer->arena, text->text, lowerer->options->root_signature_version,
                                               is_local ? ROOT_SIGNATURE_LOCAL : ROOT_SIGNATURE_GLOBAL, &compiled);
    lowerer->location = text->location;
    if (error)
        reject(lowerer, "%s", error);
    return (Words){.items = arena_copy(lowerer->arena, compiled.data, compiled.size),
                   .count = (uint32_t)(compiled.size / sizeof(uint32_t))};
}

void add_root_signature(Lowerer *lowerer, Id entry, const Attribute *attribute) {
    Words words = root_signature_words(lowerer, attribute->arguments.items[0], false);
    decorate_with_words(lowerer, entry, NO_MEMBER, DIRECT3D_ROOT_SIGNATURE, words);
}

static Words field_words(Lowerer *lowerer, const Subobject *subobject, uint32_t index) {
    const Expr *field = subobject->fields.items[index];
    if (subobject_fields(subobject->kind)[index] == 'r')
        return root_signature_words(lowerer, field, subobject->kind == SUBOBJECT_LOCAL_ROOT_SIGNATURE);
    Words words = {0};
    if (field->kind == EXPR_CONSTANT)
        ARRAY_PUSH(lowerer->arena, words, (uint32_t)field->values[0].bits);
    else
        words_append_text(lowerer->arena, &words, bytes_of(field->text));
    return words;
}

static void lower_subobject(Lowerer *lowerer, const Subobject *subobject) {
    Module *module = lowerer->module;
    lowerer->location = subobject->location;
    Id id = module_add_global(module, SpvOpExtInst, lower_type(lowerer, &lowerer->types->void_type),
                              OPERANDS(module_import(module, DIRECT3D_SET), 0));
    Words head = {0};
    ARRAY_PUSH(lowerer->arena, head, subobject->kind);
    words_append_text(lowerer->arena, &head, bytes_of(subobject->name->text));
    decorate_with_words(lowerer, id, NO_MEMBER, DIRECT3D_SUBOBJECT, head);
    for (uint32_t i = 0; i < subobject->fields.count; i++)
        decorate_with_words(lowerer, id, i, DIRECT3D_SUBOBJECT_FIELD, field_words(lowerer, subobject, i));
}

void lower_subobjects(Lowerer *lowerer) {
    FOR_EACH(Subobject *, subobject, lowerer->program->subobjects)
        lower_subobject(lowerer, *subobject);
}
