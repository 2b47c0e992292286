// The metadata that every DXIL module has.
#include "dxil/library/library.h"
#include "dxil/resource/resource.h"
#include "dxil/stage/stage.h"

static void add_named(DxModule *dx, const char *name, DxValue *const *items, size_t count) {
    dx_add_to_list(dx, name, dx_node(dx, items, count));
}

void add_metadata(Shader *shader) {
    static const char *const profiles[KILN_STAGE_COUNT] = {
        [KILN_STAGE_VERTEX] = "vs",   [KILN_STAGE_HULL] = "hs",     [KILN_STAGE_DOMAIN] = "ds",
        [KILN_STAGE_GEOMETRY] = "gs", [KILN_STAGE_FRAGMENT] = "ps", [KILN_STAGE_COMPUTE] = "cs",
        [KILN_STAGE_TASK] = "as",     [KILN_STAGE_MESH] = "ms",     [KILN_STAGE_LIBRARY] = "lib"};
    DxModule *dx = shader->dx;
    DxValue *resources = resources_node(shader);
    bool has_validator = !is_for_linker(shader);
    add_named(dx, "llvm.ident", LIST(dx_text(dx, "Kiln " KILN_VERSION)));
    add_named(dx, "dx.version", LIST(dx_number(dx, 1), dx_number(dx, shader->model)));
    add_named(dx, "dx.valver",
              LIST(dx_number(dx, has_validator), dx_number(dx, has_validator ? shader->validator : 0)));
    add_named(dx, "dx.shaderModel",
              LIST(dx_text(dx, profiles[shader->stage]), dx_number(dx, 6), dx_number(dx, stated_model(shader))));
    if (resources)
        dx_add_to_list(dx, "dx.resources", resources);
    if (shader->entry)
        add_stage_metadata(shader, resources);
    else
        add_library_metadata(shader, resources);
}
