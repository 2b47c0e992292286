#include "bundle/as_c.h"

#include "project/output_folders.h"

Bytes bundle_as_c(Arena *arena, Bytes bundle, const char *name) {
    Buffer text = {.arena = arena};
    buffer_format(&text,
                  BUNDLE_SOURCE_START
                  " Open it with kiln_bundle_open_memory.\n"
                  "#include <stddef.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                  "extern const unsigned char %s[];\nextern const size_t %s_size;\n#ifdef __cplusplus\n}\n#endif\n\n"
                  "const size_t %s_size = %zu;\nconst unsigned char %s[] = {",
                  name, name, name, bundle.size, name);
    for (size_t i = 0; i < bundle.size; i++)
        buffer_format(&text, "%s%u,", i % 24 ? "" : "\n", (unsigned char)bundle.data[i]);
    buffer_append_text(&text, "\n};\n");
    return buffer_bytes(&text);
}
