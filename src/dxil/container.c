// The parts of the container that come from the module. The core adds the rest, and signs it.
#include "container/container.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/debug/debug.h"
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static void add_program(const Shader *shader, Container *container, const char *name, Bytes bitcode) {
    Arena *arena = shader->dx->arena;
    container_set(arena, container, name,
                  program_part(arena, (ProgramPart){shader->stage, stated_model(shader), bitcode}));
}

// The bitcode with debug information. The metadata lists and calls that this adds are removed again afterwards.
static Bytes debug_bitcode(const Shader *shader) {
    uint32_t list_count = shader->dx->lists.count;
    add_debug_information(shader);
    Bytes bitcode = write_bitcode(shader->dx);
    shader->dx->lists.count = list_count;
    if (shader->module->scopes)
        remove_debug_calls(shader);
    return bitcode;
}

// STAT, which ID3D12ShaderReflection reads, is the module without its code, and with the names that the code does not
// need.
static Bytes write_container(Shader *shader) {
    DxModule *dx = shader->dx;
    uint64_t features = feature_bits(shader->flags);
    Container container = {0};
    container_set(dx->arena, &container, "SFI0", BYTES_OF(features));
    if (shader->entry)
        add_stage_parts(shader, &container);
    else
        container_set(dx->arena, &container, "RDAT", runtime_data(shader));
    if (shader->options->keeps_reflection)
        add_reflection(shader);
    add_program(shader, &container, "DXIL", write_bitcode(dx));
    if (shader->options->keeps_lines)
        add_program(shader, &container, "ILDB", debug_bitcode(shader));
    if (!shader->options->keeps_reflection)
        add_reflection(shader);
    add_statistics(shader);
    add_program(shader, &container, "STAT", write_bitcode_without_code(dx));
    return container_write_unsigned(dx->arena, container);
}

static Bytes write_listing(const Shader *shader) {
    FOR_EACH(Routine *const, routine, shader->routines)
        dx_find_used_globals((*routine)->function);

    dx_drop_unused(&shader->dx->functions);
    return dx_listing(shader->dx);
}

Bytes write_product(Shader *shader) {
    switch (shader->options->product) {
    case DXIL_BITCODE: return write_bitcode(shader->dx);
    case DXIL_LISTING: return write_listing(shader);
    default: return write_container(shader);
    }
}
