// A member gets the plain C form of its type, with each vector widened to its stride. That form can be too long:
// Direct3D's packing starts a member in the padding at the end of an array or a matrix. Then it is written flat.
#include "interface/c_structs.h"

#include "base/c_names.h"

typedef struct StructWriter {
    Arena *arena;
    Buffer text;
    Map names;   // of the declarations
    Map structs; // from a struct's text to its name
} StructWriter;

// What a member is declared with.
typedef struct MemberForm {
    const char *type, *dimensions, *remark;
    uint32_t size, alignment;
} MemberForm;

static MemberForm struct_form(StructWriter *writer, const KilnType *type, const char *name, uint32_t least_size);

static MemberForm scalar_form(Arena *arena, const KilnType *type) {
    uint32_t bits = type->bits ? type->bits : 32;
    bool is_float = type->scalar == KILN_SCALAR_FLOAT;
    const char *name = text_format(arena, "%sint%u_t", type->scalar == KILN_SCALAR_INT ? "" : "u", bits);
    return (MemberForm){is_float && bits >= 32 ? (bits == 32 ? "float" : "double") : name, "",
                        is_float && bits < 32                   ? "the bits of a float"
                        : type->scalar == KILN_SCALAR_REFERENCE ? "a buffer's address"
                                                                : NULL,
                        bits / 8, bits / 8};
}

static MemberForm array_of(Arena *arena, MemberForm element, uint32_t length) {
    element.dimensions = text_format(arena, "[%u]%s", length, element.dimensions);
    element.size *= length;
    return element;
}

// One element, padded to `stride` if that is not 0.
static MemberForm element_form(StructWriter *writer, const KilnType *type, uint32_t stride) {
    Arena *arena = writer->arena;
    if (type->scalar == KILN_SCALAR_STRUCT)
        return struct_form(writer, type, NULL, stride);
    MemberForm form = scalar_form(arena, type);
    if (type->rows) {
        bool is_row_major = type->flags & KILN_FLAG_ROW_MAJOR;
        form.remark = text_format(arena, "%u rows, %u columns, %s", type->rows, type->columns,
                                  is_row_major ? "row by row" : "column by column");
        form = array_of(arena, form, type->matrix_stride / form.size);
        return array_of(arena, form, is_row_major ? type->rows : type->columns);
    }
    uint32_t used = MAX(type->components, 1u), length = MAX(stride / form.size, used);
    if (length > used)
        form.remark = text_format(arena, "each element uses the first %u of its %u", used, length);
    return length > 1 ? array_of(arena, form, length) : form;
}

// Without the dimensions before `first`. The size is UINT32_MAX if C's strides would not be the shader's.
static MemberForm plain_form(StructWriter *writer, const KilnType *type, uint32_t first) {
    uint32_t count = type->dimension_count;
    MemberForm form = element_form(writer, type, count ? type->dimensions[count - 1].stride : 0);
    for (uint32_t i = count; i-- > 0;) {
        if (form.size != type->dimensions[i].stride)
            return (MemberForm){.size = UINT32_MAX, .alignment = 1};
        if (i >= first)
            form = array_of(writer->arena, form, type->dimensions[i].length);
    }
    return form;
}

static MemberForm flat_form(Arena *arena, const KilnType *type, uint32_t offset, uint32_t size) {
    MemberForm form = scalar_form(arena, type);
    if (type->scalar == KILN_SCALAR_STRUCT || offset % form.size || size % form.size)
        form = (MemberForm){"uint8_t", "", NULL, 1, 1};
    uint32_t stride = type->rows              ? type->matrix_stride
                      : type->dimension_count ? type->dimensions[type->dimension_count - 1].stride
                                              : size;
    const char *piece = !type->rows ? "an element" : type->flags & KILN_FLAG_ROW_MAJOR ? "a row" : "a column";
    form.remark = text_format(arena, "%s starts at every %u", piece, stride / form.size);
    return array_of(arena, form, size / form.size);
}

typedef struct StructText {
    Buffer members, assertions; // the assertions have a % for the struct's name
    Map names;
    uint32_t size, alignment;
} StructText;

static void pad_to(StructText *body, uint32_t offset) {
    if (offset > body->size)
        buffer_format(&body->members, "    uint8_t _padding%u[%u];\n", body->size, offset - body->size);
    body->size = MAX(body->size, offset);
}

static void add_member(StructText *body, const char *name, uint32_t offset, MemberForm form) {
    name = claim_identifier(&body->names, c_identifier(body->names.arena, name, "member"));
    pad_to(body, offset);
    buffer_format(&body->members, "    %s %s%s;%s%s\n", form.type, name, form.dimensions, form.remark ? " // " : "",
                  form.remark ? form.remark : "");
    buffer_format(&body->assertions, "KILN_ASSERT_LAYOUT(offsetof(%%, %s) == %u);\n", name, offset);
    body->size += form.size;
    body->alignment = MAX(body->alignment, form.alignment);
}

static bool is_unbounded(const KilnType *type) {
    return type->dimension_count && !type->dimensions[0].length;
}

