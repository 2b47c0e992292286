#include "executor.h"

#include "bitcode.h"
#include "graphics/graphics.h"
#include "handles.h"
#include "rays/rays.h"

// Only a second copy of the module, if there is one, has the resources' names.
static void load(Machine *machine, LLVMContextRef context, Binary container) {
    const char *problem = NULL, *ignored = NULL;
    LLVMModuleRef module = bitcode_read(machine->arena, context, container.code, "DXIL", &problem);
    if (module) {
        LLVMModuleRef named = bitcode_read(machine->arena, context, container.code, "STAT", &ignored);
        const Program *program = program_decode(machine->arena, container.stage, module, named ? named : module);
        ARRAY_PUSH(machine->arena, machine->programs, program);
        problem = program->problem;
    }
    if (problem)
        machine_fail(machine, "%s", problem);
}

// What the test gives has a content afterwards even if no thread touches it, and so has a counter.
static void create_storages(Machine *machine) {
    FOR_EACH(const Data, data, machine->test->data)
        machine_storage(machine, data);
    FOR_EACH(const Program *, program, machine->programs) {
        FOR_EACH(const Range, range, (*program)->ranges) {
            if (range->has_counter)
                machine_counter(machine, range->name, 0);
        }
    }
}

static void run(Machine *machine) {
    switch (machine->programs.items[0]->stage) {
    case KILN_STAGE_COMPUTE: run_compute(machine); break;
    case KILN_STAGE_LIBRARY: run_ray_generation(machine); break;
    case KILN_STAGE_TASK:
    case KILN_STAGE_MESH: draw_meshes(machine); break;
    case KILN_STAGE_VERTEX: draw_vertices(machine); break;
    case KILN_STAGE_FRAGMENT: draw_covering_triangle(machine); break;
    default: machine_fail(machine, "a pipeline cannot start with this stage");
    }
}

Execution dxil_execute(Arena *arena, const TestFile *test, Binaries containers, uint32_t wave_size,
                       Bindings *bindings) {
    Machine machine = {.arena = arena,
                       .test = test,
                       .wave_size = wave_size,
                       .view_indices.arena = arena,
                       .execution.contents.arena = arena};
    LLVMContextRef context = LLVMContextCreate();
    FOR_EACH(const Binary, container, containers)
        load(&machine, context, *container);
    create_storages(&machine);
    if (!machine_has_stopped(&machine))
        run(&machine);
    FOR_EACH(Storage *, storage, machine.storages) {
        if ((*storage)->data->kind <= DATA_TARGET)
            execution_keep(&machine.execution, (*storage)->data->name,
                           (Bytes){(const char *)(*storage)->bytes, (*storage)->size});
    }
    if (bindings)
        *bindings = describe_bindings(&machine);
    arena_free(&machine.scratch);
    LLVMContextDispose(context);
    return machine.execution;
}

const char *dxil_disassemble(Arena *arena, Bytes container) {
    LLVMContextRef context = LLVMContextCreate();
    const char *problem = NULL;
    LLVMModuleRef module = bitcode_read(arena, context, container, "DXIL", &problem);
    char *listing = module ? LLVMPrintModuleToString(module) : NULL;
    const char *copy = text_copy(arena, listing ? listing : "");
    LLVMDisposeMessage(listing);
    LLVMContextDispose(context);
    return copy;
}
