#include "llvm/client.h"

#include "base/files.h"
#include "base/identity.h"
#include "base/messages.h"
#include "base/path.h"
#include "base/programs.h"
#include "platform/platform.h"

#define PROGRAM_NAME "kiln-llvm"

struct LlvmConnection {
    Arena arena; // holds this struct
    uv_loop_t loop;
    uv_process_t process;
    uv_file requests, answers;
    Arena memory;
    Map products; // the hash of a request to its answer, since permutations often come to the same module
};

// Beside the running program, in the bin folder of libkiln's prefix, or else in PATH.
static const char *program_path(Arena *arena) {
    char own[4096];
    size_t size = sizeof own;
    const char *beside = uv_exepath(own, &size) ? NULL : path_join(arena, path_folder(arena, own), PROGRAM_NAME);
    if (beside && file_exists(beside))
        return beside;
    const char *installed = path_join(arena, path_folder(arena, platform_library_path()), "../bin/" PROGRAM_NAME);
    return path_is_absolute(installed) && file_exists(installed) ? installed
                                                                 : find_program(arena, PROGRAM_NAME, &(Strings){0});
}

Hash identity_with_llvm(Hash own) {
    if (!KILN_HAS_LLVM)
        return own;
    Arena arena = {0};
    Buffer record = {.arena = &arena};
    const char *program = program_path(&arena);
    put_hash(&record, own);
    put_hash(&record, program ? file_identity(program) : (Hash){0});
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
    arena_free(&connection->memory);
    Arena arena = connection->arena;
    arena_free(&arena);
}

static void spawn(LlvmConnection *connection, const char *program, uv_file input, uv_file output) {
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}}, {UV_INHERIT_FD, {.fd = output}}, {UV_INHERIT_FD, {.fd = 2}}};
    uv_process_options_t options = {.exit_cb = close_process,
                                    .file = program,
                                    .args = (char *[]){(char *)program, "--serve", NULL},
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
        spawn(connection, program, requests[0], answers[1]);
    connection->arena = arena;
    connection->products.arena = &connection->memory;
    connection->requests = requests[1];
    connection->answers = answers[0];
    RecordReader greeting = message_receive(scratch, connection->answers);
    if (text_equal(take_text(&greeting), KILN_VERSION))
        return connection;
    llvm_disconnect(connection);
    return NULL;
}

static const char *start(LlvmConnection **connection, Arena *arena) {
    if (!KILN_HAS_LLVM)
        return "LLVM IR needs LLVM, and this Kiln was built without it: install LLVM 22 "
               "(llvm-22-dev) and build Kiln again";
    const char *program = program_path(arena);
    if (!program)
        return "LLVM IR needs the program " PROGRAM_NAME ", which is neither beside this one nor in PATH";
    *connection = connect_to(program, arena);
    return *connection ? NULL
                       : text_format(arena, "'%s' does not start, or does not belong to Kiln " KILN_VERSION, program);
}

static void remember(LlvmConnection *connection, Bytes key, Bytes answer) {
    enum { MOST_REMEMBERED_BYTES = 8 << 20 };
    Arena *memory = &connection->memory;
    if (memory->size > MOST_REMEMBERED_BYTES) {
        arena_reset(memory);
        connection->products = (Map){.arena = memory};
    }
    answer.data = arena_copy(memory, answer.data, answer.size);
    map_entry(&connection->products, key)->value = arena_copy(memory, &answer, sizeof answer);
}

static RecordReader exchange(LlvmConnection *connection, Arena *arena, const LlvmRequest *request, bool *was_known) {
    Buffer record = {.arena = arena};
    put_llvm_request(&record, request);
    Hash hash = hash_bytes(buffer_bytes(&record));
    Bytes key = {(const char *)&hash, sizeof hash};
    const Bytes *known = map_get(&connection->products, key);
    *was_known = known != NULL;
    if (known)
        return (RecordReader){.rest = {arena_copy(arena, known->data, known->size), known->size}};
    if (!message_send(connection->requests, &record))
        return (RecordReader){.failed = true};
    RecordReader answer = message_receive(arena, connection->answers), look = answer;
    if (take_bytes(&look).size)
        remember(connection, key, answer.rest);
    return answer;
}

Bytes llvm_ask(LlvmConnection **connection, const LlvmRequest *request, Diagnostics *diagnostics, bool *was_known) {
    Arena *arena = diagnostics->arena;
    const char *problem = *connection ? NULL : start(connection, arena);
    if (!problem) {
        RecordReader answer = exchange(*connection, arena, request, was_known);
        Bytes product = take_bytes(&answer);
        uint32_t first = diagnostics->list.count;
        take_diagnostics(&answer, diagnostics);
        if (first < diagnostics->list.count && !diagnostics->list.items[first].location.file)
            diagnostics->list.items[first].location.file = request->path;
        if (!answer.failed)
            return diagnostics->error_count ? (Bytes){0} : (Bytes){text_from_bytes(arena, product), product.size};
        llvm_disconnect(*connection);
        *connection = NULL;
        problem = PROGRAM_NAME " ended without an answer";
    }
    diagnose(diagnostics, KILN_SEVERITY_ERROR, (KilnLocation){.file = request->path}, "%s", problem);
    return (Bytes){0};
}
