// The module's own blocks: attributes, types, functions, constants, metadata and names.
#include "dxil/bitcode.h"

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS,
    BLOCK_ATTRIBUTE_GROUPS,
    BLOCK_CONSTANTS,
    BLOCK_NAMES = 14,
    BLOCK_METADATA,
    BLOCK_TYPES = 17
};
enum { MODULE_VERSION = 1, MODULE_TRIPLE, MODULE_DATA_LAYOUT, MODULE_FUNCTION = 8 };
enum { ATTRIBUTE_LIST = 2, ATTRIBUTE_GROUP, ATTRIBUTE_NO_UNWIND = 18, ATTRIBUTE_READ_NONE = 20, ATTRIBUTE_READ_ONLY };
enum {
    TYPE_COUNT = 1,
    TYPE_VOID,
    TYPE_FLOAT,
    TYPE_INTEGER = 7,
    TYPE_POINTER,
    TYPE_ARRAY = 11,
    TYPE_STRUCT_NAME = 19,
    TYPE_NAMED_STRUCT,
    TYPE_FUNCTION
};
enum { CONSTANT_TYPE = 1, CONSTANT_UNDEFINED = 3, CONSTANT_INTEGER, CONSTANT_FLOAT = 6 };
enum { METADATA_STRING = 1, METADATA_VALUE, METADATA_NODE, METADATA_NAME, METADATA_NAMED_NODE = 10 };
enum { NAME_ENTRY = 1 };

static const char *const named_metadata[] = {"dx.version", "dx.valver", "dx.shaderModel", "dx.resources",
                                             "dx.entryPoints"};

static Bytes key_of(const void *const *item) {
    return (Bytes){(const char *)item, sizeof *item};
}

uint32_t number_of(const Numbering *numbering, const void *item) {
    return (uint32_t)(uintptr_t)map_get(&numbering->numbers, key_of(&item)) - 1;
}

void give_number(Numbering *numbering, void *item) {
    MapEntry *entry = map_entry(&numbering->numbers, key_of((const void **)&item));
    if (entry->value)
        return;
    ARRAY_PUSH(numbering->numbers.arena, numbering->items, item);
    entry->value = (void *)(uintptr_t)numbering->items.count;
}

// The one pointer with no type that gets this far is the i8* in a handle.
static Types types_within(const Ir *ir, LLVMTypeRef type) {
    uint32_t count = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 1 : LLVMGetNumContainedTypes(type);
    Types parts = {NEW_ARRAY(ir->arena, LLVMTypeRef, count), count, count};
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        parts.items[0] = LLVMInt8TypeInContext(ir->context);
    else
        LLVMGetSubtypes(type, parts.items);
    return parts;
}

static void number_type(BitcodeWriter *writer, LLVMTypeRef type) {
    if (number_of(&writer->types, type) != UINT32_MAX)
        return;
    Types parts = types_within(writer->ir, type);
    FOR_EACH(LLVMTypeRef, part, parts)
        number_type(writer, *part);
    give_number(&writer->types, type);
}

static LLVMTypeRef type_of_value(const Ir *ir, LLVMValueRef value) {
    if (!LLVMIsAFunction(value))
        return LLVMTypeOf(value);
    LLVMTypeRef signature = LLVMGlobalGetValueType(value);
    return LLVMTargetExtTypeInContext(ir->context, TYPED_POINTER, &signature, 1, NULL, 0);
}

static void number_value(BitcodeWriter *writer, LLVMValueRef value) {
    number_type(writer, type_of_value(writer->ir, value));
    give_number(&writer->values, value);
}

static void number_metadata(BitcodeWriter *writer, LLVMValueRef item) {
    if (LLVMIsConstant(item))
        number_value(writer, item);
    Values parts = ir_node_items(writer->ir, item);
    FOR_EACH(LLVMValueRef, part, parts)
        if (*part)
            number_metadata(writer, *part);
    give_number(&writer->metadata, item);
}

