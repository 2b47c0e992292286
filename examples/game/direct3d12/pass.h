// A pipeline made from a bundle's DXIL. Its root signature comes from reflection, and its resources are bound by name.
#pragma once

#include "device.h"

#include <kiln/runtime.h>

enum { MOST_PARAMETERS = 16 };

// What a shader gets if it declares this name and kind. A list of them ends with one that has no name.
typedef struct Offer {
    const char *name;
    KilnDescriptor kind;
    D3D12_GPU_DESCRIPTOR_HANDLE descriptor;
} Offer;

// Each resource of each stage is a root parameter: a table of one descriptor.
typedef struct Pipeline {
    ID3D12RootSignature *root_signature;
    ID3D12PipelineState *state;
    D3D12_GPU_DESCRIPTOR_HANDLE tables[MOST_PARAMETERS];
    uint32_t table_count, workgroup_size[3];
} Pipeline;

typedef struct Target {
    Resource image;
    D3D12_CPU_DESCRIPTOR_HANDLE view;
} Target;

// A compute pass has no targets.
typedef struct Pass {
    Target *color, *depth;
    Pipeline made;
} Pass;

// If it fails, the pass keeps the pipeline that it had. It says why, unless the device holds the reason.
bool pass_make(Device *device, const KilnBundle *bundle, const KilnJobId jobs[2], const Offer *offers, Pass *pass);
void pass_destroy(const Pass *pass);

void pass_dispatch(const Device *device, const Pass *pass, uint32_t width, uint32_t height);
void pass_draw(const Device *device, const Pass *pass, uint32_t vertex_count, uint32_t instance_count);
