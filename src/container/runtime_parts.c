#include "container/runtime_parts.h"

#include "base/strings.h"
#include "container/container.h"
#include "container/root_signature.h"
#include "ir/direct3d/library.h"

Bytes runtime_part(Bytes whole, RuntimePartType type) {
    RecordReader offsets = reader_at(whole, sizeof(uint32_t));
    for (uint32_t count = take_count(&offsets); count; count--) {
        size_t offset = take_number(&offsets);
        RecordReader header = reader_at(whole, offset);
        if (take_number(&header) == (uint32_t)type)
            return bytes_within(whole, offset + 2 * sizeof(uint32_t), take_number(&header));
    }
    return (Bytes){0};
}

uint32_t runtime_word(Bytes words, size_t index) {
    RecordReader reader = reader_at(words, index * sizeof(uint32_t));
    return take_number(&reader);
}

Bytes runtime_row(Bytes table, size_t index) {
    size_t size = runtime_word(table, 1);
    return index < runtime_word(table, 0) ? bytes_within(table, 2 * sizeof(uint32_t) + index * size, size) : (Bytes){0};
}

static const char *string_at(Bytes whole, uint32_t offset) {
    Bytes text = reader_at(runtime_part(whole, RUNTIME_STRINGS), offset).rest;
    return text.data && memchr(text.data, 0, text.size) ? text.data : "";
}

static const char *spell_fields(Arena *arena, Bytes whole, Bytes row) {
    Bytes lists = runtime_part(whole, RUNTIME_LISTS);
    Strings parts = {0};
    ARRAY_PUSH(arena, parts, text_format(arena, "kind %u", runtime_word(row, 0)));
    const char *fields = subobject_fields((SubobjectKind)runtime_word(row, 0));
    for (size_t i = 0; fields[i]; i++) {
        uint32_t word = runtime_word(row, 2 + i);
        if (fields[i] == 'n')
            ARRAY_PUSH(arena, parts, text_format(arena, "%u", word));
        if (fields[i] == 's')
            ARRAY_PUSH(arena, parts, text_format(arena, "'%s'", string_at(whole, word)));
        for (size_t j = 0; fields[i] == 'l' && j < MIN((size_t)runtime_word(lists, word), lists.size); j++)
            ARRAY_PUSH(arena, parts, text_format(arena, "'%s'", string_at(whole, runtime_word(lists, word + 1 + j))));
        Strings clauses = {0};
        if (fields[i] == 'r')
            root_signature_spell(
                arena, bytes_within(runtime_part(whole, RUNTIME_BLOBS), word, runtime_word(row, 3 + i)), &clauses);
        strings_append(arena, &parts, clauses);
    }
    return strings_join(arena, parts, ", ");
}

SpelledSubobjects spell_subobjects(Arena *arena, Bytes whole) {
    SpelledSubobjects all = {0};
    Bytes table = runtime_part(whole, RUNTIME_SUBOBJECTS);
    for (Bytes row; (row = runtime_row(table, all.count)).size;)
        ARRAY_PUSH(arena, all,
                   (SpelledSubobject){string_at(whole, runtime_word(row, 1)), spell_fields(arena, whole, row)});
    return all;
}
