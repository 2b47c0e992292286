#include "bundle/as_c.h"

#include "project/output_folders.h"

enum { BYTES_IN_A_LINE = 24 };

static void append_hexadecimal(Buffer *text, const unsigned char *bytes, size_t count) {
    char number[sizeof "0x12345678,"] = "0x", *end = number + strlen("0x");
    while (count--) {
        *end++ = "0123456789abcdef"[bytes[count] >> 4];
        *end++ = "0123456789abcdef"[bytes[count] & 15];
    }
    *end++ = ',';
    buffer_append(text, number, (size_t)(end - number));
}

void append_c_initializer(Buffer *text, Bytes content, bool has_words) {
    size_t step = has_words ? sizeof(uint32_t) : 1;
    buffer_reserve(text, content.size * 6);
    buffer_append_text(text, content.size ? "{" : "{0");
    for (size_t i = 0; i < content.size; i += step) {
        if (i % BYTES_IN_A_LINE == 0)
            buffer_append_char(text, '\n');
        append_hexadecimal(text, (const unsigned char *)content.data + i, MIN(step, content.size - i));
    }
    buffer_append_text(text, "\n};\n");
}

Bytes bundle_as_c(Arena *arena, Bytes bundle, const char *name) {
    Buffer text = {.arena = arena};
    buffer_format(&text,
                  BUNDLE_SOURCE_START
                  " Open it with kiln_bundle_open_memory.\n"
                  "#include <stddef.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                  "extern const unsigned char %s[];\nextern const size_t %s_size;\n#ifdef __cplusplus\n}\n#endif\n\n"
                  "const size_t %s_size = %zu;\nconst unsigned char %s[] = ",
                  name, name, name, bundle.size, name);
    append_c_initializer(&text, bundle, false);
    return buffer_bytes(&text);
}

// Vulkan takes SPIR-V as words. C99 and C++03 have no keyword for alignment.
void begin_c_arrays(Buffer *text, const char *path) {
    buffer_format(text,
                  ARRAYS_FIRST_LINE "%s#include <stddef.h>\n#include <stdint.h>\n\n"
                                    "#ifdef _MSC_VER\n#define KILN_ALIGNED __declspec(align(4))\n"
                                    "#else\n#define KILN_ALIGNED __attribute__((aligned(4)))\n#endif\n",
                  is_c_header(path) ? "#pragma once\n" : "");
}

// The declarations give the constants external linkage in C++ too.
void append_c_array(Buffer *text, const Job *job, Bytes output) {
    const OutputForms *forms = &job->group->shipping.forms;
    const char *type = output_form_value(forms, FORM_ARRAY_TYPE, "unsigned char"),
               *size_type = output_form_value(forms, FORM_SIZE_TYPE, "size_t"), *name = job->names[FORM_SYMBOL];
    bool is_header = is_c_header(job->names[FORM_ARRAY]);
    if (!is_header)
        buffer_format(text, "\nextern const %s %s[];\nextern const %s %s_size;", type, name, size_type, name);
    const char *storage = is_header ? "static const" : "const";
    buffer_format(text, "\n%s %s %s_size = %zu;\nKILN_ALIGNED %s %s %s[] = ", storage, size_type, name, output.size,
                  storage, type, name);
    TargetFamily family = job->group->target->family;
    output.size += family == TARGET_MSL || family == TARGET_ESSL || family == TARGET_LLVM; // the NUL after a text
    append_c_initializer(text, output, text_equal(type, "uint32_t"));
}
