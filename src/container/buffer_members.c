#include "container/buffer_members.h"

enum { WORD_BYTES = 4, ROW_BYTES = 16, MOST_MEMBERS = 1 << 20, DEEPEST_STRUCT = 256 };

static StoredExtent extent_at(const MemberReader *reader, uint32_t type) {
    return type < reader->metadata->types.types.count ? reader->extents[type] : (StoredExtent){0, 1};
}

uint32_t stored_size_of(const MemberReader *reader, uint32_t type) {
    return extent_at(reader, type).size;
}

// A vector is aligned as its lanes are. A bool, a pointer and a number of minimum precision take a word.
static StoredExtent find_extent(const MemberReader *reader, BitcodeType type) {
    if (type.code == TYPE_CODE_ARRAY || type.code == TYPE_CODE_VECTOR) {
        StoredExtent element = extent_at(reader, type_part(type, 0));
        return (StoredExtent){element.size * type.number, element.alignment};
    }
    if (!is_struct_code(type.code)) {
        uint32_t size = type.number == 64 ? 8 : type.number == 16 && !reader->has_min_precision ? 2 : WORD_BYTES;
        return (StoredExtent){size, size};
    }
    StoredExtent whole = {0, 1};
    FOR_EACH(const uint32_t, part, type.parts) {
        StoredExtent member = extent_at(reader, *part);
        whole = (StoredExtent){ROUND_UP(whole.size, member.alignment) + member.size,
                               MAX(whole.alignment, member.alignment)};
    }
    return (StoredExtent){ROUND_UP(whole.size, whole.alignment), whole.alignment};
}

// "dx.typeAnnotations" has a list for structs, which starts with 0 and goes on with pairs of a value and an annotation.
MemberReader member_reader_create(Arena *arena, const Metadata *metadata, bool has_min_precision) {
    uint32_t count = metadata->types.types.count;
    MemberReader reader = {arena,
                           metadata,
                           has_min_precision,
                           NEW_ARRAY(arena, MetadataNode, count),
                           NEW_ARRAY(arena, StoredExtent, count),
                           .members_left = MOST_MEMBERS};
    for (uint32_t i = 0; i < count; i++)
        reader.extents[i] = find_extent(&reader, metadata->types.types.items[i]);
    MetadataNode lists = metadata_list(metadata, "dx.typeAnnotations");
    for (uint32_t i = 0; i < lists.items.count; i++) {
        MetadataNode pairs = metadata_at(metadata, lists, i);
        for (uint32_t j = 1; j < pairs.items.count && !metadata_number(metadata, pairs, 0); j += 2)
            if (metadata_at(metadata, pairs, j).type < count)
                reader.annotations[metadata_at(metadata, pairs, j).type] = metadata_at(metadata, pairs, j + 1);
    }
    return reader;
}

