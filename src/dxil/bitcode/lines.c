// The source line of each instruction, in LLVM 3.7's nodes. Each function gets one scope for each file.
#include "dxil/bitcode/writer.h"

#include <llvm-c/DebugInfo.h>

enum { LANGUAGE_C_PLUS_PLUS = 4, FULL_DEBUG_INFORMATION = 1, DWARF_VERSION = 4, DEBUG_INFO_VERSION = 3 };

// In these records a node is its number plus one, and 0 is none.
static uint64_t add_node(Writer *writer, uint32_t code, const uint64_t *numbers, uint32_t count) {
    uint32_t start = begin_record(writer);
    for (uint32_t i = 0; i < count; i++)
        add_number(writer, numbers[i]);
    return append_metadata(writer, new_item(writer), end_record(writer, start, code))->number + 1;
}

static uint64_t node_of(Writer *writer, LLVMValueRef metadata) {
    return metadata_item(writer, metadata)->number + 1;
}

static uint64_t text_node(Writer *writer, const char *text) {
    return node_of(writer, ir_text_node(writer->ir, text));
}

static uint64_t file_node(Writer *writer, Bytes path) {
    MapEntry *entry = map_entry(&writer->file_nodes, path);
    if (!entry->value)
        entry->value = (void *)(uintptr_t)add_node(writer, METADATA_FILE,
                                                   NUMBERS(0, text_node(writer, entry->key), text_node(writer, "")));
    return (uintptr_t)entry->value;
}

static uint64_t file_of_scope(Writer *writer, LLVMMetadataRef scope) {
    unsigned length = 0;
    const char *path = LLVMDIScopeGetFile(scope) ? LLVMDIFileGetFilename(LLVMDIScopeGetFile(scope), &length) : NULL;
    return file_node(writer, (Bytes){length ? path : "", length});
}

static uint64_t add_subprogram(Writer *writer, LLVMValueRef function, uint64_t file) {
    uint64_t signature = add_node(writer, METADATA_NODE, NUMBERS(0));
    uint64_t type = add_node(writer, METADATA_SUBROUTINE_TYPE, NUMBERS(0, 0, signature));
    uint64_t name = text_node(writer, ir_name(function)), code = node_of(writer, function);
    const uint64_t fields[19] = {
        [1] = file, [2] = name, [4] = file, [6] = type, [8] = true /* is defined */, [15] = code};
    return add_node(writer, METADATA_SUBPROGRAM, fields, COUNT_OF(fields));
}

static void add_lines(Writer *writer, Body *body, uint64_t subprogram) {
    PointerMap scopes = {.arena = writer->arena};
    body->lines = NEW_ARRAY(writer->arena, StepLine, body->steps.count);
    for (uint32_t i = 0; i < body->steps.count; i++) {
        LLVMMetadataRef location = body->steps.items[i].location;
        if (!location || !LLVMDILocationGetLine(location))
            continue;
        LLVMMetadataRef key = LLVMDILocationGetScope(location);
        uintptr_t scope = (uintptr_t)pointer_map_get(&scopes, key);
        if (!scope) {
            scope = add_node(writer, METADATA_FILE_SCOPE, NUMBERS(0, subprogram, file_of_scope(writer, key), 0));
            pointer_map_set(&scopes, key, (void *)scope);
        }
        body->lines[i] =
            (StepLine){LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location), (uint32_t)scope};
    }
}

static Item *module_flag(Writer *writer, const char *name, uint32_t value) {
    enum { WARN_IF_DIFFERENT = 2 };
    Ir *ir = writer->ir;
    return metadata_item(
        writer, ir_node(ir, VALUES(ir_number(ir, WARN_IF_DIFFERENT), ir_text_node(ir, name), ir_number(ir, value))));
}

void translate_lines(Writer *writer) {
    uint64_t file = file_node(writer, bytes_of(writer->ir->path));
    uint64_t *subprograms = NEW_ARRAY(writer->arena, uint64_t, writer->bodies.count);
    for (uint32_t i = 0; i < writer->bodies.count; i++) {
        subprograms[i] = add_subprogram(writer, writer->bodies.items[i].function, file);
        add_lines(writer, &writer->bodies.items[i], subprograms[i]);
    }
    uint64_t list = add_node(writer, METADATA_NODE, subprograms, writer->bodies.count);
    const uint64_t unit[15] = {true /* is distinct */,    LANGUAGE_C_PLUS_PLUS,         file,
                               text_node(writer, "Kiln"), [8] = FULL_DEBUG_INFORMATION, [11] = list};
    add_node(writer, METADATA_COMPILE_UNIT, unit, COUNT_OF(unit));
    add_named_list(writer, "llvm.dbg.cu", &ARRAY_LAST(writer->metadata), 1);
    Item *flags[] = {module_flag(writer, "Dwarf Version", DWARF_VERSION),
                     module_flag(writer, "Debug Info Version", DEBUG_INFO_VERSION)};
    add_named_list(writer, "llvm.module.flags", flags, COUNT_OF(flags));
}
