#include "pass.h"

#include <stdio.h>
#include <string.h>

typedef struct Layout {
    D3D12_DESCRIPTOR_RANGE ranges[MOST_PARAMETERS];
    D3D12_ROOT_PARAMETER parameters[MOST_PARAMETERS];
} Layout;

static uint32_t stage_count(const Pass *pass) {
    return pass->color ? 2 : 1;
}

static D3D12_SHADER_VISIBILITY stage_at(const Pass *pass, uint32_t index) {
    return !pass->color ? D3D12_SHADER_VISIBILITY_ALL
           : index      ? D3D12_SHADER_VISIBILITY_PIXEL
                        : D3D12_SHADER_VISIBILITY_VERTEX;
}

static D3D12_DESCRIPTOR_RANGE_TYPE range_type(const KilnResource *resource) {
    switch (resource->register_class) {
    case 'b': return D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
    case 'u': return D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
    case 's': return D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    default: return D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
    }
}

static bool add_resource(Layout *layout, Pipeline *made, const Offer *offer, const KilnResource *resource,
                         D3D12_SHADER_VISIBILITY stage) {
    while (offer->name && (strcmp(offer->name, resource->name) != 0 || offer->kind != resource->kind))
        offer++;
    if (!offer->name || resource->count != 1 || made->table_count == MOST_PARAMETERS) {
        fprintf(stderr, "game: there is nothing to bind to '%s'\n", resource->name);
        return false;
    }
    uint32_t slot = made->table_count++;
    made->tables[slot] = offer->descriptor;
    layout->ranges[slot] =
        (D3D12_DESCRIPTOR_RANGE){range_type(resource), 1, resource->register_index, resource->register_space, 0};
    layout->parameters[slot] =
        (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                               .DescriptorTable = {1, &layout->ranges[slot]}, .ShaderVisibility = stage};
    return true;
}

static bool make_root_signature(Device *device, const KilnBundle *bundle, const KilnJobId *jobs, const Offer *offers,
                                const Pass *pass, Pipeline *made) {
    Layout layout;
    bool fits = true;
    for (uint32_t i = 0; fits && i < stage_count(pass); i++) {
        KilnError error;
        const KilnReflection *reflection = kiln_bundle_reflect(bundle, jobs[i], &error);
        fits = reflection;
        if (!fits)
            fprintf(stderr, "game: %s\n", error.message);
        else
            memcpy(made->workgroup_size, reflection->workgroup_size, sizeof made->workgroup_size);
        // What a shader does not use has no register.
        for (uint32_t r = 0; fits && r < reflection->resource_count; r++)
            fits = !(reflection->resources[r].flags & KILN_FLAG_USED) ||
                   add_resource(&layout, made, offers, &reflection->resources[r], stage_at(pass, i));
        kiln_bundle_free(bundle, reflection);
    }
    if (fits)
        made->root_signature = root_signature_create(
            device, &(D3D12_ROOT_SIGNATURE_DESC){.NumParameters = made->table_count, .pParameters = layout.parameters});
    return made->root_signature;
}

static bool create_state(Device *device, const Pass *pass, const D3D12_SHADER_BYTECODE code[2], Pipeline *made) {
    if (!pass->color) {
        D3D12_COMPUTE_PIPELINE_STATE_DESC compute = {.pRootSignature = made->root_signature, .CS = code[0]};
        return CALL(device, ID3D12Device_CreateComputePipelineState, device->handle, &compute, &IID_ID3D12PipelineState,
                    (void **)&made->state);
    }
    D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics = plain_graphics_state(made->root_signature);
    graphics.VS = code[0];
    graphics.PS = code[1];
    graphics.RTVFormats[graphics.NumRenderTargets++] = pass->color->image.description.Format;
    if (pass->depth) {
        graphics.DSVFormat = pass->depth->image.description.Format;
        graphics.DepthStencilState =
            (D3D12_DEPTH_STENCIL_DESC){TRUE, D3D12_DEPTH_WRITE_MASK_ALL, .DepthFunc = D3D12_COMPARISON_FUNC_LESS};
    }
    return CALL(device, ID3D12Device_CreateGraphicsPipelineState, device->handle, &graphics, &IID_ID3D12PipelineState,
                (void **)&made->state);
}

