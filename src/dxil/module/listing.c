// The text of a module that Kiln has made, in the syntax of today's LLVM.
#include "dxil/module/module.h"

#include "base/strings.h"
#include "dxil/module/spelling.h"

#include <inttypes.h>

typedef struct Listing {
    Buffer text;
    DxTypes named_types; // each has a `number` while the listing is written
    DxValues nodes;      // each has its position, plus 1, as its `node_number` while the listing is written
} Listing;

static void put(Listing *listing, const char *text) {
    buffer_append_text(&listing->text, text);
}

static void put_type(Listing *listing, DxType *type);

static void put_members(Listing *listing, const DxType *type) {
    put(listing, "{ ");
    for (uint32_t i = 0; i < type->count; i++) {
        put(listing, i ? ", " : "");
        put_type(listing, type->members[i]);
    }
    put(listing, " }");
}

static void put_type(Listing *listing, DxType *type) {
    static const char *const names[] = {[TYPE_VOID] = "void",
                                        [TYPE_METADATA] = "metadata",
                                        [TYPE_HALF] = "half",
                                        [TYPE_FLOAT] = "float",
                                        [TYPE_DOUBLE] = "double"};
    if (type->name) {
        spell_name(&listing->text, "%", type->name);
        if (!type->number)
            ARRAY_PUSH(listing->text.arena, listing->named_types, type);
        type->number = 1;
        return;
    }
    switch (type->kind) {
    case TYPE_INTEGER: buffer_format(&listing->text, "i%u", type->width); break;
    case TYPE_POINTER:
        put(listing, type->space ? text_format(listing->text.arena, "ptr addrspace(%u)", type->space) : "ptr");
        break;
    case TYPE_STRUCT: put_members(listing, type); break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        buffer_format(&listing->text, "%c%u x ", type->kind == TYPE_ARRAY ? '[' : '<', type->count);
        put_type(listing, type->element);
        put(listing, type->kind == TYPE_ARRAY ? "]" : ">");
        break;
    default: put(listing, names[type->kind]);
    }
}

static void forget_types(DxTypes types) {
    FOR_EACH(DxType *, type, types)
        (*type)->number = 0;
}

const char *dx_type_text(DxType *type) {
    Listing listing = {.text.arena = type->module->arena};
    put_type(&listing, type);
    forget_types(listing.named_types);
    return listing.text.data;
}

static void put_value(Listing *listing, DxValue *value);

static void put_typed(Listing *listing, DxValue *value) {
    put_type(listing, value->type);
    put(listing, " ");
    put_value(listing, value);
}

static void put_operands(Listing *listing, const DxValue *user, uint32_t end) {
    for (uint32_t i = 0; i < end; i++) {
        put(listing, i ? ", " : "");
        put_typed(listing, dx_operand(user, i));
    }
}

static void put_address(Listing *listing, const DxValue *address) {
    put(listing, address->bits ? "getelementptr inbounds " : "getelementptr ");
    put(listing, address->block ? "" : "(");
    put_type(listing, dx_operand(address, 0)->type->element);
    put(listing, ", ");
    put_operands(listing, address, address->count);
    put(listing, address->block ? "" : ")");
}

static void put_value(Listing *listing, DxValue *value) {
    DxTypeKind kind = value->type->kind;
    if (!dx_is_constant(value)) {
        buffer_format(&listing->text, "%%%u", value->number);
        return;
    }
    switch (value->opcode) {
    case OP_ZERO: put(listing, kind == TYPE_POINTER ? "null" : "zeroinitializer"); break;
    case OP_UNDEFINED: put(listing, "undef"); break;
    case OP_ADDRESS: put_address(listing, value); break;
    case OP_BITCAST: put_value(listing, value->operands[0]); break; // pointers have one type here
    case OP_COMPOSITE:
        put(listing, kind == TYPE_STRUCT ? "{ " : kind == TYPE_ARRAY ? "[" : "<");
        put_operands(listing, value, value->count);
        put(listing, kind == TYPE_STRUCT ? " }" : kind == TYPE_ARRAY ? "]" : ">");
        break;
    case OP_NUMBER:
        if (dx_is_float(value->type))
            spell_real(&listing->text, value->bits, value->type->width);
        else if (value->type->width == 1)
            put(listing, value->bits ? "true" : "false");
        else
            buffer_format(&listing->text, "%" PRId64, dx_signed_of(value));
        break;
    default: spell_name(&listing->text, "@", value->global->name);
    }
}

