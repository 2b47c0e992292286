// The root signatures and subobjects of a library.
#include "hlsl/direct3d/direct3d.h"

#include "container/root_signature.h"
#include "hlsl/check/libraries.h"
#include "hlsl/lower/spirv_types.h"

static void decorate_with_words(Lowerer *lowerer, Id id, uint32_t member, uint32_t kind, Words words) {
    enum { MOST_WORDS = 65000 };
    if (words.count > MOST_WORDS)
        reject(lowerer, "this takes more than %d bytes in a library, which is the limit [subobject-size]",
               MOST_WORDS * 4);
    module_decorate(lowerer->module, id, member, (SpvDecoration)kind, words.items, words.count);
}

static Words root_signature_words(Lowerer *lowerer, const Expr *text, bool is_local) {
    Bytes compiled;
    const char *error = root_signature_compile(lowerer->arena, text->text, lowerer->options->root_signature_version,
                                               is_local ? ROOT_SIGNATURE_LOCAL : ROOT_SIGNATURE_GLOBAL, &compiled);
    lowerer->location = text->location;
    if (error)
        reject(lowerer, "%s", error);
    return (Words){.items = arena_copy(lowerer->arena, compiled.data, compiled.size),
                   .count = (uint32_t)(compiled.size / sizeof(uint32_t))};
}

void add_root_signature(Lowerer *lowerer, Id entry, const Attribute *attribute) {
    Words words = root_signature_words(lowerer, attribute->arguments.items[0], false);
    decorate_with_words(lowerer, entry, NO_MEMBER, DIRECT3D_ROOT_SIGNATURE, words);
}

static Words field_words(Lowerer *lowerer, const Subobject *subobject, uint32_t index) {
    const Expr *field = subobject->fields.items[index];
    if (subobject_fields(subobject->kind)[index] == 'r')
        return root_signature_words(lowerer, field, subobject->kind == SUBOBJECT_LOCAL_ROOT_SIGNATURE);
    Words words = {0};
    if (field->kind == EXPR_CONSTANT)
        ARRAY_PUSH(lowerer->arena, words, (uint32_t)field->values[0].bits);
    else
        words_append_text(lowerer->arena, &words, bytes_of(field->text));
    return words;
}

static void lower_subobject(Lowerer *lowerer, const Subobject *subobject) {
    Module *module = lowerer->module;
    lowerer->location = subobject->location;
    Id id = module_add_global(module, SpvOpExtInst, lower_type(lowerer, &lowerer->types->void_type),
                              OPERANDS(module_import(module, DIRECT3D_SET), 0));
    Words head = {0};
    ARRAY_PUSH(lowerer->arena, head, subobject->kind);
    words_append_text(lowerer->arena, &head, bytes_of(subobject->name->text));
    decorate_with_words(lowerer, id, NO_MEMBER, DIRECT3D_SUBOBJECT, head);
    for (uint32_t i = 0; i < subobject->fields.count; i++)
        decorate_with_words(lowerer, id, i, DIRECT3D_SUBOBJECT_FIELD, field_words(lowerer, subobject, i));
}

void lower_subobjects(Lowerer *lowerer) {
    FOR_EACH(Subobject *, subobject, lowerer->program->subobjects)
        lower_subobject(lowerer, *subobject);
}
