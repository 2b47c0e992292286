// One execution of a saved build. Uploads, the dispatch or draw, and readbacks all go into one submission.
#pragma once

#include "direct3d12/device.h"
#include "saved_builds.h"

// The resource that holds a buffer, image, target or attribute of the test.
typedef struct Storage {
    const Data *data;
    Resource resource, readback;
    size_t size; // of the test's bytes, without Direct3D's padding
} Storage;

typedef struct Run {
    Arena *arena;
    Device *device;
    const SavedBuild *build;
    ARRAY(Storage *) storages;
    ARRAY(void *) objects; // to release at the end
    ID3D12RootSignature *root_signature;
    ARRAY(D3D12_GPU_DESCRIPTOR_HANDLE) tables; // by root parameter
    Execution execution;
} Run;

// run.c. After a failed call the device must be started again.
Execution direct3d12_execute(Arena *arena, Device *device, const SavedBuild *build);

static inline bool run_has_stopped(const Run *run) {
    return run->device->failed_call || run->execution.lack;
}

static inline void *run_own(Run *run, void *object) {
    ARRAY_PUSH(run->arena, run->objects, object);
    return object;
}

static inline DescriptorHeap run_heap(Run *run, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count) {
    DescriptorHeap heap = heap_create(run->device, type, count);
    run_own(run, heap.handle);
    return heap;
}

// support.c. Returns NULL, or what the runner or the device lacks for the build.
const char *find_lack(Arena *arena, const Device *device, const SavedBuild *build);

// storages.c. The first two make and fill the resource when the data is first asked for, and leave it in `state`.
Storage *buffer_storage(Run *run, const Data *data, uint32_t least_size, D3D12_RESOURCE_STATES state);
Storage *image_storage(Run *run, const Data *data, ResourceKind kind, D3D12_RESOURCE_STATES state);
// The format in which a shader sees the texels.
DXGI_FORMAT view_format(const Format *format);
bool is_depth(const Data *image);
// Submits the commands, and keeps the contents that they leave.
void read_storages_back(Run *run);

// views.c
void write_descriptor(Run *run, ResourceClass class, Descriptor descriptor, D3D12_CPU_DESCRIPTOR_HANDLE slot);

// tables.c. Makes the heaps, the root signature and its tables.
void make_tables(Run *run);

// draw.c
void record_draw(Run *run);
