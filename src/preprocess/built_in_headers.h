// The headers that an HLSL source may include without having them as files.
#pragma once

// The header's text, or NULL.
const char *built_in_header(const char *name);
