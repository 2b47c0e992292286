// What a build or a watcher reads back. Records are sealed anew, or their checksums would stop every changed input.
#include "fuzz.h"

#include "base/files.h"
#include "cost/worker.h"
#include "pipeline/cache/entry.h"
#include "pipeline/finish/finish_log.h"
#include "pipeline/options/uses_log.h"
#include "pipeline/remote/action_result.h"
#include "pipeline/state/state_file.h"
#include "pipeline/worker/farm_batch.h"
#include "pipeline/worker/task.h"
#include "platform/platform.h"
#include "project/claims_file.h"
#include "watch/server.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void write_sealed(Arena *arena, const char *path, Bytes input) {
    Buffer record = {.arena = arena};
    buffer_append(&record, input.data, input.size - MIN(input.size, sizeof(Hash)));
    REQUIRE(file_write(path, record_seal(&record)) == 0);
}

// The input is taken for an entry, for a shared cache's record of one, for a farm's batch of them, and for
// a driver's figures.
bool fuzz_cache_entry(Arena *arena, Bytes input) {
    ActionResult result;
    if (action_result_read(input, &result))
        REQUIRE(action_result_read(action_result_write(arena, &result), &result));
    write_sealed(arena, "input.result", input);
    farm_result_read("input.result", &(Map){.arena = arena});
    take_cost_answer(arena, &(RecordReader){.rest = input}, NULL);
    CacheEntry entry;
    if (!entry_read(arena, input, &entry))
        return false;
    diagnostics_text(arena, &entry.diagnostics, "");
    REQUIRE(entry_read(arena, entry_write(arena, &entry), &entry));
    return true;
}

static void write_sealed_messages(Arena *arena, const char *path, Bytes input) {
    Buffer stream = {.arena = arena};
    for (RecordReader message; message_take(&input, &message);) {
        size_t start = message_begin(&stream);
        buffer_append(&stream, message.rest.data, message.rest.size - MIN(message.rest.size, sizeof(Hash)));
        record_seal_from(&stream, start);
        message_end(&stream, start);
    }
    REQUIRE(file_write(path, buffer_bytes(&stream)) == 0);
}

// The input is taken for each file of the output folder's own, and for the messages to and from a worker.
bool fuzz_state(Arena *arena, Bytes input) {
    write_sealed_messages(arena, "input.state", input);
    State state;
    state_load(arena, "input.state", &state);
    for (uint32_t i = 0; i < state.records.count; i++)
        state_judge(&state, i, state.records.items[i].settings);
    bool accepted = state.records.count;
    state_record(&state, (JobFiles){.module = "new.spv"});
    state.saving = SAVE_WHOLE;
    REQUIRE(state_save(&state, "input.saved") == 0);
    write_sealed(arena, "input.log", input);
    finish_log_load(arena, "input.log");
    OutputClaims claims = claims_load(arena, "input.log");
    claimed_paths(arena, &claims);
    SourceUses source = {0}; // whose key a log may have
    ARRAY_PUSH(arena, source.options, (OptionUse){.name = "A"});
    uses_log_restore(arena, "input.log", &state, (SourceUsesList){&source, 1, 1});
    task_receive(arena, &(Bytes){input.data, input.size}, &(Task){0});
    Outcome outcome;
    outcome_receive(arena, &input, &outcome);
    return accepted;
}

static Server *start_watcher(uv_loop_t *loop, const char *path) {
    static Arena arena;
    platform_survive_broken_pipes();
    uv_loop_init(loop);
    Server *server = server_create(&arena, loop);
    REQUIRE(!server_listen(server, path));
    server_set_plan(server, dirty_set_create(loop, (Overrides){0}, true, NULL));
    return server;
}

// The input is what a game sends. Returns whether it got an answer.
bool fuzz_reload_server(Arena *arena, Bytes input) {
    (void)arena;
    static const struct sockaddr_un address = {AF_UNIX, "own.sock"};
    static uv_loop_t loop;
    static Server *server;
    if (!server)
        server = start_watcher(&loop, address.sun_path);
    int link = socket(AF_UNIX, SOCK_STREAM, 0);
    REQUIRE(connect(link, (const struct sockaddr *)&address, sizeof address) == 0);
    send(link, input.data, input.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    for (int taken = 0; taken < 3; taken++)
        uv_run(&loop, UV_RUN_NOWAIT);
    bool is_answered = recv(link, &(char){0}, 1, MSG_DONTWAIT) == 1;
    close(link);
    uv_run(&loop, UV_RUN_NOWAIT);
    return is_answered;
}
