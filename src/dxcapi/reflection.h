// ID3D12ShaderReflection, and ID3D12LibraryReflection with its functions.
#pragma once

#include "container/container.h"
#include "container/dxc_interfaces.h"

// Takes whatever container_read_any does, and keeps no pointer into it.
ComResult reflect_container(Bytes file, const ComId *id, void **reflection);
