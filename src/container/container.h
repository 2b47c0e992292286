// The container that Direct3D takes a shader in: "DXBC", a hash, a version and the size, the offsets of the parts,
// then each part behind its four-letter name and its size.
#pragma once

#include "base/record.h"

#include <kiln/stage.h>

typedef struct ContainerPart {
    char name[5];
    Bytes content;
} ContainerPart;

typedef ARRAY(ContainerPart) Container;

#define CONTAINER_MAGIC "DXBC"

enum { DIGEST_SIZE = 16 };

bool is_container(Bytes file);
// The parts point into `file`. False if it is damaged.
bool container_read(Arena *arena, Bytes file, Container *container);
// `data` is NULL if there is none.
Bytes container_part(Container container, const char *name);
// Adds the part at the position where DXC has it, or replaces it. Content whose `data` is NULL removes it. Earlier
// copies of the Container do not change.
void container_set(Arena *arena, Container *container, const char *name, Bytes content);

// Writes the container without its hash. Direct3D refuses such a container.
Bytes container_write_unsigned(Arena *arena, Container container);
Bytes container_write(Arena *arena, Container container);
bool container_is_signed(Bytes file);
// A shader for a preview's model has a mark in place of the hash. `container` has the file's DXIL.
bool container_is_signed_or_preview(Bytes file, Container container);

// The parts DXIL, ILDB and STAT.
typedef struct ProgramPart {
    KilnStage stage;
    uint32_t model; // the N of shader model 6.N
    Bytes bitcode;
} ProgramPart;

Bytes program_part(Arena *arena, ProgramPart program);
// The bitcode's `data` is NULL if the part is damaged or missing.
ProgramPart read_program_part(Bytes part);
// The part with the most names: STAT, or else ILDB or DXIL.
ProgramPart reflected_program(Container container);
// DXIL's number for the stage. An unknown stage gets a library's number, 6.
uint32_t shader_kind_of(KilnStage stage);
KilnStage stage_of_shader_kind(uint32_t kind);

// Adds HASH, which names the shader for tools: the MD5 of the code or, if it is to depend on the source, of ILDB's.
void add_shader_hash(Arena *arena, Container *container, bool depends_on_source);
// The digest, which is empty if there is none.
Bytes shader_hash_of(Container container);
// The shader hash in hexadecimal, or NULL if there is none.
const char *shader_hash_text(Arena *arena, Container container);
// Adds ILDN, by which a debugger finds the PDB. If `name` is NULL, the name is the shader hash and ".pdb".
void add_debug_name(Arena *arena, Container *container, const char *name);
// NULL if there is none.
const char *debug_name_of(Arena *arena, Container container);
// Leaves only the file's name of a PDB that is named by an absolute path.
void hide_debug_folder(Arena *arena, Container *container);

// The parts for debuggers, as the file that DXC's -Fd writes.
Bytes debug_database(Arena *arena, Container container);
// The container within such a file. `data` is NULL if the file is none, or is damaged.
Bytes debug_database_container(Arena *arena, Bytes file);
// A program's PDB is none.
bool is_debug_database(Bytes file);
// What DXC's -Frs writes: a container with the root signature alone.
Bytes root_signature_alone(Arena *arena, Container container);
// What DXC's -Fre writes: the parts for reflection, each behind its name and size, with no header.
Bytes reflection_parts(Arena *arena, Container container);
// Reads that, a container with any bytes after it, a PDB, or a part that holds bitcode. False if it is none of them.
bool container_read_any(Arena *arena, Bytes file, Container *container);
// The container at the start of the bytes, by the size that it states.
Bytes container_at_start(Bytes bytes);

// Offsets in these formats count from the start of the whole.
static inline RecordReader reader_at(Bytes whole, size_t offset) {
    return offset <= whole.size && whole.data ? (RecordReader){.rest = {whole.data + offset, whole.size - offset}}
                                              : (RecordReader){.failed = true};
}

// `data` is NULL if it does not lie within the whole.
static inline Bytes bytes_within(Bytes whole, size_t offset, size_t size) {
    bool fits = whole.data && offset <= whole.size && size <= whole.size - offset;
    return fits ? (Bytes){whole.data + offset, size} : (Bytes){0};
}

void pad_to_multiple(Buffer *buffer, size_t multiple);
