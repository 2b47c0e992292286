// A group is the attributes of a function, of its result or of one parameter. A list is the groups of one function.
#include "dxil/bitcode/writer.h"

enum { PLAIN_ATTRIBUTE = 0, KEY_ATTRIBUTE = 3, KEY_AND_VALUE_ATTRIBUTE };
enum { NO_CAPTURE = 11, READ_NONE = 20, READ_ONLY };

static const struct {
    const char *name;
    uint32_t code;
} plain_attributes[] = {{"alwaysinline", 2}, {"noalias", 9},   {"noduplicate", 12},     {"noinline", 14},
                        {"noreturn", 17},    {"nounwind", 18}, {"readnone", READ_NONE}, {"readonly", READ_ONLY},
                        {"signext", 24},     {"sret", 29},     {"zeroext", 34}};

static bool has_name(LLVMAttributeRef attribute, const char *name) {
    return LLVMGetEnumAttributeKind(attribute) == LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// 0 if DXIL has none. `memory` has two bits for each kind of memory, the higher one for writing.
static uint32_t code_of(LLVMAttributeRef attribute) {
    if (has_name(attribute, "memory")) {
        uint64_t effects = LLVMGetEnumAttributeValue(attribute);
        return !effects ? READ_NONE : effects & 0xAAAAAAAAu ? 0 : READ_ONLY;
    }
    if (has_name(attribute, "captures"))
        return LLVMGetEnumAttributeValue(attribute) ? 0 : NO_CAPTURE;
    for (size_t i = 0; i < COUNT_OF(plain_attributes); i++)
        if (has_name(attribute, plain_attributes[i].name))
            return plain_attributes[i].code;
    return 0;
}

static void add_terminated(Writer *writer, const char *text, unsigned length) {
    add_characters(writer, (Bytes){text, length});
    add_number(writer, 0);
}

static void add_attribute(Writer *writer, LLVMAttributeRef attribute) {
    if (LLVMIsStringAttribute(attribute)) {
        unsigned key_length, length;
        const char *key = LLVMGetStringAttributeKind(attribute, &key_length);
        const char *value = LLVMGetStringAttributeValue(attribute, &length);
        add_number(writer, length ? KEY_AND_VALUE_ATTRIBUTE : KEY_ATTRIBUTE);
        add_terminated(writer, key, key_length);
        if (length)
            add_terminated(writer, value, length);
        return;
    }
    uint32_t code = code_of(attribute);
    if (code) {
        add_number(writer, PLAIN_ATTRIBUTE);
        add_number(writer, code);
    }
}

// Counts from 1.
static uint32_t shared_number(Map *numbers, Records *records, Record record) {
    MapEntry *entry = record_entry(numbers, record);
    if (!entry->value) {
        ARRAY_PUSH(numbers->arena, *records, record);
        entry->value = (void *)(uintptr_t)records->count;
    }
    return (uint32_t)(uintptr_t)entry->value;
}

// The record starts with the group's own number, then what it applies to.
static void add_group(Writer *writer, LLVMValueRef function, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, index);
    if (!count)
        return;
    LLVMAttributeRef *attributes = NEW_ARRAY(writer->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, index, attributes);
    uint32_t start = begin_record(writer);
    add_number(writer, 0);
    add_number(writer, index);
    for (unsigned i = 0; i < count; i++)
        add_attribute(writer, attributes[i]);
    Record group = end_record(writer, start, ATTRIBUTE_GROUP);
    if (group.count == 2)
        return;
    group.operands[0].number = shared_number(&writer->group_numbers, &writer->attribute_groups, group);
    add_number(writer, group.operands[0].number);
}

uint32_t attribute_list_number(Writer *writer, LLVMValueRef function) {
    uint32_t start = begin_record(writer);
    for (unsigned i = 0; i <= LLVMCountParams(function); i++)
        add_group(writer, function, i);
    add_group(writer, function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex);
    Record list = end_record(writer, start, ATTRIBUTE_LIST);
    return list.count ? shared_number(&writer->list_numbers, &writer->attribute_lists, list) : 0;
}