// An array of structs whose last element is cut short becomes an array of all the others, and that one.
static bool add_split_array(StructWriter *writer, StructText *body, const KilnMember *member, uint32_t room) {
    const KilnType *type = &member->type;
    if (type->scalar != KILN_SCALAR_STRUCT || type->dimension_count != 1)
        return false;
    KilnDimension dimension = type->dimensions[0];
    MemberForm padded = element_form(writer, type, dimension.stride), last = element_form(writer, type, 0);
    uint32_t last_offset = (dimension.length - 1) * dimension.stride;
    if (padded.size != dimension.stride || last_offset + last.size > room || member->offset % last.alignment)
        return false;
    if (last_offset)
        add_member(body, member->name, member->offset, array_of(writer->arena, padded, dimension.length - 1));
    add_member(body, text_format(writer->arena, "%s_last", member->name), member->offset + last_offset, last);
    return true;
}

// The member with the least offset that is at least `offset`. They need not be declared in order.
static const KilnMember *member_from(const KilnType *type, uint32_t offset) {
    const KilnMember *found = NULL;
    for (const KilnMember *member = type->members; member < type->members + type->member_count; member++)
        if (member->offset >= offset && (member->size || is_unbounded(&member->type)) &&
            (!found || member->offset < found->offset))
            found = member;
    return found;
}

static void fill_body(StructWriter *writer, StructText *body, const KilnType *type, uint32_t stride) {
    const KilnMember *member = member_from(type, 0);
    for (const KilnMember *next; member && !is_unbounded(&member->type); member = next) {
        next = member_from(type, member->offset + 1);
        uint32_t end = member->offset + member->size;
        uint32_t room = (next ? next->offset : MAX(stride, end)) - member->offset;
        MemberForm form = plain_form(writer, &member->type, 0);
        if (form.size <= room && member->offset % form.alignment == 0)
            add_member(body, member->name, member->offset, form);
        else if (!add_split_array(writer, body, member, room))
            add_member(body, member->name, member->offset,
                       flat_form(writer->arena, &member->type, member->offset, member->size));
    }
    pad_to(body, ROUND_UP(MAX(body->size, body->size ? stride : 0), body->alignment));
}

static void append_with_name(Buffer *text, const char *pattern, const char *name) {
    for (; *pattern; pattern++)
        buffer_append(text, *pattern == '%' ? name : pattern, *pattern == '%' ? strlen(name) : 1);
}

static const char *inner_name(StructWriter *writer, const char *name) {
    return claim_identifier(&writer->names, text_format(writer->arena, OWN_NAME "_%s", name));
}

// If `name` is NULL, the struct is named after the type. The size is 0 if it has no members, which C does not allow.
static MemberForm struct_form(StructWriter *writer, const KilnType *type, const char *name, uint32_t least_size) {
    Arena *arena = writer->arena;
    StructText body = {{.arena = arena}, {.arena = arena}, {.arena = arena}, 0, 1};
    fill_body(writer, &body, type, least_size);
    if (!body.size)
        return (MemberForm){"uint8_t", "", NULL, name ? 0 : 1, 1};
    MapEntry *known = map_entry(&writer->structs, bytes_of(text_format(arena, "%s %s", type->name, body.members.data)));
    if (!known->value || name) {
        name = known->value = (void *)(name ? name : inner_name(writer, c_identifier(arena, type->name, "item")));
        buffer_format(&writer->text, "typedef struct %s {\n%s} %s;\n", name, body.members.data, name);
        append_with_name(&writer->text, body.assertions.data, name);
        buffer_format(&writer->text, "KILN_ASSERT_LAYOUT(sizeof(%s) == %u);\n", name, body.size);
    }
    return (MemberForm){known->value, "", NULL, body.size, body.alignment};
}

static void add_unbounded_array(StructWriter *writer, const KilnMember *member) {
    uint32_t stride = member->type.dimensions[0].stride;
    MemberForm form = plain_form(writer, &member->type, 1);
    if (form.size != stride)
        form = flat_form(writer->arena, &member->type, 0, stride);
    buffer_format(&writer->text, "typedef %s " OWN_NAME "_element%s;%s%s\n", form.type, form.dimensions,
                  form.remark ? " // " : "", form.remark ? form.remark : "");
    buffer_format(&writer->text, "KILN_ASSERT_LAYOUT(sizeof(" OWN_NAME "_element) == %u);\n", stride);
    buffer_format(&writer->text, "enum { " OWN_NAME "_ELEMENTS_OFFSET = %u };\n", member->offset);
}

const char *c_block(Arena *arena, const KilnType *block) {
    StructWriter writer = {arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    inner_name(&writer, "element");
    inner_name(&writer, "ELEMENTS_OFFSET");
    const KilnMember *last = block->member_count ? &block->members[block->member_count - 1] : NULL;
    // Nothing follows a block, so its last member has room for its plain form.
    uint32_t room = last && !is_unbounded(&last->type) && last->size ? plain_form(&writer, &last->type, 0).size : 0;
    struct_form(&writer, block, OWN_NAME, room && room != UINT32_MAX ? last->offset + room : 0);
    if (last && is_unbounded(&last->type) && last->type.dimensions[0].stride)
        add_unbounded_array(&writer, last);
    return buffer_text(&writer.text);
}
