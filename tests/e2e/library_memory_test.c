// A host that runs out of memory at any point of a job goes on, and its compiler works again once there is room.
#include "unit/check.h"

#include <kiln/kiln.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_FOR_A_TRY = 60 };

static const char hlsl[] = "RWStructuredBuffer<float4> data;\n"
                           "[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {\n"
                           "    [unroll] for (uint j = 0; j < 200; j++) data[i + j] = sin(data[j]);\n"
                           "}\n";
static const char glsl[] = "#version 450\nlayout(binding = 0) buffer Data { vec4 data[]; };\n"
                           "void main() { data[0] = sin(data[1]); }\n";

static rlim_t address_space_in_use(void) {
    char pages[64];
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

// Returns whether the room was enough.
static bool compile_with_room(const KilnJob *job, rlim_t room) {
    alarm(SECONDS_FOR_A_TRY);
    KilnCompiler *compiler = kiln_compiler_create(NULL);
    struct rlimit before;
    CHECK(getrlimit(RLIMIT_AS, &before) == 0);
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){address_space_in_use() + room, before.rlim_max}) == 0);
    KilnResult *result = kiln_compile(compiler, job);
    CHECK(setrlimit(RLIMIT_AS, &before) == 0);
    bool was_enough = result->succeeded;
    CHECK_TEXT(result->messages, was_enough ? "" : "kiln: error: out of memory\n");
    KilnResult *again = kiln_compile(compiler, job);
    CHECK(again->succeeded);
    CHECK(!was_enough ||
          (result->code_size == again->code_size && !memcmp(result->code, again->code, again->code_size)));
    kiln_result_destroy(result);
    kiln_result_destroy(again);
    kiln_compiler_destroy(compiler);
    return was_enough;
}

// Each try has a process of its own, since the heap keeps what an earlier one freed.
static void try_each_amount_of_room(KilnJob job, const char *source, rlim_t step) {
    enum { ENOUGH = 40, NOT_ENOUGH };
    job.content = source;
    job.content_size = strlen(source);
    rlim_t room = 0;
    for (int status = 0; WEXITSTATUS(status) != ENOUGH; room += step) {
        pid_t child = fork();
        if (!child)
            _exit(compile_with_room(&job, room) ? ENOUGH : NOT_ENOUGH);
        CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) >= ENOUGH);
    }
    CHECK(room > step);
}

int main(void) {
    try_each_amount_of_room((KilnJob){.path = "a_cs.hlsl"}, hlsl, 256 << 10);
    try_each_amount_of_room((KilnJob){.path = "a_cs.hlsl", .target = "dxil"}, hlsl, 256 << 10);
    try_each_amount_of_room((KilnJob){.path = "a_cs.hlsl", .target = "msl"}, hlsl, 256 << 10);
    try_each_amount_of_room((KilnJob){.path = "a.comp"}, glsl, 2 << 20);
    return 0;
}
