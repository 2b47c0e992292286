// Shows pictures in a window. That takes DXGI, which only Windows has.
#pragma once

#include "device.h"

struct GLFWwindow;
typedef struct IDXGISwapChain3 SwapChain;

// Returns NULL if the device has failed.
SwapChain *swap_chain_create(Device *device, struct GLFWwindow *window, UINT width, UINT height);
// Submits the commands so far. The picture must be ready to be copied from.
bool swap_chain_show(Device *device, SwapChain *chain, const Resource *picture);
