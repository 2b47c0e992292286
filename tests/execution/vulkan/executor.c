#include "executor.h"

#include "run.h"
#include "spirv/binary.h"

Execution vulkan_execute(Arena *arena, const Device *device, const TestFile *test, Binaries modules) {
    Execution execution = {.contents.arena = arena};
    Run run = {.arena = arena, .device = device, .test = test};
    FOR_EACH(const Binary, binary, modules) {
        Module *module = module_read(arena, binary->code, test->path, &(Diagnostics){.arena = arena});
        if (!module)
            return (Execution){.lack = "the module has instructions that are newer than the SPIR-V headers"};
        ARRAY_PUSH(arena, run.shaders,
                   (Shader){binary->stage, binary->code, module, reflect_module(arena, module, binary->entry)});
        const char *feature = device_lacks(device, module);
        if (feature)
            return (Execution){.lack = text_format(arena, "the device lacks %s", feature)};
    }
    if (run_execute(&run)) {
        FOR_EACH(Resource *, resource, run.resources)
            execution_keep(&execution, (*resource)->data->name, (*resource)->content);
    }
    execution.problem = run.problem;
    run_end(&run);
    return execution;
}
