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

// A game's threads often flush denormals to zero, which would change the constants that are folded.
bool session_pool_run(SessionPool *pool, SourceReader reader, PooledWork *work, void *context) {
    PooledCall call = {borrow_session(pool), reader, work, context};
    if (!call.pooled)
        return false;
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    bool had_memory = platform_catch_out_of_memory(run_call, &call);
    fesetenv(&callers);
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
