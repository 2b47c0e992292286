#include "compile/session_pool.h"

#include "platform/out_of_memory.h"

#include <fenv.h>
#include <stdlib.h>

typedef struct PooledSession {
    Session session;
    Arena job_arena;
} PooledSession;

static void drop_session(PooledSession *pooled) {
    if (!pooled)
        return;
    session_end(&pooled->session);
    arena_free(&pooled->job_arena);
    free(pooled);
}

// One that is new has not been started. NULL if there is no memory for it.
static PooledSession *borrow_session(SessionPool *pool) {
    for (int i = 0; i < MOST_IDLE_SESSIONS; i++) {
        PooledSession *pooled = atomic_load(&pool->idle[i]) ? atomic_exchange(&pool->idle[i], NULL) : NULL;
        if (pooled)
            return pooled;
    }
    return calloc(1, sizeof(PooledSession));
}

static void return_session(SessionPool *pool, PooledSession *pooled) {
    arena_reset(&pooled->job_arena);
    for (int i = 0; i < MOST_IDLE_SESSIONS; i++)
        if (atomic_compare_exchange_strong(&pool->idle[i], &(PooledSession *){NULL}, pooled))
            return;
    drop_session(pooled);
}

typedef struct PooledCall {
    PooledSession *pooled;
    SourceReader reader;
    PooledWork *work;
    void *context;
} PooledCall;

static void run_call(void *context) {
    PooledCall *call = context;
    Session *session = &call->pooled->session;
    if (!session->sources)
        session_start(session, call->reader);
    session->reader = call->reader;
    source_cache_use_reader(session->sources, call->reader);
    source_cache_trim(session->sources);
    source_cache_recheck(session->sources);
    call->work(call->context, session, &call->pooled->job_arena);
}

#ifndef __SSE__
#define __builtin_ia32_stmxcsr() 0u                 // NOLINT(bugprone-reserved-identifier)
#define __builtin_ia32_ldmxcsr(modes) (void)(modes) // NOLINT(bugprone-reserved-identifier)
#endif

// A game's threads often flush denormals to zero, which would change the constants that are folded. SSE's modes are set
// apart, since mingw-w64's fesetenv passes over them.
static bool run_with_default_floating_point(PooledCall *call) {
    enum { ALL_EXCEPTIONS_MASKED = 0x1F80 };
    unsigned callers_modes = __builtin_ia32_stmxcsr();
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    __builtin_ia32_ldmxcsr(ALL_EXCEPTIONS_MASKED);
    bool had_memory = platform_catch_out_of_memory(run_call, call);
    fesetenv(&callers);
    __builtin_ia32_ldmxcsr(callers_modes);
    return had_memory;
}

bool session_pool_run(SessionPool *pool, SourceReader reader, PooledWork *work, void *context) {
    PooledCall call = {borrow_session(pool), reader, work, context};
    if (!call.pooled)
        return false;
    bool had_memory = run_with_default_floating_point(&call);
    if (had_memory)
        return_session(pool, call.pooled);
    else
        drop_session(call.pooled); // it may hold half of a change
    return had_memory;
}

void session_pool_empty(SessionPool *pool) {
    for (int i = 0; i < MOST_IDLE_SESSIONS; i++)
        drop_session(atomic_exchange(&pool->idle[i], NULL));
}
