// The reflection of a DXIL container that another compiler has made, in the terms that Kiln's own DXIL jobs use.
#pragma once

#include "container/container.h"
#include "reflect/reflect.h"

// Of a library, `entry` is described if it is there. NULL if the container is damaged.
Reflection *reflect_container(Arena *arena, Container container, const char *entry);