static void number_module(BitcodeWriter *writer) {
    Ir *ir = writer->ir;
    Values instructions = ir_instructions(ir, NULL);
    FOR_EACH(LLVMValueRef, item, instructions)
        if (!can_write(*item))
            ir_refuse(ir, *item, "DXIL for this instruction");
    if (ir->diagnostics->error_count)
        return;
    FOR_EACH_FUNCTION(function, ir)
        if (!LLVMIsDeclaration(function) || LLVMGetFirstUse(function))
            number_value(writer, function);
    FOR_EACH(LLVMValueRef, item, instructions) {
        number_type(writer, LLVMTypeOf(*item));
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*item); i++)
            if (LLVMIsConstant(LLVMGetOperand(*item, i)))
                number_value(writer, LLVMGetOperand(*item, i));
        for (unsigned i = 1; LLVMIsASwitchInst(*item) && i < LLVMGetNumSuccessors(*item); i++)
            number_value(writer, LLVMGetSwitchCaseValue(*item, i));
    }
    for (size_t i = 0; i < COUNT_OF(named_metadata); i++) {
        Values nodes = ir_named_nodes(ir, named_metadata[i]);
        FOR_EACH(LLVMValueRef, node, nodes)
            number_metadata(writer, *node);
    }
}

static void write_record(Bitstream *stream, uint32_t code, const uint32_t *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        add_operand(stream, operands[i]);
    end_record(stream, code);
}

static void write_text(Bitstream *stream, uint32_t code, const char *text) {
    add_characters(stream, text);
    end_record(stream, code);
}

// One group and one list for each Effect, numbered from 1.
static void write_attributes(Bitstream *stream) {
    begin_block(stream, BLOCK_ATTRIBUTE_GROUPS);
    write_record(stream, ATTRIBUTE_GROUP,
                 OPERANDS(1 + EFFECT_NONE, UINT32_MAX, 0, ATTRIBUTE_NO_UNWIND, 0, ATTRIBUTE_READ_NONE));
    write_record(stream, ATTRIBUTE_GROUP,
                 OPERANDS(1 + EFFECT_READS, UINT32_MAX, 0, ATTRIBUTE_NO_UNWIND, 0, ATTRIBUTE_READ_ONLY));
    write_record(stream, ATTRIBUTE_GROUP, OPERANDS(1 + EFFECT_WRITES, UINT32_MAX, 0, ATTRIBUTE_NO_UNWIND));
    end_block(stream);
    begin_block(stream, BLOCK_ATTRIBUTE_LISTS);
    for (uint32_t effect = EFFECT_NONE; effect <= EFFECT_WRITES; effect++)
        write_record(stream, ATTRIBUTE_LIST, OPERANDS(1 + effect));
    end_block(stream);
}

static void write_type(BitcodeWriter *writer, LLVMTypeRef type) {
    Bitstream *stream = &writer->stream;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind)
        write_text(stream, TYPE_STRUCT_NAME, LLVMGetStructName(type));
    // The first is whether it is packed, or takes more arguments.
    if (kind == LLVMStructTypeKind || kind == LLVMFunctionTypeKind || kind == LLVMArrayTypeKind)
        add_operand(stream, kind == LLVMArrayTypeKind ? ir_part_count(type) : 0);
    Types parts = types_within(writer->ir, type);
    FOR_EACH(LLVMTypeRef, part, parts)
        add_operand(stream, number_of(&writer->types, *part));
    switch (kind) {
    case LLVMVoidTypeKind: end_record(stream, TYPE_VOID); break;
    case LLVMFloatTypeKind: end_record(stream, TYPE_FLOAT); break;
    case LLVMIntegerTypeKind: write_record(stream, TYPE_INTEGER, OPERANDS(LLVMGetIntTypeWidth(type))); break;
    case LLVMArrayTypeKind: end_record(stream, TYPE_ARRAY); break;
    case LLVMStructTypeKind: end_record(stream, TYPE_NAMED_STRUCT); break;
    case LLVMFunctionTypeKind: end_record(stream, TYPE_FUNCTION); break;
    default: write_record(stream, TYPE_POINTER, OPERANDS(0));
    }
}

static void write_types(BitcodeWriter *writer) {
    begin_block(&writer->stream, BLOCK_TYPES);
    write_record(&writer->stream, TYPE_COUNT, OPERANDS(writer->types.items.count));
    FOR_EACH(void *, type, writer->types.items)
        write_type(writer, *type);
    end_block(&writer->stream);
}

// Its type, calling convention, whether it is only declared, linkage and attributes; then alignment, section and
// visibility.
static void write_declaration(BitcodeWriter *writer, LLVMValueRef function) {
    uint32_t is_declared = (uint32_t)LLVMIsDeclaration(function);
    write_record(&writer->stream, MODULE_FUNCTION,
                 OPERANDS(number_of(&writer->types, LLVMGlobalGetValueType(function)), 0, is_declared, 0,
                          is_declared ? 1 + effect_of(function) : 0, 0, 0, 0));
}

