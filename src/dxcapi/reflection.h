// ID3D12ShaderReflection, and ID3D12LibraryReflection with its functions.
#pragma once

#include "container/container.h"
#include "container/dxc_interfaces.h"

#define ID_SHADER_REFLECTION COM_ID(5a58797d, a72c, 478d, 8ba2, efc6b0efe88e)
#define ID_LIBRARY_REFLECTION COM_ID(8e349d19, 54db, 4a56, 9dc9, 119d87bdb804)

// Takes whatever container_read_any does, and keeps no pointer into it.
ComResult create_reflection_object(Bytes file, const ComId *id, void **reflection);
