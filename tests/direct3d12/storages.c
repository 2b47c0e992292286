// The resources that hold a test's data, and the copies to and from them.
#include "run.h"

DXGI_FORMAT view_format(const Format *format) {
    switch (format->format) {
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_R32_SFLOAT: return DXGI_FORMAT_R32_FLOAT;
    case VK_FORMAT_R32G32_SFLOAT: return DXGI_FORMAT_R32G32_FLOAT;
    case VK_FORMAT_R32G32B32A32_SFLOAT: return DXGI_FORMAT_R32G32B32A32_FLOAT;
    case VK_FORMAT_R32_UINT: return DXGI_FORMAT_R32_UINT;
    case VK_FORMAT_R64_UINT:
    case VK_FORMAT_R32G32_UINT: return DXGI_FORMAT_R32G32_UINT;
    case VK_FORMAT_R32G32B32A32_UINT: return DXGI_FORMAT_R32G32B32A32_UINT;
    case VK_FORMAT_R32_SINT: return DXGI_FORMAT_R32_SINT;
    case VK_FORMAT_R32G32_SINT: return DXGI_FORMAT_R32G32_SINT;
    case VK_FORMAT_R32G32B32A32_SINT: return DXGI_FORMAT_R32G32B32A32_SINT;
    case VK_FORMAT_R16G16B16A16_SFLOAT: return DXGI_FORMAT_R16G16B16A16_FLOAT;
    case VK_FORMAT_R8G8B8A8_UNORM: return DXGI_FORMAT_R8G8B8A8_UNORM;
    default: return DXGI_FORMAT_UNKNOWN;
    }
}

bool is_depth(const Data *image) {
    return image->format->format == VK_FORMAT_D32_SFLOAT;
}

static bool is_buffer(const Storage *storage) {
    return storage->resource.description.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
}

// Where a level of a layer lies in a staging buffer, whose rows are padded.
typedef struct Subresource {
    UINT index, row_count;
    UINT64 row_size;
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT place;
} Subresource;

typedef struct Staging {
    ARRAY(Subresource) subresources; // in the test's order: by level, then layer
    UINT64 size;
    size_t packed_size;
} Staging;

