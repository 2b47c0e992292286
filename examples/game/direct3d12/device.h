// Just enough Direct3D 12, on Windows or on vkd3d. There is one command list, and each submission is waited for.
#pragma once

#define COBJMACROS
#define WIDL_C_INLINE_WRAPPERS // the macros cannot call a method that returns a struct
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// mingw-w64's definition has `extern`, which the wrappers' `static` contradicts.
#undef FORCEINLINE
#define FORCEINLINE inline
#include <d3d12.h>
#else
#include <vkd3d_windows.h>

#include <vkd3d_d3d12.h>
#endif

#include <stdbool.h>
#include <stdint.h>

typedef struct Device {
    ID3D12Device *handle;
    ID3D12CommandQueue *queue;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *commands; // always open
    ID3D12Fence *fence;
    UINT64 submission_count;
    const char *failed_call; // the first, after which no other is made
    HRESULT error;
} Device;

typedef struct Resource {
    ID3D12Resource *handle;
    D3D12_RESOURCE_DESC description;
    D3D12_RESOURCE_STATES state;
    void *mapped; // of an upload or readback buffer
} Resource;

typedef struct DescriptorHeap {
    ID3D12DescriptorHeap *handle;
    UINT step;
} DescriptorHeap;

// Returns whether the call succeeded.
bool device_check(Device *device, HRESULT result, const char *call);
#define CALL(device, function, ...) (!(device)->failed_call && device_check(device, function(__VA_ARGS__), #function))
// Takes any COM object, or NULL.
void release(void *object);

// Opens the default adapter. Call device_end even if it fails.
bool device_start(Device *device);
void device_end(Device *device);
// Runs the commands so far.
bool device_submit(Device *device);
// As in 0x66 for 6.6.
uint32_t device_shader_model(const Device *device);

Resource buffer_create(Device *device, D3D12_HEAP_TYPE heap, UINT64 size, D3D12_RESOURCE_FLAGS flags);
Resource texture_create(Device *device, D3D12_RESOURCE_DESC description);
// Records the transition, if there is one.
void resource_use(const Device *device, Resource *resource, D3D12_RESOURCE_STATES state);

DescriptorHeap heap_create(Device *device, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count);
D3D12_CPU_DESCRIPTOR_HANDLE heap_slot(DescriptorHeap heap, UINT index);
D3D12_GPU_DESCRIPTOR_HANDLE heap_table(DescriptorHeap heap, UINT index);

ID3D12RootSignature *root_signature_create(Device *device, const D3D12_ROOT_SIGNATURE_DESC *description);
// Triangles that are neither culled nor blended, with no shaders, targets or depth test yet.
D3D12_GRAPHICS_PIPELINE_STATE_DESC plain_graphics_state(ID3D12RootSignature *root_signature);
