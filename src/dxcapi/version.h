// IDxcVersionInfo, 2 and 3, which any object can have as facets.
#pragma once

#include "dxcapi/object.h"

extern const struct DxcVersionMethods version_methods;
extern const struct DxcVersionTextMethods version_text_methods;