// Today's pointers have no types, so one that stands for a resource's type has the form that kiln-llvm reads.
static void put_metadata(Listing *listing, DxValue *item) {
    if (!item) {
        put(listing, "null");
    } else if (item->opcode == OP_STRING) {
        put(listing, "!");
        spell_quoted(&listing->text, (Bytes){item->text, item->number});
    } else if (item->opcode == OP_NODE) {
        if (!item->node_number) {
            ARRAY_PUSH(listing->text.arena, listing->nodes, item);
            item->node_number = listing->nodes.count;
        }
        buffer_format(&listing->text, "!%u", item->node_number - 1);
    } else if (dx_is_undefined(item) && item->type->kind == TYPE_POINTER) {
        put(listing, "target(\"" TYPED_POINTER "\", ");
        put_type(listing, item->type->element);
        put(listing, ") undef");
    } else {
        put_typed(listing, item);
    }
}

static void put_arithmetic(Listing *listing, const DxValue *instruction) {
    static const char *const names[] = {
#define ROW(name, spelling, code, counterpart) [OP_##name] = (spelling),
        DX_ARITHMETIC(ROW)
#undef ROW
    };
    if (instruction->opcode == OP_COMPARE)
        buffer_format(&listing->text, "%ccmp %s ", instruction->detail < INT_EQ ? 'f' : 'i',
                      predicate_name(instruction->detail));
    else
        buffer_format(&listing->text, "%s %s", names[instruction->opcode],
                      instruction->bits == FAST_MATH ? "fast " : "");
    put_operands(listing, instruction, 1);
    put(listing, instruction->count > 1 ? ", " : " to ");
    if (instruction->count > 1)
        put_value(listing, dx_operand(instruction, 1));
    else
        put_type(listing, instruction->type);
}

static void put_access(Listing *listing, const DxValue *instruction) {
    DxOpcode opcode = instruction->opcode;
    if (opcode == OP_ATOMIC)
        buffer_format(&listing->text, "atomicrmw %s ", atomic_operation_name(instruction->detail));
    else
        put(listing, opcode == OP_ALLOCA  ? "alloca "
                     : opcode == OP_LOAD  ? "load "
                     : opcode == OP_STORE ? "store "
                                          : "cmpxchg ");
    if (opcode == OP_ALLOCA || opcode == OP_LOAD)
        put_type(listing, opcode == OP_LOAD ? instruction->type : instruction->type->element);
    put(listing, opcode == OP_LOAD ? ", " : "");
    put_operands(listing, instruction, opcode == OP_ALLOCA ? 0 : instruction->count);
    if (instruction->access.ordering)
        put(listing, opcode == OP_ATOMIC ? " seq_cst" : " seq_cst seq_cst");
    else
        buffer_format(&listing->text, ", align %u", 1u << (instruction->access.alignment - 1));
}

static void put_call(Listing *listing, const DxValue *call) {
    put(listing, "call ");
    put_type(listing, call->type);
    spell_name(&listing->text, " @", call->callee->global->name);
    put(listing, "(");
    put_operands(listing, call, call->count);
    put(listing, ")");
}

static void put_phi(Listing *listing, const DxValue *phi) {
    put(listing, "phi ");
    put_type(listing, phi->type);
    for (uint32_t i = 0; i < phi->count; i++) {
        put(listing, i ? ", [ " : " [ ");
        put_value(listing, dx_operand(phi, i));
        buffer_format(&listing->text, ", %%%u ]", phi->block->predecessors.items[i]->number);
    }
}

