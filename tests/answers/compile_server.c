// Compiles for answers.py, which has too many programs to start a process for each.
//
// A request is three fields, each a 32-bit size and that many bytes. "compile", flags and a source get the messages and
// the code. "list", a part's name and a container get LLVM's complaint and its listing of that part.
#include "base/strings.h"
#include "dxil/bitcode.h"

#include <kiln/kiln.h>
#include <stdio.h>

static bool read_field(Arena *arena, Bytes *field) {
    uint32_t size = 0;
    if (fread(&size, sizeof size, 1, stdin) != 1)
        return false;
    char *data = NEW_ARRAY(arena, char, (size_t)size + 1);
    *field = (Bytes){data, size};
    return fread(data, 1, size, stdin) == size;
}

static void write_field(Bytes field) {
    uint32_t size = (uint32_t)field.size;
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(size ? field.data : "", 1, size, stdout);
}

static void compile(KilnCompiler *compiler, Arena *arena, const char *line, Bytes source) {
    Strings flags = text_split(arena, line, "\n");
    ARRAY_PUSH(arena, flags, NULL);
    KilnJob job = {.path = "case.hlsl", .content = source.data, .content_size = source.size, .flags = flags.items};
    KilnResult *result = kiln_compile(compiler, &job);
    write_field(bytes_of(result->messages));
    write_field((Bytes){result->code, result->code_size});
    kiln_result_destroy(result);
}

static void list(Arena *arena, const char *part, Bytes container) {
    LLVMContextRef context = LLVMContextCreate();
    const char *problem = "";
    LLVMModuleRef module = bitcode_read(arena, context, container, part, &problem);
    char *text = module ? LLVMPrintModuleToString(module) : LLVMCreateMessage("");
    write_field(bytes_of(problem));
    write_field(bytes_of(text));
    LLVMDisposeMessage(text);
    LLVMContextDispose(context);
}

static bool serve(KilnCompiler *compiler) {
    Arena arena = {0};
    Bytes verb, detail, content;
    bool has_request = read_field(&arena, &verb) && read_field(&arena, &detail) && read_field(&arena, &content);
    if (has_request && text_equal(verb.data, "list"))
        list(&arena, detail.data, content);
    else if (has_request)
        compile(compiler, &arena, detail.data, content);
    arena_free(&arena);
    return has_request && fflush(stdout) == 0;
}

int main(void) {
    KilnCompiler *compiler = kiln_compiler_create(NULL);
    while (serve(compiler)) {
    }
    kiln_compiler_destroy(compiler);
    return 0;
}
