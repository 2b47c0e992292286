#include "dxil/module/module.h"

#include "base/strings.h"

static DxType *new_type(DxModule *dx, DxType form) {
    form.module = dx;
    if (form.members)
        form.members = arena_copy(dx->arena, form.members, form.count * sizeof(DxType *));
    return arena_copy(dx->arena, &form, sizeof form);
}

static DxType *shared_type(DxModule *dx, DxType form) {
    enum { HEAD = 5, MOST_ON_STACK = 32 };
    uintptr_t small[MOST_ON_STACK];
    uint32_t length = HEAD + (form.members ? form.count : 0);
    uintptr_t *key = length <= MOST_ON_STACK ? small : NEW_ARRAY(dx->arena, uintptr_t, length);
    uintptr_t head[HEAD] = {form.kind, form.width | form.space, form.count, (uintptr_t)form.element,
                            form.is_packed || form.is_variadic};
    memcpy(key, head, sizeof head);
    for (uint32_t i = HEAD; i < length; i++)
        key[i] = (uintptr_t)form.members[i - HEAD];
    MapEntry *entry = map_entry(&dx->types, (Bytes){(const char *)key, length * sizeof *key});
    if (!entry->value)
        entry->value = new_type(dx, form);
    return entry->value;
}

DxModule *dx_create_module(Arena *arena, bool has_min_precision) {
    DxModule *dx = NEW(arena, DxModule);
    dx->arena = dx->types.arena = dx->named_types.arena = dx->globals.arena = dx->strings.arena = arena;
    dx->triple = "dxil-ms-dx";
    dx->data_layout = has_min_precision
                          ? "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
                          : "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
    dx->has_min_precision = has_min_precision;
    const struct {
        DxType **type;
        DxTypeKind kind;
        uint32_t width;
    } basic[] = {
        {&dx->void_type, TYPE_VOID, 0}, {&dx->label_type, TYPE_LABEL, 0}, {&dx->metadata_type, TYPE_METADATA, 0},
        {&dx->i1, TYPE_INTEGER, 1},     {&dx->i8, TYPE_INTEGER, 8},       {&dx->i16, TYPE_INTEGER, 16},
        {&dx->i32, TYPE_INTEGER, 32},   {&dx->i64, TYPE_INTEGER, 64},     {&dx->f16, TYPE_HALF, 16},
        {&dx->f32, TYPE_FLOAT, 32},     {&dx->f64, TYPE_DOUBLE, 64}};
    for (size_t i = 0; i < COUNT_OF(basic); i++)
        *basic[i].type = new_type(dx, (DxType){.kind = basic[i].kind, .width = basic[i].width});
    return dx;
}

DxType *dx_integer_type(DxModule *dx, uint32_t width) {
    switch (width) {
    case 1: return dx->i1;
    case 8: return dx->i8;
    case 16: return dx->i16;
    case 32: return dx->i32;
    case 64: return dx->i64;
    default: return shared_type(dx, (DxType){.kind = TYPE_INTEGER, .width = width});
    }
}

DxType *dx_pointer_type(DxType *pointee, uint32_t space) {
    return shared_type(pointee->module, (DxType){.kind = TYPE_POINTER, .space = space, .element = pointee});
}

DxType *dx_vector_type(DxType *lane, uint32_t count) {
    DxType **known = count < COUNT_OF(lane->vectors) ? &lane->vectors[count] : &(DxType *){NULL};
    if (!*known)
        *known = shared_type(lane->module, (DxType){.kind = TYPE_VECTOR, .count = count, .element = lane});
    return *known;
}

DxType *dx_array_type(DxType *element, uint32_t count) {
    return shared_type(element->module, (DxType){.kind = TYPE_ARRAY, .count = count, .element = element});
}

DxType *dx_function_type(DxType *result, DxType *const *parameters, uint32_t count, bool is_variadic) {
    return shared_type(result->module, (DxType){.kind = TYPE_FUNCTION,
                                                .count = count,
                                                .element = result,
                                                .members = (DxType **)parameters,
                                                .is_variadic = is_variadic});
}

DxType *dx_unnamed_struct(DxModule *dx, DxType *const *members, uint32_t count, bool is_packed) {
    return shared_type(
        dx, (DxType){.kind = TYPE_STRUCT, .count = count, .members = (DxType **)members, .is_packed = is_packed});
}

DxType *dx_new_named_type(DxModule *dx, DxTypeKind kind, const char *name, DxType *const *members, uint32_t count) {
    MapEntry *entry = dx_claim_name(&dx->named_types, name);
    return entry->value =
               new_type(dx, (DxType){.kind = kind, .count = count, .members = (DxType **)members, .name = entry->key});
}

DxType *dx_struct_type(DxModule *dx, const char *name, DxType *const *members, uint32_t count) {
    DxType *type = map_get(&dx->named_types, bytes_of(name));
    return type ? type : dx_new_named_type(dx, TYPE_STRUCT, name, members, count);
}

DxType *dx_object_type(DxModule *dx, const char *name) {
    DxType *type = map_get(&dx->named_types, bytes_of(name));
    return type ? type : dx_new_named_type(dx, TYPE_OBJECT, name, &(DxType *){dx_pointer_type(dx->i8, 0)}, 1);
}

static DxExtent bounded(uint64_t size, uint32_t alignment) {
    return (DxExtent){(uint32_t)MIN(size, (uint64_t)UINT32_MAX), alignment};
}

// A vector is aligned as its lanes are. A bool, a pointer and a number of minimum precision take a word.
DxExtent dx_extent(const DxType *type) {
    enum { WORD = 4 };
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        DxExtent element = dx_extent(type->element);
        return bounded((uint64_t)element.size * type->count, element.alignment);
    }
    if (type->kind != TYPE_STRUCT) {
        uint32_t size = type->width / 8;
        size = !size || type->module->has_min_precision ? MAX(size, (uint32_t)WORD) : size;
        return (DxExtent){size, size};
    }
    DxExtent whole = {0, 1};
    for (uint32_t i = 0; i < type->count; i++) {
        DxExtent member = dx_extent(type->members[i]);
        whole = bounded(ROUND_UP((uint64_t)whole.size, member.alignment) + member.size,
                        MAX(whole.alignment, member.alignment));
    }
    return bounded(ROUND_UP((uint64_t)whole.size, whole.alignment), whole.alignment);
}

// The suffix starts at the number of names, which only grows, so that no suffix is tried twice.
MapEntry *dx_claim_name(Map *names, const char *name) {
    MapEntry *entry = map_entry(names, bytes_of(name));
    for (uint32_t number = names->count; entry->value; number++)
        entry = map_entry(names, bytes_of(text_format(names->arena, "%s.%u", name, number)));
    return entry;
}