static void put_branch(Listing *listing, const DxValue *branch) {
    bool is_switch = branch->opcode == OP_SWITCH;
    put(listing, is_switch ? "switch " : "br ");
    for (uint32_t i = 0; i < branch->block->successors.count; i++) {
        put(listing, is_switch && i ? "    " : "");
        if (i < branch->count)
            put_typed(listing, dx_operand(branch, i));
        buffer_format(&listing->text, "%slabel %%%u", branch->count ? ", " : "",
                      branch->block->successors.items[i]->number);
        put(listing, !is_switch ? "" : i ? "\n" : " [\n");
    }
    put(listing, is_switch ? "  ]" : "");
}

static void put_instruction(Listing *listing, const DxValue *instruction) {
    static const char *const plain[OP_UNREACHABLE + 1] = {[OP_SELECT] = "select ",
                                                          [OP_EXTRACT_ELEMENT] = "extractelement ",
                                                          [OP_INSERT_ELEMENT] = "insertelement ",
                                                          [OP_RETURN] = "ret ",
                                                          [OP_UNREACHABLE] = "unreachable"};
    DxOpcode opcode = instruction->opcode;
    if (plain[opcode]) {
        put(listing, opcode == OP_RETURN && !instruction->count ? "ret void" : plain[opcode]);
        put_operands(listing, instruction, instruction->count);
        return;
    }
    switch (opcode) {
    case OP_EXTRACT_VALUE:
        put(listing, "extractvalue ");
        put_operands(listing, instruction, 1);
        buffer_format(&listing->text, ", %" PRIu64, instruction->operands[1]->bits);
        break;
    case OP_ADDRESS: put_address(listing, instruction); break;
    case OP_CALL: put_call(listing, instruction); break;
    case OP_PHI: put_phi(listing, instruction); break;
    case OP_BRANCH:
    case OP_SWITCH: put_branch(listing, instruction); break;
    default: (opcode >= OP_ALLOCA ? put_access : put_arithmetic)(listing, instruction);
    }
}

static void put_code(Listing *listing, const DxValue *function) {
    uint32_t next = function->type->element->count;
    DX_EACH_BLOCK(block, function) {
        block->number = next++;
        DX_EACH_IN_BLOCK(instruction, block)
            instruction->number = instruction->type->kind == TYPE_VOID ? 0 : next++;
    }
    DX_EACH_INSTRUCTION(instruction, function) {
        if (!instruction->previous && instruction->block->predecessors.count)
            buffer_format(&listing->text, "\n%u:\n", instruction->block->number);
        put(listing, "  ");
        if (instruction->number)
            buffer_format(&listing->text, "%%%u = ", instruction->number);
        put_instruction(listing, instruction);
        for (uint32_t kind = 0; instruction->attachments && kind < ATTACHMENT_COUNT; kind++) {
            if (instruction->attachments[kind]) {
                buffer_format(&listing->text, ", !%s ", dx_attachment_names[kind]);
                put_metadata(listing, instruction->attachments[kind]);
            }
        }
        put(listing, "\n");
    }
}

// Returns whether one of them is `sret`, which the caller writes with its type.
static bool put_attributes(Listing *listing, const DxGlobal *function, uint32_t position) {
    bool returns_struct = false;
    FOR_EACH(const DxAttribute, attribute, function->attributes) {
        if (attribute->position != position)
            continue;
        if (attribute->kind == ATTRIBUTE_STRUCT_RETURN)
            returns_struct = true;
        else if (attribute->kind == ATTRIBUTE_TEXT)
            buffer_format(&listing->text, " \"%s\"=\"%s\"", attribute->key, attribute->text);
        else
            buffer_format(&listing->text, " %s", attribute_name(attribute->kind));
    }
    return returns_struct;
}