static bool is_resource_type(const char *name) {
    static const char *const kinds[] = {"Buffer<",
                                        "StructuredBuffer<",
                                        "ConstantBuffer<",
                                        "TextureBuffer<",
                                        "ByteAddressBuffer",
                                        "Texture1D",
                                        "Texture2D",
                                        "Texture3D",
                                        "TextureCube",
                                        "SamplerState",
                                        "SamplerComparisonState",
                                        "RaytracingAccelerationStructure"};
    static const char *const prefixes[] = {"hostlayout.",       "class.", "struct.", "RW",
                                           "RasterizerOrdered", "Append", "Consume", "Feedback"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        name += text_starts_with(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(name, kinds[i]) || (text_starts_with(name, kinds[i]) && strchr(name, '<')))
            return true;
    return text_equal(name, "dx.types.Handle");
}

// Whether the type is these numbers, in no more than `depth` arrays and vectors.
static bool holds_just(const TypeTable *types, BitcodeType type, uint32_t count, int depth) {
    if (type.code == TYPE_CODE_VECTOR)
        return depth && type.number == count;
    if (type.code != TYPE_CODE_ARRAY)
        return count == 1 && !is_struct_code(type.code); // a struct is a whole matrix
    return depth && type.number && count % type.number == 0 &&
           holds_just(types, type_at(types, type_part(type, 0)), count / type.number, depth - 1);
}

static uint32_t vector_count(const ShaderMember *member) {
    return !member->rows ? 1 : member->is_row_major ? member->rows : member->columns;
}

static uint32_t lane_count(const ShaderMember *member) {
    return member->rows && !member->is_row_major ? member->rows : MAX(member->columns, 1u);
}

// A matrix or a vector may itself be stored in arrays. Returns the type within the others.
static uint32_t take_dimensions(MemberReader *reader, ShaderMember *member, uint32_t index) {
    const TypeTable *types = &reader->metadata->types;
    uint32_t vectors = vector_count(member);
    for (BitcodeType type; (type = type_at(types, index)).code == TYPE_CODE_ARRAY; index = type_part(type, 0)) {
        if (member->columns && holds_just(types, type, vectors * lane_count(member), vectors == 1 ? 1 : 2))
            break;
        ARRAY_PUSH(reader->arena, member->dimensions, type.number);
    }
    return index;
}

static void take_annotation(MemberReader *reader, ShaderMember *member, MetadataNode tags) {
    const Metadata *metadata = reader->metadata;
    MetadataNode matrix = metadata_tagged(metadata, tags, MEMBER_TAG_MATRIX);
    MetadataNode fields = metadata_tagged(metadata, tags, MEMBER_TAG_BIT_FIELDS);
    const char *name = metadata_tagged(metadata, tags, MEMBER_TAG_NAME).text;
    *member = (ShaderMember){.name = name ? name : "",
                             .offset = (uint32_t)metadata_tagged(metadata, tags, MEMBER_TAG_OFFSET).number,
                             .element = element_of_node(metadata_tagged(metadata, tags, MEMBER_TAG_ELEMENT)),
                             .rows = metadata_number(metadata, matrix, 0),
                             .columns = matrix.items.count
                                            ? metadata_number(metadata, matrix, 1)
                                            : (uint32_t)metadata_tagged(metadata, tags, MEMBER_TAG_LANES).number,
                             .is_row_major = metadata_number(metadata, matrix, 2) == ORIENTATION_ROWS,
                             .is_used = metadata_tagged(metadata, tags, MEMBER_TAG_USED).number};
    for (uint32_t i = 0; i < MIN(fields.items.count, 64u); i++) {
        MetadataNode field = metadata_at(metadata, fields, i);
        name = metadata_tagged(metadata, field, MEMBER_TAG_NAME).text;
        ARRAY_PUSH(
            reader->arena, member->bit_fields,
            (ShaderBitField){name ? name : "", (uint32_t)metadata_tagged(metadata, field, MEMBER_TAG_WIDTH).number});
    }
}

static uint32_t bytes_of_element(ElementType element, bool has_min_precision) {
    static const uint8_t sizes[ELEMENT_UNORM64 + 1] = {4, 4, 2, 2, 4, 4, 8, 8, 2, 4, 8, 2, 2, 4, 4, 8, 8};
    return MAX(sizes[element], has_min_precision ? WORD_BYTES : 0);
}

// In a constant buffer each element of an array, and each vector of a matrix, starts a row.
static void lay_out_in_rows(const MemberReader *reader, ShaderMember *member) {
    uint32_t size = 0, count = 1;
    if (!member->type_name) {
        uint32_t vector = lane_count(member) * bytes_of_element(member->element, reader->has_min_precision);
        size = (vector_count(member) - 1) * ROUND_UP(vector, ROW_BYTES) + vector;
    } else if (member->members.count) {
        size = ARRAY_LAST(member->members).offset + ARRAY_LAST(member->members).size;
    }
    FOR_EACH(const uint32_t, length, member->dimensions)
        count *= MAX(*length, 1u);
    member->element_size = size;
    member->stride = ROUND_UP(size, ROW_BYTES);
    member->size = (count - 1) * member->stride + size;
}

static ShaderMembers members_at_depth(MemberReader *reader, uint32_t index, bool is_constant, uint32_t depth) {
    const TypeTable *types = &reader->metadata->types;
    BitcodeType type = type_at(types, index);
    ShaderMembers members = {0};
    reader->failed |= depth > DEEPEST_STRUCT;
    if (!is_struct_code(type.code) || reader->annotations[index].items.count <= type.parts.count)
        return members;
    for (uint32_t i = 0, end = 0; i < type.parts.count && !(reader->failed |= !reader->members_left--); i++) {
        ShaderMember member;
        take_annotation(reader, &member, metadata_at(reader->metadata, reader->annotations[index], i + 1));
        StoredExtent extent = extent_at(reader, type.parts.items[i]);
        end = ROUND_UP(end, extent.alignment) + extent.size;
        uint32_t inner_index = take_dimensions(reader, &member, type.parts.items[i]);
        BitcodeType inner = type_at(types, inner_index);
        if (!member.columns && inner.code == TYPE_CODE_VECTOR)
            member.columns = inner.number;
        if (!member.columns && is_struct_code(inner.code)) {
            member.type_name = inner.name ? inner.name : "";
            if (is_resource_type(member.type_name))
                continue;
            member.members = members_at_depth(reader, inner_index, is_constant, depth + 1);
        }
        if (is_constant) {
            lay_out_in_rows(reader, &member);
        } else {
            member.offset = end - extent.size;
            member.size = extent.size;
            member.element_size = member.stride = stored_size_of(reader, inner_index);
        }
        ARRAY_PUSH(reader->arena, members, member);
    }
    return members;
}

ShaderMembers read_members(MemberReader *reader, uint32_t type, bool is_constant) {
    return members_at_depth(reader, type, is_constant, 0);
}
