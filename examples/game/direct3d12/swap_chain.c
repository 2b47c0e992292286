#include "swap_chain.h"

#ifdef _WIN32
#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <initguid.h>

#include <dxgi1_4.h>

SwapChain *swap_chain_create(Device *device, GLFWwindow *window, UINT width, UINT height) {
    DXGI_SWAP_CHAIN_DESC1 description = {width,
                                         height,
                                         DXGI_FORMAT_R8G8B8A8_UNORM,
                                         .SampleDesc.Count = 1,
                                         .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                         .BufferCount = 2,
                                         .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    IDXGIFactory2 *factory = NULL;
    IDXGISwapChain1 *first_version = NULL;
    SwapChain *chain = NULL;
    if (CALL(device, CreateDXGIFactory1, &IID_IDXGIFactory2, (void **)&factory) &&
        CALL(device, IDXGIFactory2_CreateSwapChainForHwnd, factory, (IUnknown *)device->queue,
             glfwGetWin32Window(window), &description, NULL, NULL, &first_version))
        (void)CALL(device, IDXGISwapChain1_QueryInterface, first_version, &IID_IDXGISwapChain3, (void **)&chain);
    release(first_version);
    release(factory);
    return chain;
}

bool swap_chain_show(Device *device, SwapChain *chain, const Resource *picture) {
    Resource back = {.state = D3D12_RESOURCE_STATE_PRESENT};
    if (!CALL(device, IDXGISwapChain3_GetBuffer, chain, IDXGISwapChain3_GetCurrentBackBufferIndex(chain),
              &IID_ID3D12Resource, (void **)&back.handle))
        return false;
    resource_use(device, &back, D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyResource(device->commands, back.handle, picture->handle);
    resource_use(device, &back, D3D12_RESOURCE_STATE_PRESENT);
    // The second submission waits for the presentation, so that the chain may be released at any time.
    bool is_shown =
        device_submit(device) && CALL(device, IDXGISwapChain3_Present, chain, 1, 0) && device_submit(device);
    release(back.handle);
    return is_shown;
}
#else
static bool refuse(Device *device) {
    return device_check(device, E_NOTIMPL, "a window needs Windows, and --png FILE does not: DXGI");
}

SwapChain *swap_chain_create(Device *device, struct GLFWwindow *window, UINT width, UINT height) {
    (void)window, (void)width, (void)height;
    refuse(device);
    return NULL;
}

bool swap_chain_show(Device *device, SwapChain *chain, const Resource *picture) {
    (void)chain, (void)picture;
    return refuse(device);
}
#endif
