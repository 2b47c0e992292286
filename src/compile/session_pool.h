// The sessions of a library, which its callers' threads borrow for one job each.
#pragma once

#include "compile/compilation.h"

#include <stdatomic.h>

enum { MOST_IDLE_SESSIONS = 256 };

// A zeroed one is empty and ready. It needs no lock, since each place is taken and filled in one step.
typedef struct SessionPool {
    _Atomic(struct PooledSession *) idle[MOST_IDLE_SESSIONS];
} SessionPool;

// The arena and all that the session gives last until the work returns.
typedef void PooledWork(void *context, Session *session, Arena *arena);

// Every file is read anew, through `reader`. Returns false if memory ran out, which leaves the work unfinished.
bool session_pool_run(SessionPool *pool, SourceReader reader, PooledWork *work, void *context);
void session_pool_empty(SessionPool *pool);
