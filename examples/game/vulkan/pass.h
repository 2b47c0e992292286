// A pipeline made from a bundle's jobs. Its layout comes from their reflection, and its resources are bound by name.
#pragma once

#include "gpu.h"

#include <kiln/runtime.h>

// What a shader gets if it declares this name and kind. A list of them ends with one that has no name.
typedef struct Offer {
    const char *name;
    VkDescriptorType kind;
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
} Offer;

typedef struct Pipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipeline pipeline;
    uint32_t workgroup_size[3];
} Pipeline;

// Set all but the last. A compute pass has one job and no targets; the others have a vertex and a fragment job.
typedef struct Pass {
    KilnJobId jobs[2];
    const Image *color, *depth;
    Pipeline made;
} Pass;

// If it fails, it says why, and the pass keeps the pipeline that it had.
bool pass_make(Gpu *gpu, const KilnBundle *bundle, const Offer *offers, Pass *pass);
void pass_destroy(const Gpu *gpu, const Pass *pass);

void pass_dispatch(const Gpu *gpu, const Pass *pass, VkExtent2D size);
void pass_draw(const Gpu *gpu, const Pass *pass, uint32_t vertex_count, uint32_t instance_count);
