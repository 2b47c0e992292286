// The entry points of the library that stands in for DXC's, through its tables of methods.
#include "fuzz.h"

#include "base/strings.h"
#include "base/wide.h"
#include "dxcapi/reflection.h"

#include <stdlib.h>

DxcCreateFunction DxcCreateInstance;

static void *create(ComId class_id, ComId id) {
    void *object;
    REQUIRE(DxcCreateInstance(&class_id, &id, &object) == COM_OK);
    return object;
}

// Releases what a call has given in `*given`, and returns whether it succeeded.
static bool drop(ComResult outcome, void *given) {
    if (outcome >= 0)
        com_release(*(void **)given);
    return outcome >= 0;
}

// The same for a result, whose outputs are taken first.
static bool drop_result(ComResult outcome, DxcResult **given) {
    if (outcome < 0)
        return false;
    DxcResult *result = *given;
    DxcBlob *output, *name;
    for (uint32_t i = 0; i < result->methods->output_count(result); i++) {
        DxcOutputKind kind = result->methods->kind_at(result, i);
        if (drop(result->methods->output(result, kind, &ID_DXC_BLOB, (void **)&output, &name), &output))
            com_release(name);
    }
    result->methods->status(result, &outcome);
    com_release(result);
    return outcome >= 0;
}

// A copy with nothing after it, so that a read past its end is seen.
static DxcBuffer exact_copy(Bytes bytes, uint32_t code_page) {
    return (DxcBuffer){memcpy(malloc(MAX(bytes.size, 1u)), bytes.data, bytes.size), bytes.size, code_page};
}

typedef struct OneHeader {
    DxcIncludeHandler handler;
    DxcBlob *content; // is given for the first name that is asked for
} OneHeader;

static ComResult load_once(void *self, const wchar_t *path, DxcBlob **content) {
    (void)path;
    *content = ((OneHeader *)self)->content;
    ((OneHeader *)self)->content = NULL;
    return *content ? COM_OK : COM_FILE_NOT_FOUND;
}

// The first line has the arguments, and the rest is the source. The size chooses its code page and the interface.
bool fuzz_dxc_compile(Arena *arena, Bytes input) {
    static const uint32_t rare_pages[] = {CODE_PAGE_UNKNOWN, CODE_PAGE_UTF16, CODE_PAGE_UTF32};
    static const struct DxcIncludeHandlerMethods methods = {.load = load_once};
    size_t line = strcspn(input.data, "\n"), choice = input.size % 16;
    Strings words = text_split(arena, text_from_bytes(arena, (Bytes){input.data, line}), " ");
    const wchar_t **wide = NEW_ARRAY(arena, const wchar_t *, words.count);
    for (uint32_t i = 0; i < words.count; i++)
        wide[i] = wide_from_text(arena, words.items[i]);
    DxcBuffer source = exact_copy((Bytes){input.data + line, input.size - line},
                                  choice < COUNT_OF(rare_pages) ? rare_pages[choice] : CODE_PAGE_UTF8);
    DxcUtils *utils = create(CLASS_DXC_UTILS, ID_DXC_UTILS);
    DxcBlob *blob, *text;
    REQUIRE(utils->methods->borrow(utils, source.data, (uint32_t)source.size, source.code_page, &blob) == COM_OK);
    drop(utils->methods->to_utf8(utils, blob, &text), &text);
    drop(utils->methods->to_wide(utils, blob, &text), &text);
    OneHeader header = {{&methods}, blob};
    com_retain(blob);

    DxcCompiler *compiler = create(CLASS_DXC_COMPILER, ID_DXC_COMPILER);
    DxcOldCompiler *old = create(CLASS_DXC_COMPILER, ID_DXC_OLD_COMPILER_2);
    DxcDefine define = {L"GIVEN", words.count ? wide[words.count - 1] : NULL};
    DxcResult *result;
    ComResult outcome = choice == 3   ? old->methods->preprocess(old, blob, L"a.hlsl", wide, words.count, &define, 1,
                                                                 &header.handler, &result)
                        : choice == 4 ? old->methods->compile(old, blob, NULL, L"main", L"cs_6_0", wide, words.count,
                                                              &define, 1, &header.handler, &result)
                                      : compiler->methods->compile(compiler, &source, wide, words.count,
                                                                   &header.handler, &ID_DXC_RESULT, (void **)&result);
    bool accepted = drop_result(outcome, &result);
    void *objects[] = {old, compiler, header.content, blob, utils};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        com_release(objects[i]);
    free((void *)source.data);
    return accepted;
}

static void take_parts_apart(DxcBlob *blob) {
    DxcContainerReflection *parts = create(CLASS_DXC_CONTAINER_REFLECTION, ID_DXC_CONTAINER_REFLECTION);
    DxcContainerBuilder *builder = create(CLASS_DXC_CONTAINER_BUILDER, ID_DXC_CONTAINER_BUILDER);
    uint32_t count = 0, name;
    void *given;
    if (parts->methods->load(parts, blob) >= 0)
        parts->methods->part_count(parts, &count);
    builder->methods->load(builder, blob);
    for (uint32_t i = 0; i < MIN(count, 16u); i++) {
        drop(parts->methods->reflect_part(parts, i, &ID_SHADER_REFLECTION, &given), &given);
        DxcBlob *content;
        REQUIRE(parts->methods->part_name(parts, i, &name) >= 0 &&
                parts->methods->part_content(parts, i, &content) >= 0);
        builder->methods->remove_part(builder, name);
        builder->methods->add_part(builder, name, content);
        com_release(content);
    }
    DxcResult *result;
    drop_result(builder->methods->write(builder, &result), &result);
    com_release(builder);
    com_release(parts);
}

// The input is a container, a PDB or the parts for reflection.
bool fuzz_dxc_container(Arena *arena, Bytes input) {
    (void)arena;
    DxcBuffer buffer = exact_copy(input, CODE_PAGE_UNKNOWN);
    DxcUtils *utils = create(CLASS_DXC_UTILS, ID_DXC_UTILS);
    DxcCompiler *compiler = create(CLASS_DXC_COMPILER, ID_DXC_COMPILER);
    const struct DxcValidatorMethods **validator = create(CLASS_DXC_VALIDATOR, ID_DXC_VALIDATOR);
    DxcBlob *blob, *hash, *inner;
    DxcResult *result;
    void *given;
    REQUIRE(utils->methods->borrow(utils, buffer.data, (uint32_t)buffer.size, buffer.code_page, &blob) == COM_OK);
    bool accepted = drop(utils->methods->create_reflection(utils, &buffer, &ID_SHADER_REFLECTION, &given), &given);
    drop(utils->methods->create_reflection(utils, &buffer, &ID_LIBRARY_REFLECTION, &given), &given);
    if (drop(utils->methods->read_debug_database(utils, blob, &hash, &inner), &inner))
        com_release(hash);
    drop_result(compiler->methods->disassemble(compiler, &buffer, &ID_DXC_RESULT, (void **)&result), &result);
    take_parts_apart(blob);
    for (uint32_t flags = 0; flags < 8; flags++)
        drop_result((*validator)->validate(validator, blob, flags, &result), &result);
    void *objects[] = {blob, validator, compiler, utils};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        com_release(objects[i]);
    free((void *)buffer.data);
    return accepted;
}
