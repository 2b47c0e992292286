// Direct3D's containers, which any compiler may have written, and root signatures.
#include "fuzz.h"

#include "container/describe.h"
#include "container/root_signature.h"
#include "container/shader_reflection.h"
#include "dxil/disassembly/disassembly.h"
#include "interface/differences.h"
#include "reflect/from_container.h"

bool fuzz_root_signature(Arena *arena, Bytes input) {
    Bytes compiled;
    if (root_signature_compile(arena, input.data, input.size % 2, input.size % 3, &compiled))
        return false;
    REQUIRE(root_signature_spell(arena, compiled, &(Strings){0}));
    root_signature_check(arena, compiled, (Container){0});
    return true;
}

bool fuzz_container(Arena *arena, Bytes input) {
    Container container = {0};
    if (container_read_any(arena, input, &container))
        read_shader_reflection(arena, container, &(ShaderReflection){0});
    dxil_disassemble(arena, input);
    if (!container_read(arena, input, &container))
        return false;
    container_is_signed(input);
    if (container_part(container, "RTS0").data)
        root_signature_check(arena, container_part(container, "RTS0"), container);
    const Reflection *reflection = reflect_container(arena, container, "main");
    if (reflection) { // as for an outside compiler's output, in `kiln verify`
        CompiledJob job = {"other", input, reflection_json(arena, reflection)};
        REQUIRE(!find_differences(arena, job, job, input.size % 8).count);
    }
    debug_name_of(arena, container);
    reflection_parts(arena, container);
    REQUIRE(container_read(arena, container_write(arena, container), &(Container){0}));
    return container_json(arena, input).data;
}