static void write_constant(BitcodeWriter *writer, LLVMValueRef constant) {
    Bitstream *stream = &writer->stream;
    write_record(stream, CONSTANT_TYPE, OPERANDS(number_of(&writer->types, LLVMTypeOf(constant))));
    if (LLVMIsAConstantInt(constant))
        add_signed_operand(stream, LLVMConstIntGetSExtValue(constant));
    else if (LLVMIsAConstantFP(constant))
        add_operand(stream, LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, writer->ir->i32)));
    end_record(stream, LLVMIsAConstantInt(constant)  ? CONSTANT_INTEGER
                       : LLVMIsAConstantFP(constant) ? CONSTANT_FLOAT
                                                     : CONSTANT_UNDEFINED);
}

static void write_values(BitcodeWriter *writer) {
    FOR_EACH(void *, value, writer->values.items)
        if (LLVMIsAFunction(*value))
            write_declaration(writer, *value);
    begin_block(&writer->stream, BLOCK_CONSTANTS);
    FOR_EACH(void *, value, writer->values.items)
        if (!LLVMIsAFunction(*value))
            write_constant(writer, *value);
    end_block(&writer->stream);
}

static void write_metadata_item(BitcodeWriter *writer, LLVMValueRef item) {
    Ir *ir = writer->ir;
    if (LLVMIsConstant(item)) {
        write_record(&writer->stream, METADATA_VALUE,
                     OPERANDS(number_of(&writer->types, type_of_value(ir, item)), number_of(&writer->values, item)));
    } else if (ir_node_text(ir, item)) {
        write_text(&writer->stream, METADATA_STRING, ir_node_text(ir, item));
    } else {
        Values parts = ir_node_items(ir, item);
        FOR_EACH(LLVMValueRef, part, parts)
            add_operand(&writer->stream, *part ? number_of(&writer->metadata, *part) + 1 : 0);
        end_record(&writer->stream, METADATA_NODE);
    }
}

static void write_metadata(BitcodeWriter *writer) {
    begin_block(&writer->stream, BLOCK_METADATA);
    FOR_EACH(void *, item, writer->metadata.items)
        write_metadata_item(writer, *item);
    for (size_t i = 0; i < COUNT_OF(named_metadata); i++) {
        Values nodes = ir_named_nodes(writer->ir, named_metadata[i]);
        if (!nodes.count)
            continue;
        write_text(&writer->stream, METADATA_NAME, named_metadata[i]);
        write_record(&writer->stream, METADATA_NAMED_NODE, OPERANDS(number_of(&writer->metadata, nodes.items[0])));
    }
    end_block(&writer->stream);
}

static void write_names(BitcodeWriter *writer) {
    begin_block(&writer->stream, BLOCK_NAMES);
    FOR_EACH(void *, value, writer->values.items)
        if (LLVMIsAFunction(*value)) {
            add_operand(&writer->stream, number_of(&writer->values, *value));
            write_text(&writer->stream, NAME_ENTRY, ir_name(*value));
        }
    end_block(&writer->stream);
}

Bytes write_bitcode(const Shader *shader) {
    Arena *arena = shader->ir->arena;
    Numbering empty = {.numbers.arena = arena};
    BitcodeWriter writer = {shader->ir, {.arena = arena}, empty, empty, empty, empty};
    Bitstream *stream = &writer.stream;
    number_module(&writer);
    if (shader->ir->diagnostics->error_count)
        return (Bytes){0};
    put_bits(stream, 'B' | 'C' << 8 | 0xDEC0u << 16, 32);
    begin_block(stream, BLOCK_MODULE);
    write_record(stream, MODULE_VERSION, OPERANDS(1));
    write_attributes(stream);
    write_types(&writer);
    write_text(stream, MODULE_TRIPLE, "dxil-ms-dx");
    write_text(stream, MODULE_DATA_LAYOUT,
               "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64");
    write_values(&writer);
    write_metadata(&writer);
    write_names(&writer);
    write_function(&writer, shader->entry);
    end_block(stream);
    return (Bytes){(const char *)stream->words.items, stream->words.count * sizeof(uint32_t)};
}
