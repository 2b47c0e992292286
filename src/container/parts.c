// The parts that hold bitcode, and those that name it.
#include "container/container.h"

#include "base/shipped_path.h"
#include "ir/direct3d/extensions.h"

#include <md5.h>

enum { BITCODE_HEADER_AT = 8, BITCODE_HEADER_SIZE = 16, HASH_FLAGS_SIZE = 4, NAME_HEADER_SIZE = 4 };

static const KilnStage stages_by_kind[] = {
    KILN_STAGE_FRAGMENT,    KILN_STAGE_VERTEX,  KILN_STAGE_GEOMETRY,       KILN_STAGE_HULL,         KILN_STAGE_DOMAIN,
    KILN_STAGE_COMPUTE,     KILN_STAGE_LIBRARY, KILN_STAGE_RAY_GENERATION, KILN_STAGE_INTERSECTION, KILN_STAGE_ANY_HIT,
    KILN_STAGE_CLOSEST_HIT, KILN_STAGE_MISS,    KILN_STAGE_CALLABLE,       KILN_STAGE_MESH,         KILN_STAGE_TASK};

uint32_t shader_kind_of(KilnStage stage) {
    for (uint32_t kind = 0; kind < COUNT_OF(stages_by_kind); kind++)
        if (stages_by_kind[kind] == stage)
            return kind;
    return shader_kind_of(KILN_STAGE_LIBRARY);
}

KilnStage stage_of_shader_kind(uint32_t kind) {
    return kind < COUNT_OF(stages_by_kind) ? stages_by_kind[kind] : KILN_STAGE_UNKNOWN;
}

Bytes program_part(Arena *arena, ProgramPart program) {
    Buffer part = {.arena = arena};
    put_number(&part, shader_kind_of(program.stage) << 16 | 6 << 4 | program.model);
    put_number(&part, (uint32_t)((BITCODE_HEADER_AT + BITCODE_HEADER_SIZE + program.bitcode.size) / sizeof(uint32_t)));
    buffer_append_text(&part, "DXIL");
    put_number(&part, 1 << 8 | MIN(program.model, (uint32_t)NEWEST_DXIL_MINOR));
    put_number(&part, BITCODE_HEADER_SIZE);
    put_number(&part, (uint32_t)program.bitcode.size);
    buffer_append(&part, program.bitcode.data, program.bitcode.size);
    return buffer_bytes(&part);
}

ProgramPart read_program_part(Bytes part) {
    RecordReader start = reader_at(part, 0), place = reader_at(part, BITCODE_HEADER_AT + 2 * sizeof(uint32_t));
    uint32_t version = take_number(&start), offset = take_number(&place), size = take_number(&place);
    return (ProgramPart){stage_of_shader_kind(version >> 16), version & 15,
                         place.failed ? (Bytes){0} : bytes_within(part, (size_t)BITCODE_HEADER_AT + offset, size)};
}

ProgramPart reflected_program(Container container) {
    const char *name = container_part(container, "STAT").data   ? "STAT"
                       : container_part(container, "ILDB").data ? "ILDB"
                                                                : "DXIL";
    return read_program_part(container_part(container, name));
}

void add_shader_hash(Arena *arena, Container *container, bool depends_on_source) {
    depends_on_source &= container_part(*container, "ILDB").data != NULL;
    Bytes bitcode = read_program_part(container_part(*container, depends_on_source ? "ILDB" : "DXIL")).bitcode;
    uint8_t digest[DIGEST_SIZE];
    MD5_CTX rounds;
    MD5Init(&rounds);
    MD5Update(&rounds, (const uint8_t *)bitcode.data, bitcode.size);
    MD5Final(digest, &rounds);
    Buffer part = {.arena = arena};
    put_number(&part, depends_on_source);
    buffer_append(&part, digest, sizeof digest);
    container_set(arena, container, "HASH", buffer_bytes(&part));
}

Bytes shader_hash_of(Container container) {
    return bytes_within(container_part(container, "HASH"), HASH_FLAGS_SIZE, DIGEST_SIZE);
}

const char *shader_hash_text(Arena *arena, Container container) {
    Bytes digest = shader_hash_of(container);
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < digest.size; i++)
        buffer_format(&text, "%02x", (uint8_t)digest.data[i]);
    return text.data;
}

// Two bytes of flags and two of length, then the name and a NUL.
void add_debug_name(Arena *arena, Container *container, const char *name) {
    if (!name)
        name = text_format(arena, "%s.pdb", shader_hash_text(arena, *container));
    Buffer part = {.arena = arena};
    put_number(&part, (uint32_t)strlen(name) << 16);
    buffer_append(&part, name, strlen(name) + 1);
    pad_to_multiple(&part, sizeof(uint32_t));
    container_set(arena, container, "ILDN", buffer_bytes(&part));
}

const char *debug_name_of(Arena *arena, Container container) {
    Bytes part = container_part(container, "ILDN");
    RecordReader header = reader_at(part, 0);
    Bytes name = bytes_within(part, NAME_HEADER_SIZE, take_number(&header) >> 16);
    return name.data ? text_from_bytes(arena, name) : NULL;
}

void hide_debug_folder(Arena *arena, Container *container) {
    const char *name = debug_name_of(arena, *container);
    if (name)
        add_debug_name(arena, container, shipped_path(bytes_of(name)).data);
}
