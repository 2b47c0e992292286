// Descriptors of a test's buffers, images and samplers.
#include "run.h"

static const Format four_words = {"rgba32u", VK_FORMAT_R32G32B32A32_UINT, 16, 4, ENCODING_UNSIGNED};
static const Format four_floats = {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT, 16, 4, ENCODING_FLOAT};

static bool is_image_kind(ResourceKind kind) {
    return kind < KIND_TYPED_BUFFER;
}

// A test need not give what its shaders declare and do not reach.
static const Data *blank_data(Run *run, ResourceClass class, Descriptor descriptor) {
    Data blank = {.kind = is_image_kind(descriptor.kind) ? DATA_IMAGE : DATA_BUFFER,
                  .name = text_format(run->arena, "blank %u %u %u", class, descriptor.kind, descriptor.stride),
                  .format = &four_floats,
                  .extent = {1, 1, 1},
                  .layers = descriptor.kind == KIND_CUBE || descriptor.kind == KIND_CUBE_ARRAY ? 6 : 1,
                  .levels = 1,
                  .samples = 1};
    return arena_copy(run->arena, &blank, sizeof blank);
}

static void write_sampler(const Run *run, const Data *data, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    static const D3D12_FILTER filters[2][2] = {
        {D3D12_FILTER_MIN_MAG_MIP_POINT, D3D12_FILTER_MIN_MAG_MIP_LINEAR},
        {D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT, D3D12_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR}};
    D3D12_TEXTURE_ADDRESS_MODE mode =
        data->repeats ? D3D12_TEXTURE_ADDRESS_MODE_WRAP : D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
    D3D12_SAMPLER_DESC sampler = {filters[data->compares][data->is_linear],
                                  mode,
                                  mode,
                                  mode,
                                  .MaxAnisotropy = 1,
                                  .ComparisonFunc =
                                      data->compares ? D3D12_COMPARISON_FUNC_LESS : D3D12_COMPARISON_FUNC_NEVER,
                                  .MaxLOD = D3D12_FLOAT32_MAX};
    ID3D12Device_CreateSampler(run->device->handle, &sampler, slot);
}

static void write_constants(Run *run, const Data *data, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    Resource buffer = buffer_storage(run, data, 0, D3D12_RESOURCE_STATE_GENERIC_READ)->resource;
    if (run_has_stopped(run))
        return;
    D3D12_CONSTANT_BUFFER_VIEW_DESC view = {ID3D12Resource_GetGPUVirtualAddress(buffer.handle),
                                            buffer.description.Width};
    ID3D12Device_CreateConstantBufferView(run->device->handle, &view, slot);
}

static ID3D12Resource *counter_named(Run *run, const char *name) {
    const Data *data = name ? test_file_find(&run->build->test, DATA_BUFFER, name) : NULL;
    if (name && !data)
        data = arena_copy(run->arena, &(Data){.kind = DATA_BUFFER, .name = name}, sizeof(Data));
    return data ? buffer_storage(run, data, 0, D3D12_RESOURCE_STATE_UNORDERED_ACCESS)->resource.handle : NULL;
}

static void write_buffer(Run *run, ResourceClass class, Descriptor descriptor, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    bool is_raw = descriptor.kind == KIND_RAW_BUFFER;
    const Format *texel = descriptor.kind == KIND_TYPED_BUFFER     ? descriptor.data->format
                          : descriptor.kind == KIND_TEXTURE_BUFFER ? &four_words
                                                                   : NULL;
    DXGI_FORMAT format = texel ? view_format(texel) : is_raw ? DXGI_FORMAT_R32_TYPELESS : DXGI_FORMAT_UNKNOWN;
    uint32_t stride = descriptor.kind == KIND_STRUCTURED_BUFFER ? descriptor.stride : 0;
    uint32_t element_size = texel ? texel->size : stride ? stride : sizeof(uint32_t);
    size_t given_size = values_bytes(run->arena, descriptor.data->values).size;
    uint32_t count = MAX((given_size + element_size - 1) / element_size, 1u);
    ID3D12Resource *buffer =
        buffer_storage(run, descriptor.data, count * element_size,
                       class == CLASS_UAV ? D3D12_RESOURCE_STATE_UNORDERED_ACCESS : D3D12_RESOURCE_STATE_GENERIC_READ)
            ->resource.handle;
    ID3D12Resource *counter = counter_named(run, descriptor.counter);
    if (run_has_stopped(run))
        return;
    D3D12_UNORDERED_ACCESS_VIEW_DESC writable = {
        format, D3D12_UAV_DIMENSION_BUFFER,
        .Buffer = {0, count, stride, 0, is_raw ? D3D12_BUFFER_UAV_FLAG_RAW : D3D12_BUFFER_UAV_FLAG_NONE}};
    D3D12_SHADER_RESOURCE_VIEW_DESC readable = {
        format, D3D12_SRV_DIMENSION_BUFFER, D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
        .Buffer = {0, count, stride, is_raw ? D3D12_BUFFER_SRV_FLAG_RAW : D3D12_BUFFER_SRV_FLAG_NONE}};
    if (class == CLASS_UAV)
        ID3D12Device_CreateUnorderedAccessView(run->device->handle, buffer, counter, &writable, slot);
    else
        ID3D12Device_CreateShaderResourceView(run->device->handle, buffer, &readable, slot);
}

