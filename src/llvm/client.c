#include "llvm/client.h"

#include "base/files.h"
#include "base/messages.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/programs.h"

#define PROGRAM_NAME "kiln-llvm"

struct LlvmConnection {
    Arena arena; // holds this struct
    uv_loop_t loop;
    uv_process_t process;
    uv_file requests, answers;
};

// Beside the running program, or else, as for a program that links libkiln, in PATH.
static const char *program_path(Arena *arena) {
    char own[4096];
    size_t size = sizeof own;
    const char *beside = uv_exepath(own, &size) ? NULL : path_join(arena, path_folder(arena, own), PROGRAM_NAME);
    return beside && file_exists(beside) ? beside : find_program(arena, PROGRAM_NAME, &(Strings){0});
}

Hash identity_with_llvm(Hash own) {
    if (!*KILN_LLVM_LIBRARY)
        return own;
    Arena arena = {0};
    Buffer record = {.arena = &arena};
    const char *program = program_path(&arena);
    put_hash(&record, own);
    put_hash(&record, program ? platform_file_identity(program) : (Hash){0});
    put_hash(&record, platform_file_identity(KILN_LLVM_LIBRARY));
    Hash identity = hash_bytes(buffer_bytes(&record));
    arena_free(&arena);
    return identity;
}

static void close_process(uv_process_t *process, int64_t status, int signal_number) {
    (void)status, (void)signal_number;
    uv_close((uv_handle_t *)process, NULL);
}

void llvm_disconnect(LlvmConnection *connection) {
    if (!connection)
        return;
    file_close(connection->requests);
    file_close(connection->answers);
    uv_run(&connection->loop, UV_RUN_DEFAULT);
    uv_loop_close(&connection->loop);
    Arena arena = connection->arena;
    arena_free(&arena);
}

// Otherwise each copy of the program would look up LLVM's symbols anew, which is a tenth of a small job.
static char **environment_that_binds_early(Arena *arena) {
    uv_env_item_t *items = NULL;
    int count = 0;
    uv_os_environ(&items, &count);
    char **lines = NEW_ARRAY(arena, char *, count + 2);
    for (int i = 0; i < count; i++)
        lines[i] = text_format(arena, "%s=%s", items[i].name, items[i].value);
    lines[count] = "LD_BIND_NOW=1";
    uv_os_free_environ(items, count);
    return lines;
}

static void spawn(LlvmConnection *connection, Arena *scratch, const char *program, uv_file input, uv_file output) {
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}}, {UV_INHERIT_FD, {.fd = output}}, {UV_INHERIT_FD, {.fd = 2}}};
    uv_process_options_t options = {.exit_cb = close_process,
                                    .file = program,
                                    .args = (char *[]){(char *)program, "--serve", NULL},
                                    .env = environment_that_binds_early(scratch),
                                    .stdio_count = COUNT_OF(streams),
                                    .stdio = streams};
    if (uv_spawn(&connection->loop, &connection->process, &options))
        close_process(&connection->process, 0, 0);
    file_close(input);
    file_close(output);
}

// Nothing is sent before the greeting, since a write to a program that could not start would end this one.
static LlvmConnection *connect_to(const char *program, Arena *scratch) {
    Arena arena = {0};
    LlvmConnection *connection = NEW(&arena, LlvmConnection);
    uv_file requests[2] = {-1, -1}, answers[2] = {-1, -1};
    if (uv_loop_init(&connection->loop)) {
        arena_free(&arena);
        return NULL;
    }
    if (!uv_pipe(requests, 0, 0) && !uv_pipe(answers, 0, 0))
        spawn(connection, scratch, program, requests[0], answers[1]);
    connection->arena = arena;
    connection->requests = requests[1];
    connection->answers = answers[0];
    RecordReader greeting = message_receive(scratch, connection->answers);
    if (text_equal(take_text(&greeting), KILN_VERSION))
        return connection;
    llvm_disconnect(connection);
    return NULL;
}

static const char *start(LlvmConnection **connection, Arena *arena) {
    if (!*KILN_LLVM_LIBRARY)
        return "LLVM IR and DXIL need LLVM, and this Kiln was built without it: install LLVM 22 and libmd "
               "(llvm-22-dev, libmd-dev) and build Kiln again";
    const char *program = program_path(arena);
    if (!program)
        return "LLVM IR and DXIL need the program " PROGRAM_NAME ", which is neither beside this one nor in PATH";
    *connection = connect_to(program, arena);
    return *connection ? NULL
                       : text_format(arena, "'%s' does not start, or does not belong to Kiln " KILN_VERSION, program);
}

Bytes llvm_ask(LlvmConnection **connection, const LlvmRequest *request, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    const char *problem = *connection ? NULL : start(connection, arena);
    if (!problem) {
        Buffer record = {.arena = arena};
        put_llvm_request(&record, request);
        RecordReader answer = message_send((*connection)->requests, &record)
                                  ? message_receive(arena, (*connection)->answers)
                                  : (RecordReader){.failed = true};
        Bytes product = take_bytes(&answer);
        take_diagnostics(&answer, diagnostics);
        if (!answer.failed)
            return diagnostics->error_count ? (Bytes){0} : (Bytes){text_from_bytes(arena, product), product.size};
        llvm_disconnect(*connection);
        *connection = NULL;
        problem = PROGRAM_NAME " ended without an answer";
    }
    diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = request->path}, "%s", problem);
    return (Bytes){0};
}