static void put_function(Listing *listing, DxValue *function) {
    const DxGlobal *global = function->global;
    const DxType *type = function->type->element;
    put(listing, global->first_block ? "\ndefine " : "\ndeclare ");
    put_type(listing, type->element);
    spell_name(&listing->text, " @", global->name);
    put(listing, "(");
    for (uint32_t i = 0; i < type->count; i++) {
        put(listing, i ? ", " : "");
        put_type(listing, type->members[i]);
        bool returns_struct = put_attributes(listing, global, i + 1);
        if (type->members[i]->kind == TYPE_POINTER) {
            put(listing, returns_struct ? " sret(" : " byref(");
            put_type(listing, type->members[i]->element);
            put(listing, ")");
        }
        if (global->first_block)
            buffer_format(&listing->text, " %%%u", dx_parameter(function, i)->number = i);
    }
    put(listing, ")");
    put_attributes(listing, global, WHOLE_FUNCTION);
    put(listing, global->first_block ? " {\n" : "\n");
    put_code(listing, function);
    put(listing, global->first_block ? "}\n" : "");
}

static void put_variable(Listing *listing, const DxValue *variable) {
    const DxGlobal *global = variable->global;
    spell_name(&listing->text, "@", global->name);
    put(listing, global->linkage == LINKAGE_INTERNAL ? " = internal " : global->initializer ? " = " : " = external ");
    if (variable->type->space)
        buffer_format(&listing->text, "addrspace(%u) ", variable->type->space);
    put(listing, global->is_read_only ? "constant " : "global ");
    if (global->initializer)
        put_typed(listing, global->initializer);
    else
        put_type(listing, variable->type->element);
    if (global->alignment)
        buffer_format(&listing->text, ", align %u", 1u << (global->alignment - 1));
    put(listing, "\n");
}

static void put_items(Listing *listing, DxValue *const *items, uint32_t count) {
    put(listing, "!{");
    for (uint32_t i = 0; i < count; i++) {
        put(listing, i ? ", " : "");
        put_metadata(listing, items[i]);
    }
    put(listing, "}\n");
}

static void put_all_metadata(Listing *listing, const DxModule *dx) {
    put(listing, "\n");
    FOR_EACH(const DxNamedList, list, dx->lists) {
        buffer_format(&listing->text, "!%s = ", list->name);
        put_items(listing, list->nodes.items, list->nodes.count);
    }
    put(listing, "\n");
    for (uint32_t i = 0; i < listing->nodes.count; i++) {
        const DxValue *node = listing->nodes.items[i];
        buffer_format(&listing->text, "!%u = %s", i, node->count && node->operands[0] == node ? "distinct " : "");
        put_items(listing, node->operands, node->count);
    }
    FOR_EACH(DxValue *, node, listing->nodes)
        (*node)->node_number = 0;
}

const char *dx_respell_layout(Arena *arena, const char *layout, const char *from, const char *to) {
    const char *found = strstr(layout, from);
    return found ? text_format(arena, "%.*s%s%s", (int)(found - layout), layout, to, found + strlen(from)) : layout;
}

// The types come first, but are known only once the rest is written.
Bytes dx_listing(DxModule *dx) {
    Listing listing = {.text.arena = dx->arena};
    FOR_EACH(DxValue *, variable, dx->variables)
        put_variable(&listing, *variable);
    FOR_EACH(DxValue *, function, dx->functions)
        put_function(&listing, *function);
    put_all_metadata(&listing, dx);
    Bytes rest = buffer_bytes(&listing.text);
    listing.text = (Buffer){.arena = dx->arena};
    const char *layout = dx_respell_layout(dx->arena, dx->data_layout, BYTES_IN_WORDS, BYTES_IN_WORDS_FOR_LLVM);
    buffer_format(&listing.text, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n\n", layout, dx->triple);
    for (uint32_t i = 0; i < listing.named_types.count; i++) {
        spell_name(&listing.text, "%", listing.named_types.items[i]->name);
        put(&listing, " = type ");
        put_members(&listing, listing.named_types.items[i]);
        put(&listing, "\n");
    }
    forget_types(listing.named_types);
    put(&listing, "\n");
    buffer_append(&listing.text, rest.data, rest.size);
    return buffer_bytes(&listing.text);
}