static Staging staging_of(const Run *run, const Storage *storage) {
    if (is_buffer(storage))
        return (Staging){.size = storage->resource.description.Width, .packed_size = storage->size};
    const Data *data = storage->data;
    Staging staging = {0};
    for (uint32_t i = 0; i < data->levels * data->layers; i++) {
        Subresource part = {.index = i / data->layers + i % data->layers * data->levels};
        ID3D12Device_GetCopyableFootprints(run->device->handle, &storage->resource.description, part.index, 1,
                                           staging.size, &part.place, &part.row_count, &part.row_size, NULL);
        part.row_count *= part.place.Footprint.Depth;
        staging.size +=
            ROUND_UP(part.row_count * part.place.Footprint.RowPitch, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
        staging.packed_size += part.row_count * part.row_size;
        ARRAY_PUSH(run->arena, staging.subresources, part);
    }
    return staging;
}

typedef enum Direction { TO_DEVICE, FROM_DEVICE } Direction;

static void copy_bytes(char *packed, char *staged, size_t size, Direction direction) {
    memcpy(direction == TO_DEVICE ? staged : packed, direction == TO_DEVICE ? packed : staged, size);
}

static void copy_rows(Staging staging, char *packed, char *staged, Direction direction) {
    if (!staging.subresources.count)
        copy_bytes(packed, staged, staging.packed_size, direction);
    FOR_EACH(const Subresource, part, staging.subresources) {
        for (uint32_t row = 0; row < part->row_count; row++, packed += part->row_size)
            copy_bytes(packed, staged + part->place.Offset + row * part->place.Footprint.RowPitch, part->row_size,
                       direction);
    }
}

// Returns the staging buffer.
static Resource record_copy(Run *run, Storage *storage, Staging staging, Direction direction) {
    ID3D12GraphicsCommandList *commands = run->device->commands;
    bool uploads = direction == TO_DEVICE;
    Resource buffer = buffer_create(run->device, uploads ? D3D12_HEAP_TYPE_UPLOAD : D3D12_HEAP_TYPE_READBACK,
                                    staging.size, D3D12_RESOURCE_FLAG_NONE);
    ID3D12Resource *staged = run_own(run, buffer.handle), *resource = storage->resource.handle;
    if (run->device->failed_call)
        return buffer;
    resource_use(run->device, &storage->resource,
                 uploads ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_COPY_SOURCE);
    if (is_buffer(storage))
        ID3D12GraphicsCommandList_CopyBufferRegion(commands, uploads ? resource : staged, 0,
                                                   uploads ? staged : resource, 0, staging.size);
    FOR_EACH(const Subresource, part, staging.subresources) {
        D3D12_TEXTURE_COPY_LOCATION
        in_buffer = {staged, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, .PlacedFootprint = part->place},
        in_image = {resource, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, .SubresourceIndex = part->index};
        ID3D12GraphicsCommandList_CopyTextureRegion(commands, uploads ? &in_image : &in_buffer, 0, 0, 0,
                                                    uploads ? &in_buffer : &in_image, NULL);
    }
    return buffer;
}

// The test's values, and zeros after them.
static char *initial_content(Arena *arena, const Data *data, size_t size) {
    Bytes values = values_bytes(arena, data->values);
    return memcpy(arena_allocate(arena, size), values.data, MIN(values.size, size));
}

static Storage *add_storage(Run *run, Storage made, D3D12_RESOURCE_STATES state) {
    Storage *storage = arena_copy(run->arena, &made, sizeof made);
    run_own(run, storage->resource.handle);
    ARRAY_PUSH(run->arena, run->storages, storage);
    if (run->device->failed_call)
        return storage;
    Staging staging = staging_of(run, storage);
    storage->size = staging.packed_size;
    Resource upload = record_copy(run, storage, staging, TO_DEVICE);
    if (upload.mapped)
        copy_rows(staging, initial_content(run->arena, storage->data, storage->size), upload.mapped, TO_DEVICE);
    resource_use(run->device, &storage->resource, state);
    return storage;
}

static Storage *find_storage(Run *run, const Data *data, D3D12_RESOURCE_STATES state) {
    FOR_EACH(Storage *, item, run->storages) {
        Storage *storage = *item;
        if (storage->data->kind != data->kind || !text_equal(storage->data->name, data->name))
            continue;
        if (storage->resource.state != state)
            run->execution.lack = "Direct3D does not let one resource be both read-only and writable";
        return storage;
    }
    return NULL;
}

static D3D12_RESOURCE_FLAGS flags_for(D3D12_RESOURCE_STATES state) {
    return state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS
           : state == D3D12_RESOURCE_STATE_RENDER_TARGET  ? D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
                                                          : D3D12_RESOURCE_FLAG_NONE;
}

Storage *buffer_storage(Run *run, const Data *data, uint32_t least_size, D3D12_RESOURCE_STATES state) {
    Storage *known = find_storage(run, data, state);
    if (known)
        return known;
    size_t size = MAX(values_bytes(run->arena, data->values).size, MAX(least_size, sizeof(uint32_t)));
    Resource buffer = buffer_create(run->device, D3D12_HEAP_TYPE_DEFAULT,
                                    ROUND_UP(size, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT), flags_for(state));
    return add_storage(run, (Storage){.data = data, .resource = buffer, .size = size}, state);
}

Storage *image_storage(Run *run, const Data *data, ResourceKind kind, D3D12_RESOURCE_STATES state) {
    Storage *known = find_storage(run, data, state);
    if (known)
        return known;
    Resource image = texture_create(
        run->device,
        (D3D12_RESOURCE_DESC){.Dimension = kind == KIND_1D || kind == KIND_1D_ARRAY ? D3D12_RESOURCE_DIMENSION_TEXTURE1D
                                           : kind == KIND_3D                        ? D3D12_RESOURCE_DIMENSION_TEXTURE3D
                                                             : D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                              .Width = data->extent.width,
                              .Height = data->extent.height,
                              .DepthOrArraySize = kind == KIND_3D ? data->extent.depth : data->layers,
                              .MipLevels = data->levels,
                              .Format = is_depth(data) ? DXGI_FORMAT_R32_TYPELESS : view_format(data->format),
                              .SampleDesc.Count = 1,
                              .Flags = is_depth(data) ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : flags_for(state)});
    return add_storage(run, (Storage){.data = data, .resource = image}, state);
}

void read_storages_back(Run *run) {
    FOR_EACH(Storage *, storage, run->storages) {
        if (!run->device->failed_call)
            (*storage)->readback = record_copy(run, *storage, staging_of(run, *storage), FROM_DEVICE);
    }
    if (!device_submit(run->device))
        return;
    // A container does not declare what it never touches, and that keeps its values.
    FOR_EACH(const Data, data, run->build->test.data) {
        if (data->kind <= DATA_IMAGE)
            execution_keep(&run->execution, data->name, values_bytes(run->arena, data->values));
    }
    FOR_EACH(Storage *, item, run->storages) {
        const Storage *storage = *item;
        char *content = arena_allocate(run->arena, storage->size);
        copy_rows(staging_of(run, storage), content, storage->readback.mapped, FROM_DEVICE);
        if (storage->data->kind <= DATA_TARGET)
            execution_keep(&run->execution, storage->data->name, (Bytes){content, storage->size});
    }
}
