#include "platform/letter_case.h"
#include "platform/out_of_memory.h"
#include "platform/windows_paths.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static HMODULE own_module(void) {
    static const WCHAR here = 0;
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &here,
                       &module);
    return module;
}

const char *platform_library_path(void) {
    static _Thread_local char path[PATH_ROOM];
    WidePath wide;
    DWORD length = GetModuleFileNameW(own_module(), wide.text, sizeof wide.text / sizeof(WCHAR));
    narrow_text(wide.text, (int)length, path, sizeof path);
    return path;
}

// The shader libraries are inside the program, whose header has the time of its linking and a checksum.
void platform_loaded_build_ids(void (*take)(void *context, const char *path, BuildId id), void *context) {
    const IMAGE_DOS_HEADER *start = (const IMAGE_DOS_HEADER *)own_module();
    const IMAGE_NT_HEADERS *header = (const IMAGE_NT_HEADERS *)((const char *)start + start->e_lfanew);
    const DWORD facts[] = {header->FileHeader.TimeDateStamp, header->OptionalHeader.CheckSum,
                           header->OptionalHeader.SizeOfImage};
    BuildId id = {.size = sizeof facts};
    memcpy(id.bytes, facts, sizeof facts);
    take(context, "", id);
}

BuildId platform_file_build_id(const char *path) {
    uv_fs_t request;
    BuildId id = {0};
    if (uv_fs_stat(NULL, &request, SYSTEM_PATH(*path ? path : platform_library_path()), NULL) == 0) {
        const int64_t facts[] = {(int64_t)request.statbuf.st_size, request.statbuf.st_mtim.tv_sec,
                                 request.statbuf.st_mtim.tv_nsec};
        memcpy(id.bytes, facts, id.size = sizeof facts);
    }
    uv_fs_req_cleanup(&request);
    return id;
}

// The C library's own strtod for a given locale rounds wrongly, so the text is put into the current one.
double platform_read_number(const char *text, const char **end) {
    size_t length = strspn(text, "0123456789abcdefABCDEFxXpP+-.");
    char point = *localeconv()->decimal_point, *copy = point == '.' ? NULL : calloc(length + 1, 1), *after;
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = (char)(text[i] == '.' ? point : text[i]);
    double number = strtod(copy ? copy : text, &after);
    *end = copy ? text + (after - copy) : after;
    free(copy);
    return number;
}

char *platform_decode_utf16(const char *stored, size_t size, char *text) {
    if (size % 2)
        return NULL;
    int length = (int)(size / 2 - 1), high = *stored == '\xFE' ? 0 : 1;
    WCHAR *wide = malloc(size);
    if (!wide)
        return NULL;
    const unsigned char *unit = (const unsigned char *)stored + 2;
    for (int i = 0; i < length; i++, unit += 2)
        wide[i] = (WCHAR)(unit[high] << 8 | unit[!high]);
    int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, length, text, 3 * length, NULL, NULL);
    free(wide);
    return written || !length ? text + written : NULL;
}

bool platform_lower_case(const char *text, char *lower, size_t room) {
    WidePath wide;
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide.text, PATH_ROOM / 3);
    return length && (size_t)length <= strlen(text) &&
           LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, wide.text, length, wide.text, length) &&
           narrow_text(wide.text, -1, lower, room);
}

// Large pages need a privilege that users do not have, and the heap has no settings.
void *platform_allocate_huge(size_t size) {
    return malloc(size);
}

void platform_tune_childrens_heaps(bool is_for_dxc) {
    (void)is_for_dxc;
}

void platform_tune_own_heap(void) {
}

typedef int Comparison(const void *, const void *);

static void merge_sort(char *items, size_t count, size_t size, Comparison *compare, char *spare) {
    if (count < 2)
        return;
    size_t half = count / 2 * size;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(items + half, count - count / 2, size, compare, spare);
    char *left = items, *right = items + half, *end = items + count * size, *out = spare;
    for (; left < items + half && right < end; out += size) {
        char **first = compare(left, right) <= 0 ? &left : &right;
        memcpy(out, *first, size);
        *first += size;
    }
    memmove(items + (out - spare), left, (size_t)(items + half - left));
    memcpy(items, spare, (size_t)(out - spare));
}

// This takes the place of the C library's, which reorders equal items. glibc's does not, and outputs must be the same.
void qsort(void *items, size_t count, size_t size, Comparison *compare) {
    char *spare = malloc(count * size + 1);
    if (!spare)
        platform_out_of_memory();
    merge_sort(items, count, size, compare, spare);
    free(spare);
}
