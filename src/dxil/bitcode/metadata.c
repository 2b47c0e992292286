// Metadata as records. A node follows its operands, unless they refer back to it.
#include "dxil/bitcode/writer.h"

#include <llvm-c/DebugInfo.h>

// The validator refuses kinds that it does not know.
static const char *const attachment_kinds[ATTACHMENT_KIND_COUNT] = {"dx.precise", "dx.nonuniform",
                                                                    "dx.controlflow.hints", "llvm.loop"};

void start_metadata(Writer *writer) {
    for (int i = 0; i < ATTACHMENT_KIND_COUNT; i++)
        writer->llvm_attachment_kinds[i] =
            LLVMGetMDKindIDInContext(writer->ir->context, attachment_kinds[i], (unsigned)strlen(attachment_kinds[i]));
}

// Returns the record's code.
static uint32_t add_metadata_operands(Writer *writer, LLVMValueRef metadata) {
    if (LLVMIsConstant(metadata)) {
        Item *value = item_of(writer, metadata);
        add_number(writer, value->type);
        add_item(writer, OPERAND_ABSOLUTE, value);
        return METADATA_VALUE;
    }
    if (LLVMIsAMDString(metadata)) {
        unsigned length;
        const char *text = LLVMGetMDString(metadata, &length);
        add_characters(writer, (Bytes){text, length});
        return METADATA_STRING;
    }
    Values parts = ir_node_items(writer->ir, metadata);
    FOR_EACH(LLVMValueRef, part, parts)
        add_item(writer, OPERAND_OPTIONAL, metadata_item(writer, *part));
    return parts.count && parts.items[0] == metadata ? METADATA_DISTINCT_NODE : METADATA_NODE;
}

static bool is_debug_information(LLVMValueRef metadata) {
    return !LLVMIsConstant(metadata) && LLVMGetMetadataKind(LLVMValueAsMetadata(metadata)) > LLVMMDTupleMetadataKind;
}

Item *append_metadata(Writer *writer, Item *item, Record record) {
    item->record = record;
    item->number = writer->metadata.count;
    ARRAY_PUSH(writer->arena, writer->metadata, item);
    return item;
}

Item *metadata_item(Writer *writer, LLVMValueRef metadata) {
    Item *item = metadata ? pointer_map_get(&writer->metadata_items, metadata) : NULL;
    if (item || !metadata || is_debug_information(metadata))
        return item;
    item = new_item(writer);
    pointer_map_set(&writer->metadata_items, metadata, item);
    uint32_t start = begin_record(writer), code = add_metadata_operands(writer, metadata);
    return append_metadata(writer, item, end_record(writer, start, code));
}

static void use_attachment_kind(Writer *writer, uint32_t kind) {
    if (writer->used_attachment_kinds >> kind & 1)
        return;
    writer->used_attachment_kinds |= 1u << kind;
    uint32_t start = begin_record(writer);
    add_number(writer, kind);
    add_characters(writer, bytes_of(attachment_kinds[kind]));
    ARRAY_PUSH(writer->arena, writer->attachment_kinds, end_record(writer, start, METADATA_KIND));
}

void translate_attachments(Writer *writer, LLVMValueRef instruction) {
    Body *body = &ARRAY_LAST(writer->bodies);
    uint32_t start = begin_record(writer);
    for (uint32_t kind = 0; kind < ATTACHMENT_KIND_COUNT; kind++) {
        Item *node = metadata_item(writer, LLVMGetMetadata(instruction, writer->llvm_attachment_kinds[kind]));
        if (!node)
            continue;
        if (begin_record(writer) == start)
            add_number(writer, body->steps.count - 1);
        use_attachment_kind(writer, kind);
        add_number(writer, kind);
        add_item(writer, OPERAND_ABSOLUTE, node);
    }
    if (begin_record(writer) != start)
        ARRAY_PUSH(writer->arena, body->attachments, end_record(writer, start, METADATA_ATTACHMENT));
}

void add_named_list(Writer *writer, const char *name, Item *const *nodes, uint32_t count) {
    ARRAY_PUSH(writer->arena, writer->named_metadata, text_record(writer, METADATA_NAME, bytes_of(name)));
    uint32_t start = begin_record(writer);
    for (uint32_t i = 0; i < count; i++)
        add_item(writer, OPERAND_ABSOLUTE, nodes[i]);
    ARRAY_PUSH(writer->arena, writer->named_metadata, end_record(writer, start, METADATA_NAMED_NODE));
}

static void translate_named_list(Writer *writer, const char *name) {
    Values nodes = ir_named_nodes(writer->ir, name);
    Items items = {0};
    FOR_EACH(LLVMValueRef, node, nodes)
        if (metadata_item(writer, *node))
            ARRAY_PUSH(writer->arena, items, metadata_item(writer, *node));
    if (items.count)
        add_named_list(writer, name, items.items, items.count);
}

void translate_named_metadata(Writer *writer, bool of_source) {
    for (LLVMNamedMDNodeRef list = LLVMGetFirstNamedMetadata(writer->ir->module); list;
         list = LLVMGetNextNamedMetadata(list)) {
        size_t length;
        const char *start = LLVMGetNamedMetadataName(list, &length);
        const char *name = text_from_bytes(writer->arena, (Bytes){start, length});
        if ((text_starts_with(name, "dx.") || text_equal(name, "llvm.ident")) &&
            text_starts_with(name, "dx.source.") == of_source)
            translate_named_list(writer, name);
    }
}
