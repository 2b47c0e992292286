#include "run.h"

static void record_dispatch(Run *run) {
    ID3D12GraphicsCommandList *commands = run->device->commands;
    Bytes code = run->build->binaries.items[0].code;
    D3D12_COMPUTE_PIPELINE_STATE_DESC state = {.pRootSignature = run->root_signature, .CS = {code.data, code.size}};
    ID3D12PipelineState *pipeline = NULL;
    if (!CALL(run->device, ID3D12Device_CreateComputePipelineState, run->device->handle, &state,
              &IID_ID3D12PipelineState, (void **)&pipeline))
        return;
    ID3D12GraphicsCommandList_SetPipelineState(commands, run_own(run, pipeline));
    ID3D12GraphicsCommandList_SetComputeRootSignature(commands, run->root_signature);
    for (uint32_t i = 0; i < run->tables.count; i++)
        ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(commands, i, run->tables.items[i]);
    const uint32_t *groups = run->build->test.groups;
    ID3D12GraphicsCommandList_Dispatch(commands, groups[0], groups[1], groups[2]);
}

Execution direct3d12_execute(Arena *arena, Device *device, const SavedBuild *build) {
    Run run = {.arena = arena, .device = device, .build = build, .execution.contents.arena = arena};
    if (!build->binaries.count)
        return (Execution){.problem = "it has no stage"};
    run.execution.lack = find_lack(arena, device, build);
    if (run.execution.lack)
        return run.execution;
    make_tables(&run);
    if (!run_has_stopped(&run))
        (build->binaries.items[0].stage == KILN_STAGE_COMPUTE ? record_dispatch : record_draw)(&run);
    read_storages_back(&run);
    if (device->failed_call)
        run.execution.problem = text_format(arena, "%s gives 0x%08x", device->failed_call, (unsigned)device->error);
    FOR_EACH(void *, object, run.objects)
        release(*object);
    return run.execution;
}