static D3D12_SHADER_RESOURCE_VIEW_DESC readable_view(const Data *image, ResourceKind kind) {
    D3D12_SHADER_RESOURCE_VIEW_DESC view = {view_format(image->format),
                                            .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    switch (kind) {
    case KIND_1D:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE1D;
        view.Texture1D.MipLevels = image->levels;
        break;
    case KIND_1D_ARRAY:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE1DARRAY;
        view.Texture1DArray = (D3D12_TEX1D_ARRAY_SRV){.MipLevels = image->levels, .ArraySize = image->layers};
        break;
    case KIND_2D_ARRAY:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
        view.Texture2DArray = (D3D12_TEX2D_ARRAY_SRV){.MipLevels = image->levels, .ArraySize = image->layers};
        break;
    case KIND_3D:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE3D;
        view.Texture3D.MipLevels = image->levels;
        break;
    case KIND_CUBE:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBE;
        view.TextureCube.MipLevels = image->levels;
        break;
    case KIND_CUBE_ARRAY:
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBEARRAY;
        view.TextureCubeArray = (D3D12_TEXCUBE_ARRAY_SRV){.MipLevels = image->levels, .NumCubes = image->layers / 6};
        break;
    default: view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2D; view.Texture2D.MipLevels = image->levels;
    }
    return view;
}

static D3D12_UNORDERED_ACCESS_VIEW_DESC writable_view(const Data *image, ResourceKind kind) {
    typedef D3D12_UNORDERED_ACCESS_VIEW_DESC View;
    DXGI_FORMAT format = view_format(image->format);
    switch (kind) {
    case KIND_1D: return (View){format, D3D12_UAV_DIMENSION_TEXTURE1D, .Texture1D.MipSlice = 0};
    case KIND_2D: return (View){format, D3D12_UAV_DIMENSION_TEXTURE2D, .Texture2D.MipSlice = 0};
    case KIND_3D: return (View){format, D3D12_UAV_DIMENSION_TEXTURE3D, .Texture3D.WSize = image->extent.depth};
    case KIND_1D_ARRAY:
        return (View){format, D3D12_UAV_DIMENSION_TEXTURE1DARRAY, .Texture1DArray.ArraySize = image->layers};
    default: return (View){format, D3D12_UAV_DIMENSION_TEXTURE2DARRAY, .Texture2DArray.ArraySize = image->layers};
    }
}

static void write_image(Run *run, ResourceClass class, Descriptor descriptor, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    D3D12_RESOURCE_STATES state = class == CLASS_UAV ? D3D12_RESOURCE_STATE_UNORDERED_ACCESS
                                                     : D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE |
                                                           D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    ID3D12Resource *image = image_storage(run, descriptor.data, descriptor.kind, state)->resource.handle;
    if (run_has_stopped(run))
        return;
    D3D12_UNORDERED_ACCESS_VIEW_DESC writable = writable_view(descriptor.data, descriptor.kind);
    D3D12_SHADER_RESOURCE_VIEW_DESC readable = readable_view(descriptor.data, descriptor.kind);
    if (class == CLASS_UAV)
        ID3D12Device_CreateUnorderedAccessView(run->device->handle, image, NULL, &writable, slot);
    else
        ID3D12Device_CreateShaderResourceView(run->device->handle, image, &readable, slot);
}

void write_descriptor(Run *run, ResourceClass class, Descriptor descriptor, D3D12_CPU_DESCRIPTOR_HANDLE slot) {
    if (!descriptor.data)
        descriptor.data = blank_data(run, class, descriptor);
    if (descriptor.kind == KIND_2D_MULTISAMPLED || descriptor.kind == KIND_2D_MULTISAMPLED_ARRAY ||
        descriptor.kind > KIND_TEXTURE_BUFFER)
        run->execution.lack = "the runner lacks multisampled images, feedback maps and acceleration structures";
    else if (class == CLASS_SAMPLER)
        write_sampler(run, descriptor.data, slot);
    else if (class == CLASS_CONSTANTS)
        write_constants(run, descriptor.data, slot);
    else
        (is_image_kind(descriptor.kind) ? write_image : write_buffer)(run, class, descriptor, slot);
}
