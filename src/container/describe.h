#pragma once

#include "base/text.h"

// What `kiln inspect` prints of a container, from any compiler. `data` is NULL if it is damaged.
Bytes container_json(Arena *arena, Bytes file);
