#include "dxil/bitcode/writer.h"

// Returns the record's code. An operand is its node's number plus one, or 0 for none.
static uint32_t add_metadata(BitcodeWriter *writer, const DxValue *item) {
    if (dx_is_constant(item)) {
        add_type(writer, item->type);
        add_number(writer, item->number);
        return METADATA_VALUE;
    }
    if (item->opcode == OP_STRING) {
        add_characters(writer, (Bytes){item->text, item->number});
        return METADATA_STRING;
    }
    for (uint32_t i = 0; i < item->count; i++) {
        const DxValue *part = item->operands[i];
        add_number(writer, !part ? 0 : part->opcode == OP_LITERAL ? part->bits : part->node_number);
    }
    if (item->opcode == OP_NODE)
        return item->count && item->operands[0] == item ? METADATA_DISTINCT_NODE : METADATA_NODE;
    if (item->bits == METADATA_LOCATION) // a location always has a scope, so 1 is not added to its number
        writer->record.items[LOCATION_SCOPE]--;
    return (uint32_t)item->bits;
}

static void write_nodes(BitcodeWriter *writer) {
    begin_block(&writer->stream, BLOCK_METADATA);
    define_abbreviations(&writer->stream, BLOCK_METADATA);
    FOR_EACH(DxValue *, item, writer->metadata)
        end_record(writer, add_metadata(writer, *item));
    FOR_EACH(const DxNamedList, list, writer->dx->lists) {
        add_characters(writer, bytes_of(list->name));
        end_record(writer, METADATA_NAME);
        FOR_EACH(DxValue *, node, list->nodes)
            add_number(writer, (*node)->node_number - 1);
        end_record(writer, METADATA_NAMED_NODE);
    }
    end_block(&writer->stream);
}

void write_local_nodes(BitcodeWriter *writer, DxValues nodes) {
    begin_block(&writer->stream, BLOCK_METADATA);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const DxValue *value = nodes.items[i]->operands[0];
        nodes.items[i]->node_number = writer->metadata.count + i + 1;
        put_record(&writer->stream, METADATA_VALUE, NUMBERS(value->type->number - 1, value->number));
    }
    end_block(&writer->stream);
}

static void write_kind(BitcodeWriter *writer, uint32_t number, const char *name) {
    add_number(writer, number);
    add_characters(writer, bytes_of(name));
    end_record(writer, METADATA_KIND);
}

void write_metadata(BitcodeWriter *writer) {
    static const char *const kinds_of_llvm[FIRST_ATTACHMENT_KIND] = {"dbg",
                                                                     "tbaa",
                                                                     "prof",
                                                                     "fpmath",
                                                                     "range",
                                                                     "tbaa.struct",
                                                                     "invariant.load",
                                                                     "alias.scope",
                                                                     "noalias",
                                                                     "nontemporal",
                                                                     "llvm.mem.parallel_loop_access",
                                                                     "nonnull",
                                                                     "dereferenceable",
                                                                     "dereferenceable_or_null"};
    if (writer->metadata.count)
        write_nodes(writer);
    begin_block(&writer->stream, BLOCK_METADATA);
    for (uint32_t i = 0; i < FIRST_ATTACHMENT_KIND; i++)
        write_kind(writer, i, kinds_of_llvm[i]);
    for (uint32_t kind = 0; kind < ATTACHMENT_COUNT; kind++)
        if (writer->attachment_kinds >> kind & 1)
            write_kind(writer, FIRST_ATTACHMENT_KIND + kind, dx_attachment_names[kind]);
    end_block(&writer->stream);
}
