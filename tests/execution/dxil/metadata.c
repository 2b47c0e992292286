#include "metadata.h"

#include "base/text.h"

static uint32_t node_size(LLVMValueRef node) {
    return node ? LLVMGetMDNodeNumOperands(node) : 0;
}

LLVMValueRef node_operand(LLVMValueRef node, uint32_t index) {
    return index < node_size(node) ? LLVMGetOperand(node, index) : NULL;
}

uint32_t llvm_constant_number(LLVMValueRef constant) {
    return LLVMIsAConstantInt(constant) ? (uint32_t)LLVMConstIntGetSExtValue(constant) : 0;
}

uint32_t node_number(LLVMValueRef node, uint32_t index) {
    return llvm_constant_number(node_operand(node, index));
}

static const char *node_text(Arena *arena, LLVMValueRef node, uint32_t index) {
    unsigned size = 0;
    const char *text = node_operand(node, index) ? LLVMGetMDString(node_operand(node, index), &size) : NULL;
    return text ? text_from_bytes(arena, (Bytes){text, size}) : "";
}

// In a list of tags, each followed by its value.
static LLVMValueRef tagged(LLVMValueRef list, uint32_t tag) {
    for (uint32_t i = 0; i < node_size(list); i += 2) {
        if (node_number(list, i) == tag)
            return node_operand(list, i + 1);
    }
    return NULL;
}

LLVMValueRef entry_property(const Entry *entry, Property property) {
    return tagged(entry->properties, property);
}

static LLVMValueRef only_node(LLVMModuleRef module, const char *name) {
    LLVMValueRef node = NULL;
    if (LLVMGetNamedMetadataNumOperands(module, name) == 1)
        LLVMGetNamedMetadataOperands(module, name, &node);
    return node;
}

uint32_t metadata_model_minor(LLVMModuleRef module) {
    return node_number(only_node(module, "dx.shaderModel"), 2);
}

static Range read_range(LLVMValueRef node, ResourceClass class) {
    enum { ID, SYMBOL, NAME, SPACE, FIRST, COUNT, KIND, HAS_COUNTER = 8, STRIDE_TAG = 1 };
    Range range = {.class = class,
                   .kind = class == CLASS_SAMPLER     ? KIND_SAMPLER
                           : class == CLASS_CONSTANTS ? KIND_CONSTANT_BUFFER
                                                      : node_number(node, KIND),
                   .id = node_number(node, ID),
                   .space = node_number(node, SPACE),
                   .first = node_number(node, FIRST),
                   .count = node_number(node, COUNT),
                   .has_counter = class == CLASS_UAV && node_number(node, HAS_COUNTER),
                   .symbol = node_operand(node, SYMBOL)};
    if (range.kind == KIND_STRUCTURED_BUFFER)
        range.stride = llvm_constant_number(tagged(node_operand(node, node_size(node) - 1), STRIDE_TAG));
    return range;
}

Ranges metadata_ranges(Arena *arena, LLVMModuleRef module, LLVMModuleRef named) {
    enum { NAME = 2 };
    Ranges ranges = {0};
    for (ResourceClass class = 0; class < CLASS_COUNT; class ++) {
        LLVMValueRef list = node_operand(only_node(module, "dx.resources"), class);
        LLVMValueRef names = node_operand(only_node(named, "dx.resources"), class);
        for (uint32_t i = 0; i < node_size(list); i++) {
            ARRAY_PUSH(arena, ranges, read_range(node_operand(list, i), class));
            ARRAY_LAST(ranges).name = node_text(arena, node_operand(names, i), NAME);
        }
    }
    return ranges;
}

static Element read_element(Arena *arena, LLVMValueRef node) {
    enum { SIGNED_16 = 2 };
    enum { NAME = 1, TYPE, SEMANTIC, INDICES, INTERPOLATION, ROWS, COLUMNS, ROW, COLUMN, EXTRAS, STREAM_TAG = 0 };
    enum { CONSTANT = 1, NO_PERSPECTIVE = 4, NO_PERSPECTIVE_CENTROID, NO_PERSPECTIVE_SAMPLE = 7 };
    uint32_t mode = node_number(node, INTERPOLATION);
    return (Element){.name = text_lower(arena, node_text(arena, node, NAME)),
                     .indices = node_operand(node, INDICES),
                     .semantic = node_number(node, SEMANTIC),
                     .row = node_number(node, ROW),
                     .column = node_number(node, COLUMN),
                     .rows = node_number(node, ROWS),
                     .columns = node_number(node, COLUMNS),
                     .stream = llvm_constant_number(tagged(node_operand(node, EXTRAS), STREAM_TAG)),
                     .is_signed = node_number(node, TYPE) == SIGNED_16,
                     .is_flat = mode == CONSTANT,
                     .has_perspective =
                         mode != NO_PERSPECTIVE && mode != NO_PERSPECTIVE_CENTROID && mode != NO_PERSPECTIVE_SAMPLE};
}

static Signature read_signature(Arena *arena, LLVMValueRef list) {
    Signature signature = {0};
    uint32_t spare_row = PACKED_ROWS;
    for (uint32_t i = 0; i < node_size(list); i++) {
        Element element = read_element(arena, node_operand(list, i));
        if (element.row == UINT32_MAX) {
            element.row = spare_row++;
            element.column = 0;
        }
        ARRAY_PUSH(arena, signature, element);
    }
    return signature;
}

Entries metadata_entries(Arena *arena, LLVMModuleRef module) {
    enum { FUNCTION, SIGNATURES = 2, PROPERTIES = 4 };
    uint32_t count = LLVMGetNamedMetadataNumOperands(module, "dx.entryPoints");
    LLVMValueRef *nodes = NEW_ARRAY(arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "dx.entryPoints", nodes);
    Entries entries = {0};
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef signatures = node_operand(nodes[i], SIGNATURES);
        Entry entry = {node_operand(nodes[i], FUNCTION), read_signature(arena, node_operand(signatures, 0)),
                       read_signature(arena, node_operand(signatures, 1)),
                       read_signature(arena, node_operand(signatures, 2)), node_operand(nodes[i], PROPERTIES)};
        if (entry.function) // a library's first has none
            ARRAY_PUSH(arena, entries, entry);
    }
    return entries;
}

const Element *signature_find(Signature signature, Semantic semantic) {
    FOR_EACH(const Element, element, signature) {
        if (element->semantic == semantic)
            return element;
    }
    return NULL;
}
