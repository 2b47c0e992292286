// One connection to an HTTP server, for one thread at a time. libcurl is loaded only here, since linking it would add
// 5 ms to the start of every command.
#pragma once

#include "base/text.h"

#include <stdint.h>

// Each of the texts may be NULL.
typedef struct HttpAccess {
    const char *token, *user, *password;
    const char *region;      // if it is given, the three above are S3's session token, key and secret
    const char *authorities; // a file of certificates to trust, in place of the system's
    uint64_t timeout;        // for one request with all of its tries, in nanoseconds
} HttpAccess;

typedef struct Http Http;

// NULL if libcurl cannot be loaded. Only one thread at a time may open or close.
Http *http_open(Arena *arena, const HttpAccess *access);
void http_close(Http *http);

typedef struct HttpAnswer {
    const char *failure; // if there was no whole answer; it holds nothing of the address or the credentials
    bool is_too_long;    // which is no failure; the body is then cut short
    long status;
    Bytes body;
    uint64_t nanoseconds, total_nanoseconds; // of the last try, and of all with the pauses between
} HttpAnswer;

// Each tries again, a few times, while the server says that it is busy.
HttpAnswer http_get(Http *http, Arena *arena, const char *url, size_t size_limit);
HttpAnswer http_head(Http *http, Arena *arena, const char *url);
HttpAnswer http_put(Http *http, Arena *arena, const char *url, Bytes body);
