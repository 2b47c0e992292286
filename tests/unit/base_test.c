#include "base/array.h"
#include "base/files.h"
#include "base/map.h"
#include "base/numbers.h"
#include "base/strings.h"
#include "check.h"

#include <inttypes.h>

static void arrays_keep_their_items_as_they_grow(Arena *arena) {
    Words even = {0}, odd = {0};
    for (uint32_t i = 0; i < 100000; i++) {
        ARRAY_PUSH(arena, even, 2 * i);
        ARRAY_PUSH(arena, odd, 2 * i + 1);
    }
    for (uint32_t i = 0; i < 100000; i++)
        CHECK(even.items[i] == 2 * i && odd.items[i] == 2 * i + 1);
}

static void maps_find_what_was_put(Arena *arena) {
    Map map = {.arena = arena};
    CHECK(!map_get(&map, bytes_of("")));
    for (int i = 0; i < 1000; i++)
        map_entry(&map, bytes_of(text_format(arena, "key%d", i)))->value = text_format(arena, "value%d", i);
    CHECK(map.count == 1000);
    CHECK_TEXT(map_get(&map, bytes_of("key731")), "value731");
    CHECK(!map_get(&map, bytes_of("key1000")));
}

static void long_text_is_formatted_whole(Arena *arena) {
    const char *text = text_format(arena, "%1000d!", 7);
    CHECK(strlen(text) == 1001 && text_ends_with(text, " 7!"));
    CHECK(text_equal_ignoring_case("SV_Target", "sv_TARGET") && !text_equal_ignoring_case("SV_Target", "SV_Target0"));
}

static void numbers_are_read_as_by_strtod(Arena *arena) {
    Strings texts =
        text_split(arena, "0.1f .5 5. 1.2.3 1e3 2.5E-2 0x1.8p1 999999999999999.9 0.000000000000001 . -1.5", " ");
    for (uint64_t digits = 7; digits < UINT64_MAX / 7; digits = digits * 7 / 5 + 3)
        for (uint64_t scale = 10; scale < digits; scale *= 10)
            ARRAY_PUSH(arena, texts, text_format(arena, "%" PRIu64 ".%" PRIu64 "h", digits / scale, digits % scale));
    FOR_EACH(const char *, text, texts) {
        const char *end;
        char *expected_end;
        CHECK(number_from_text(*text, &end) == strtod(*text, &expected_end) && end == expected_end);
    }
}

static void a_large_file_has_the_hash_of_its_bytes(Arena *arena, const char *path) {
    Bytes content;
    Hash hash;
    CHECK(file_read(arena, path, INT32_MAX, &content) == 0 && content.size > 32 << 10);
    CHECK(file_hash(path, &hash) == 0 && hash_equal(hash, hash_bytes(content)));
    CHECK(file_hash(".", &hash) < 0);
}

int main(int count, char **words) {
    Arena arena = {0};
    CHECK(count > 0);
    a_large_file_has_the_hash_of_its_bytes(&arena, words[0]);
    arrays_keep_their_items_as_they_grow(&arena);
    arena_reset(&arena);
    maps_find_what_was_put(&arena);
    long_text_is_formatted_whole(&arena);
    numbers_are_read_as_by_strtod(&arena);
    arena_free(&arena);
    return 0;
}
