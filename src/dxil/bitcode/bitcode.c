#include "dxil/bitcode/writer.h"

static Writer new_writer(Ir *ir) {
    PointerMap by_address = {.arena = ir->arena};
    Map by_content = {.arena = ir->arena};
    return (Writer){.ir = ir,
                    .arena = ir->arena,
                    .type_numbers = by_address,
                    .values = by_address,
                    .pointees = by_address,
                    .metadata_items = by_address,
                    .type_records = by_content,
                    .file_nodes = by_content,
                    .constant_casts = by_content,
                    .group_numbers = by_content,
                    .list_numbers = by_content};
}

// The globals come last, when it is known which declarations are used.
static Bytes write_module(Writer *writer) {
    type_number(writer, LLVMMetadataTypeInContext(writer->ir->context)); // vkd3d looks for it
    start_metadata(writer);
    translate_named_metadata(writer, false);
    FOR_EACH_FUNCTION(function, writer->ir)
        if (!LLVMIsDeclaration(function))
            translate_body(writer, function);
    translate_globals(writer);
    return writer->ir->diagnostics->error_count ? (Bytes){0} : write_records(writer);
}

Bytes write_bitcode(Ir *ir) {
    Writer writer = new_writer(ir);
    return write_module(&writer);
}

DebugBitcode write_debug_bitcode(Ir *ir) {
    Writer writer = new_writer(ir);
    Bytes plain = write_module(&writer);
    if (!plain.data)
        return (DebugBitcode){0};
    translate_named_metadata(&writer, true);
    translate_lines(&writer);
    return (DebugBitcode){plain, write_records(&writer)};
}
