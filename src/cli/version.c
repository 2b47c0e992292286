#include "cli/version.h"

#include <glslang/build_info.h>
#include <stdio.h>
#include <zstd.h>

void print_versions(void) {
    printf("kiln " KILN_VERSION "\nshaderc " SHADERC_VERSION "\nglslang %d.%d.%d\nSPIRV-Tools " SPIRV_TOOLS_VERSION
           "\nSPIRV-Cross " SPIRV_CROSS_VERSION "\nzstd %s\n",
           GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, ZSTD_versionString());
}
