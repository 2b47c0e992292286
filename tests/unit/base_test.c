#include "base/array.h"
#include "base/map.h"
#include "check.h"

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

int main(void) {
    Arena arena = {0};
    arrays_keep_their_items_as_they_grow(&arena);
    arena_reset(&arena);
    maps_find_what_was_put(&arena);
    long_text_is_formatted_whole(&arena);
    arena_free(&arena);
    return 0;
}
