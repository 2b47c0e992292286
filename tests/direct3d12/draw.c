// A draw with the vertex, tessellation, geometry and pixel stages.
#include "run.h"

typedef D3D12_GRAPHICS_PIPELINE_STATE_DESC GraphicsState;

typedef struct Topology {
    D3D_PRIMITIVE_TOPOLOGY exact;
    D3D12_PRIMITIVE_TOPOLOGY_TYPE type;
} Topology;

static Topology topology_of(const TestFile *test) {
    switch (test->topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_POINTLIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT};
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_LINELIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE};
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ, D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE};
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP, D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE};
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ, D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE};
    case VK_PRIMITIVE_TOPOLOGY_PATCH_LIST:
        return (Topology){D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + test->patch_size - 1,
                          D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH};
    default: return (Topology){D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST, D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE};
    }
}

static void set_stages(const Run *run, GraphicsState *state) {
    D3D12_SHADER_BYTECODE *stages[KILN_STAGE_COUNT] = {[KILN_STAGE_VERTEX] = &state->VS,
                                                       [KILN_STAGE_HULL] = &state->HS,
                                                       [KILN_STAGE_DOMAIN] = &state->DS,
                                                       [KILN_STAGE_GEOMETRY] = &state->GS,
                                                       [KILN_STAGE_FRAGMENT] = &state->PS};
    FOR_EACH(const Binary, binary, run->build->binaries) {
        if (stages[binary->stage])
            *stages[binary->stage] = (D3D12_SHADER_BYTECODE){binary->code.data, binary->code.size};
    }
}

// Each attribute has a buffer of its own.
static void set_attributes(Run *run, GraphicsState *state) {
    D3D12_INPUT_ELEMENT_DESC *elements = NEW_ARRAY(run->arena, D3D12_INPUT_ELEMENT_DESC, run->build->attributes.count);
    for (uint32_t i = 0; i < run->build->attributes.count; i++) {
        Attribute attribute = run->build->attributes.items[i];
        const Storage *storage = buffer_storage(run, attribute.data, 0, D3D12_RESOURCE_STATE_GENERIC_READ);
        if (run_has_stopped(run))
            return;
        elements[i] = (D3D12_INPUT_ELEMENT_DESC){attribute.semantic, attribute.index,
                                                 view_format(attribute.data->format), .InputSlot = i};
        D3D12_VERTEX_BUFFER_VIEW view = {ID3D12Resource_GetGPUVirtualAddress(storage->resource.handle), storage->size,
                                         attribute.data->format->size};
        ID3D12GraphicsCommandList_IASetVertexBuffers(run->device->commands, i, 1, &view);
    }
    state->InputLayout = (D3D12_INPUT_LAYOUT_DESC){elements, run->build->attributes.count};
}

static void add_color_target(Run *run, const Data *target, DescriptorHeap heap, GraphicsState *state) {
    ID3D12Resource *image =
        image_storage(run, target, KIND_2D_ARRAY, D3D12_RESOURCE_STATE_RENDER_TARGET)->resource.handle;
    if (state->NumRenderTargets == D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT)
        run->execution.lack = "Direct3D does not have so many targets";
    if (run_has_stopped(run))
        return;
    ID3D12Device_CreateRenderTargetView(run->device->handle, image, NULL, heap_slot(heap, state->NumRenderTargets));
    state->RTVFormats[state->NumRenderTargets++] = view_format(target->format);
}

static void add_depth_target(Run *run, const Data *target, DescriptorHeap heap, GraphicsState *state) {
    ID3D12Resource *image =
        image_storage(run, target, KIND_2D_ARRAY, D3D12_RESOURCE_STATE_DEPTH_WRITE)->resource.handle;
    if (run_has_stopped(run))
        return;
    state->DSVFormat = DXGI_FORMAT_D32_FLOAT;
    state->DepthStencilState =
        (D3D12_DEPTH_STENCIL_DESC){TRUE, D3D12_DEPTH_WRITE_MASK_ALL, .DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS};
    D3D12_DEPTH_STENCIL_VIEW_DESC view = {state->DSVFormat, D3D12_DSV_DIMENSION_TEXTURE2DARRAY,
                                          .Texture2DArray.ArraySize = target->layers};
    ID3D12Device_CreateDepthStencilView(run->device->handle, image, &view, heap_slot(heap, 0));
}

// The tests have Y pointing down, as Vulkan does, so the viewport is upside down.
static void set_viewport(const Run *run, VkExtent3D extent) {
    D3D12_VIEWPORT viewport = {0, (float)extent.height, (float)extent.width, -(float)extent.height, 0, 1};
    ID3D12GraphicsCommandList_RSSetViewports(run->device->commands, 1, &viewport);
    ID3D12GraphicsCommandList_RSSetScissorRects(run->device->commands, 1,
                                                &(D3D12_RECT){0, 0, extent.width, extent.height});
}

static void set_targets(Run *run, GraphicsState *state) {
    DescriptorHeap colors = run_heap(run, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT);
    DescriptorHeap depth = run_heap(run, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1);
    VkExtent3D extent = {1, 1, 1};
    FOR_EACH(const Data, data, run->build->test.data) {
        if (data->kind != DATA_TARGET)
            continue;
        extent = data->extent;
        if (is_depth(data))
            add_depth_target(run, data, depth, state);
        else
            add_color_target(run, data, colors, state);
    }
    if (run_has_stopped(run))
        return;
    D3D12_CPU_DESCRIPTOR_HANDLE first_color = heap_slot(colors, 0), depth_slot = heap_slot(depth, 0);
    ID3D12GraphicsCommandList_OMSetRenderTargets(run->device->commands, state->NumRenderTargets, &first_color, TRUE,
                                                 state->DSVFormat ? &depth_slot : NULL);
    set_viewport(run, extent);
}

void record_draw(Run *run) {
    ID3D12GraphicsCommandList *commands = run->device->commands;
    const TestFile *test = &run->build->test;
    GraphicsState state = plain_graphics_state(run->root_signature);
    state.PrimitiveTopologyType = topology_of(test).type;
    state.RasterizerState.FrontCounterClockwise = TRUE;
    set_stages(run, &state);
    set_attributes(run, &state);
    set_targets(run, &state);
    ID3D12PipelineState *pipeline = NULL;
    if (run_has_stopped(run) || !CALL(run->device, ID3D12Device_CreateGraphicsPipelineState, run->device->handle,
                                      &state, &IID_ID3D12PipelineState, (void **)&pipeline))
        return;
    ID3D12GraphicsCommandList_SetPipelineState(commands, run_own(run, pipeline));
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(commands, run->root_signature);
    for (uint32_t i = 0; i < run->tables.count; i++)
        ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(commands, i, run->tables.items[i]);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(commands, topology_of(test).exact);
    ID3D12GraphicsCommandList_DrawInstanced(commands, test->vertex_count, test->instance_count, 0, 0);
}
