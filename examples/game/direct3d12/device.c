#define INITGUID // this file holds the interfaces' ids
#include "device.h"

bool device_check(Device *device, HRESULT result, const char *call) {
    if (FAILED(result)) {
        device->failed_call = call;
        device->error = result;
    }
    return SUCCEEDED(result);
}

void release(void *object) {
    if (object)
        IUnknown_Release((IUnknown *)object);
}

bool device_start(Device *device) {
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    *device = (Device){0};
    return CALL(device, D3D12CreateDevice, NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device->handle) &&
           CALL(device, ID3D12Device_CreateCommandQueue, device->handle, &(D3D12_COMMAND_QUEUE_DESC){.Type = type},
                &IID_ID3D12CommandQueue, (void **)&device->queue) &&
           CALL(device, ID3D12Device_CreateCommandAllocator, device->handle, type, &IID_ID3D12CommandAllocator,
                (void **)&device->allocator) &&
           CALL(device, ID3D12Device_CreateCommandList, device->handle, 0, type, device->allocator, NULL,
                &IID_ID3D12GraphicsCommandList, (void **)&device->commands) &&
           CALL(device, ID3D12Device_CreateFence, device->handle, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence,
                (void **)&device->fence);
}

void device_end(Device *device) {
    release(device->fence);
    release(device->commands);
    release(device->allocator);
    release(device->queue);
    release(device->handle);
}

// With no event to set, SetEventOnCompletion waits.
bool device_submit(Device *device) {
    if (!CALL(device, ID3D12GraphicsCommandList_Close, device->commands))
        return false;
    ID3D12CommandQueue_ExecuteCommandLists(device->queue, 1, (ID3D12CommandList **)&device->commands);
    device->submission_count++;
    return CALL(device, ID3D12CommandQueue_Signal, device->queue, device->fence, device->submission_count) &&
           CALL(device, ID3D12Fence_SetEventOnCompletion, device->fence, device->submission_count, NULL) &&
           CALL(device, ID3D12Device_GetDeviceRemovedReason, device->handle) &&
           CALL(device, ID3D12CommandAllocator_Reset, device->allocator) &&
           CALL(device, ID3D12GraphicsCommandList_Reset, device->commands, device->allocator, NULL);
}

// A runtime refuses to be asked about a model that it has not heard of.
uint32_t device_shader_model(const Device *device) {
    for (uint32_t model = 0x6a; model >= D3D_SHADER_MODEL_6_0; model--) {
        D3D12_FEATURE_DATA_SHADER_MODEL answer = {(D3D_SHADER_MODEL)model};
        if (SUCCEEDED(
                ID3D12Device_CheckFeatureSupport(device->handle, D3D12_FEATURE_SHADER_MODEL, &answer, sizeof answer)))
            return answer.HighestShaderModel;
    }
    return D3D_SHADER_MODEL_5_1;
}

static Resource resource_create(Device *device, D3D12_HEAP_TYPE heap, D3D12_RESOURCE_DESC description) {
    Resource resource = {.description = description,
                         .state = heap == D3D12_HEAP_TYPE_UPLOAD     ? D3D12_RESOURCE_STATE_GENERIC_READ
                                  : heap == D3D12_HEAP_TYPE_READBACK ? D3D12_RESOURCE_STATE_COPY_DEST
                                                                     : D3D12_RESOURCE_STATE_COMMON};
    if (CALL(device, ID3D12Device_CreateCommittedResource, device->handle, &(D3D12_HEAP_PROPERTIES){.Type = heap},
             D3D12_HEAP_FLAG_NONE, &description, resource.state, NULL, &IID_ID3D12Resource,
             (void **)&resource.handle) &&
        heap != D3D12_HEAP_TYPE_DEFAULT)
        (void)CALL(device, ID3D12Resource_Map, resource.handle, 0, NULL, &resource.mapped);
    return resource;
}

Resource buffer_create(Device *device, D3D12_HEAP_TYPE heap, UINT64 size, D3D12_RESOURCE_FLAGS flags) {
    return resource_create(device, heap,
                           (D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                                 .Width = size,
                                                 .Height = 1,
                                                 .DepthOrArraySize = 1,
                                                 .MipLevels = 1,
                                                 .SampleDesc.Count = 1,
                                                 .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                                 .Flags = flags});
}

Resource texture_create(Device *device, D3D12_RESOURCE_DESC description) {
    return resource_create(device, D3D12_HEAP_TYPE_DEFAULT, description);
}

void resource_use(const Device *device, Resource *resource, D3D12_RESOURCE_STATES state) {
    D3D12_RESOURCE_BARRIER barrier = {
        .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
        .Transition = {resource->handle, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, resource->state, state}};
    if (resource->state != state)
        ID3D12GraphicsCommandList_ResourceBarrier(device->commands, 1, &barrier);
    resource->state = state;
}

DescriptorHeap heap_create(Device *device, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count) {
    bool is_for_shaders = type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV || type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
    D3D12_DESCRIPTOR_HEAP_DESC description = {
        type, count, is_for_shaders ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE, 0};
    DescriptorHeap heap = {.step = ID3D12Device_GetDescriptorHandleIncrementSize(device->handle, type)};
    (void)CALL(device, ID3D12Device_CreateDescriptorHeap, device->handle, &description, &IID_ID3D12DescriptorHeap,
               (void **)&heap.handle);
    return heap;
}

D3D12_CPU_DESCRIPTOR_HANDLE heap_slot(DescriptorHeap heap, UINT index) {
    return (D3D12_CPU_DESCRIPTOR_HANDLE){ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap.handle).ptr +
                                         index * heap.step};
}

D3D12_GPU_DESCRIPTOR_HANDLE heap_table(DescriptorHeap heap, UINT index) {
    return (D3D12_GPU_DESCRIPTOR_HANDLE){ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap.handle).ptr +
                                         index * heap.step};
}

ID3D12RootSignature *root_signature_create(Device *device, const D3D12_ROOT_SIGNATURE_DESC *description) {
    ID3DBlob *blob = NULL;
    ID3D12RootSignature *signature = NULL;
    if (CALL(device, D3D12SerializeRootSignature, description, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL))
        (void)CALL(device, ID3D12Device_CreateRootSignature, device->handle, 0, ID3D10Blob_GetBufferPointer(blob),
                   ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature, (void **)&signature);
    release(blob);
    return signature;
}

D3D12_GRAPHICS_PIPELINE_STATE_DESC plain_graphics_state(ID3D12RootSignature *root_signature) {
    return (D3D12_GRAPHICS_PIPELINE_STATE_DESC){.pRootSignature = root_signature,
                                                .BlendState.RenderTarget[0].RenderTargetWriteMask =
                                                    D3D12_COLOR_WRITE_ENABLE_ALL,
                                                .SampleMask = UINT32_MAX,
                                                .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                                                                    .CullMode = D3D12_CULL_MODE_NONE,
                                                                    .DepthClipEnable = TRUE},
                                                .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
                                                .SampleDesc.Count = 1};
}
