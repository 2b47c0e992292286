// Tells when the answer to a query may have changed, whether or not anything is there yet.
//
// A watch on a file dies at the first atomic save, so the sentry watches each folder on the way to it, links' targets
// included. When one of those is made, removed or replaced, it says that anything may have changed, and its client
// starts over with a new sentry.
//
// The system does not tell of all: not of a write through a hard link in another folder or through a mapping, nor of a
// mount. So the sentry also compares stamps, at long intervals.
#pragma once

#include "base/platform.h"

typedef struct Sentry Sentry;

// `tag` means nothing with FILE_UNKNOWN.
typedef void SentryNotice(void *context, uint32_t tag, FileChange change);

// One that polls only compares stamps, at short intervals, and calls a file saved once its stamp has held still for
// one.
Sentry *sentry_create(uv_loop_t *loop, bool polls, SentryNotice *notice, void *context);
void sentry_destroy(Sentry *sentry);

// Call it again after a change, since the path may be a link now, or lead elsewhere. A tag stands for one query.
void sentry_follow(Sentry *sentry, const char *query, uint32_t tag);
// Gives now the notices that the loop would give at its next turn.
void sentry_drain(Sentry *sentry);
// Why a path could not be followed, or NULL.
const char *sentry_trouble(const Sentry *sentry);
