// Each stage has a table of views and one of samplers, since stages that are compiled apart may use one register for
// different things. In both heaps the tables lie after the descriptors that shaders index directly.
#include "run.h"

// Debian 12's headers lack these flags of a root signature.
enum { VIEW_HEAP_IS_INDEXED = 0x400, SAMPLER_HEAP_IS_INDEXED = 0x800 };

static const D3D12_SHADER_VISIBILITY visibilities[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = D3D12_SHADER_VISIBILITY_VERTEX,  [KILN_STAGE_HULL] = D3D12_SHADER_VISIBILITY_HULL,
    [KILN_STAGE_DOMAIN] = D3D12_SHADER_VISIBILITY_DOMAIN,  [KILN_STAGE_GEOMETRY] = D3D12_SHADER_VISIBILITY_GEOMETRY,
    [KILN_STAGE_FRAGMENT] = D3D12_SHADER_VISIBILITY_PIXEL, [KILN_STAGE_COMPUTE] = D3D12_SHADER_VISIBILITY_ALL};

static const D3D12_DESCRIPTOR_RANGE_TYPE range_types[CLASS_COUNT] = {
    [CLASS_SRV] = D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
    [CLASS_UAV] = D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
    [CLASS_CONSTANTS] = D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
    [CLASS_SAMPLER] = D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER};

typedef ARRAY(D3D12_ROOT_PARAMETER) RootParameters;

// A heap while it is filled.
typedef struct Filling {
    bool has_samplers;
    DescriptorHeap heap;
    uint32_t indexed_count, next;
} Filling;

static bool belongs_in(const Filling *filling, const DescriptorRange *range) {
    return (range->class == CLASS_SAMPLER) == filling->has_samplers;
}

static void write_range(Run *run, const Filling *filling, const DescriptorRange *range, uint32_t first) {
    for (uint32_t i = 0; i < range->descriptors.count && !run_has_stopped(run); i++)
        write_descriptor(run, range->class, range->descriptors.items[i], heap_slot(filling->heap, first + i));
}

static void add_table(Run *run, Filling *filling, KilnStage stage, RootParameters *parameters) {
    ARRAY(D3D12_DESCRIPTOR_RANGE) ranges = {0};
    uint32_t start = filling->next;
    FOR_EACH(const DescriptorRange, range, run->build->ranges) {
        if (range->stage != stage || !belongs_in(filling, range))
            continue;
        ARRAY_PUSH(run->arena, ranges,
                   (D3D12_DESCRIPTOR_RANGE){range_types[range->class], range->count, range->first, range->space,
                                            filling->next - start});
        write_range(run, filling, range, filling->next);
        filling->next += range->descriptors.count;
    }
    if (!ranges.count || run_has_stopped(run))
        return;
    ARRAY_PUSH(run->arena, *parameters,
               (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                      .DescriptorTable = {ranges.count, ranges.items},
                                      .ShaderVisibility = visibilities[stage]});
    ARRAY_PUSH(run->arena, run->tables, heap_table(filling->heap, start));
}

static Filling fill_heap(Run *run, D3D12_DESCRIPTOR_HEAP_TYPE type, RootParameters *parameters) {
    Filling filling = {.has_samplers = type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER};
    uint32_t table_size = 0;
    FOR_EACH(const DescriptorRange, range, run->build->ranges) {
        if (belongs_in(&filling, range) && range->stage)
            table_size += range->descriptors.count;
        else if (belongs_in(&filling, range))
            filling.next = filling.indexed_count = MAX(filling.indexed_count, range->first + range->descriptors.count);
    }
    filling.heap = run_heap(run, type, MAX(filling.indexed_count + table_size, 1u));
    FOR_EACH(const DescriptorRange, range, run->build->ranges) {
        if (belongs_in(&filling, range) && !range->stage)
            write_range(run, &filling, range, range->first);
    }
    FOR_EACH(const Binary, binary, run->build->binaries)
        add_table(run, &filling, binary->stage, parameters);
    return filling;
}

void make_tables(Run *run) {
    RootParameters parameters = {0};
    Filling views = fill_heap(run, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, &parameters);
    Filling samplers = fill_heap(run, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, &parameters);
    if (run_has_stopped(run))
        return;
    D3D12_ROOT_SIGNATURE_DESC description = {parameters.count, parameters.items,
                                             .Flags = D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT |
                                                      (views.indexed_count ? VIEW_HEAP_IS_INDEXED : 0) |
                                                      (samplers.indexed_count ? SAMPLER_HEAP_IS_INDEXED : 0)};
    run->root_signature = run_own(run, root_signature_create(run->device, &description));
    ID3D12GraphicsCommandList_SetDescriptorHeaps(run->device->commands, 2,
                                                 (ID3D12DescriptorHeap *[]){views.heap.handle, samplers.heap.handle});
}
