// The report's one HTML file, from the files in page/.
#pragma once

#include "base/text.h"

// `data` is JSON.
Bytes page_with_data(Arena *arena, Bytes data);