static bool make_state(Device *device, const KilnBundle *bundle, const KilnJobId *jobs, const Pass *pass,
                       Pipeline *made) {
    const KilnModule *modules[2] = {0};
    D3D12_SHADER_BYTECODE code[2] = {0};
    KilnError error = {0};
    for (uint32_t i = 0; i < stage_count(pass); i++) {
        modules[i] = kiln_bundle_load(bundle, jobs[i], &error);
        if (modules[i])
            code[i] = (D3D12_SHADER_BYTECODE){modules[i]->code, modules[i]->size};
    }
    if (error.code)
        fprintf(stderr, "game: %s\n", error.message);
    bool is_made = !error.code && create_state(device, pass, code, made);
    kiln_bundle_free(bundle, modules[0]);
    kiln_bundle_free(bundle, modules[1]);
    return is_made;
}

static void destroy_pipeline(const Pipeline *made) {
    release(made->state);
    release(made->root_signature);
}

bool pass_make(Device *device, const KilnBundle *bundle, const KilnJobId jobs[2], const Offer *offers, Pass *pass) {
    Pipeline made = {0};
    bool is_made =
        make_root_signature(device, bundle, jobs, offers, pass, &made) && make_state(device, bundle, jobs, pass, &made);
    destroy_pipeline(is_made ? &pass->made : &made);
    if (is_made)
        pass->made = made;
    return is_made;
}

void pass_destroy(const Pass *pass) {
    destroy_pipeline(&pass->made);
}

void pass_dispatch(const Device *device, const Pass *pass, uint32_t width, uint32_t height) {
    const uint32_t *group = pass->made.workgroup_size;
    ID3D12GraphicsCommandList_SetPipelineState(device->commands, pass->made.state);
    ID3D12GraphicsCommandList_SetComputeRootSignature(device->commands, pass->made.root_signature);
    for (uint32_t i = 0; i < pass->made.table_count; i++)
        ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(device->commands, i, pass->made.tables[i]);
    ID3D12GraphicsCommandList_Dispatch(device->commands, (width + group[0] - 1) / group[0],
                                       (height + group[1] - 1) / group[1], 1);
}

static void begin_targets(const Device *device, const Pass *pass) {
    ID3D12GraphicsCommandList *commands = device->commands;
    resource_use(device, &pass->color->image, D3D12_RESOURCE_STATE_RENDER_TARGET);
    ID3D12GraphicsCommandList_ClearRenderTargetView(commands, pass->color->view, (float[]){0, 0, 0, 1}, 0, NULL);
    if (pass->depth) {
        resource_use(device, &pass->depth->image, D3D12_RESOURCE_STATE_DEPTH_WRITE);
        ID3D12GraphicsCommandList_ClearDepthStencilView(commands, pass->depth->view, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0,
                                                        NULL);
    }
    ID3D12GraphicsCommandList_OMSetRenderTargets(commands, 1, &pass->color->view, FALSE,
                                                 pass->depth ? &pass->depth->view : NULL);
    LONG width = (LONG)pass->color->image.description.Width, height = (LONG)pass->color->image.description.Height;
    ID3D12GraphicsCommandList_RSSetViewports(commands, 1, &(D3D12_VIEWPORT){0, 0, (float)width, (float)height, 0, 1});
    ID3D12GraphicsCommandList_RSSetScissorRects(commands, 1, &(D3D12_RECT){0, 0, width, height});
}

void pass_draw(const Device *device, const Pass *pass, uint32_t vertex_count, uint32_t instance_count) {
    begin_targets(device, pass);
    ID3D12GraphicsCommandList_SetPipelineState(device->commands, pass->made.state);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(device->commands, pass->made.root_signature);
    for (uint32_t i = 0; i < pass->made.table_count; i++)
        ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(device->commands, i, pass->made.tables[i]);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(device->commands, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_DrawInstanced(device->commands, vertex_count, instance_count, 0, 0);
}
