#include "pipeline/remote/http.h"

#include "pipeline/remote/action_result.h"
#include "platform/system.h"

#define CURL_DISABLE_TYPECHECK // its macros need the functions' own names
#include <assert.h>
#include <curl/curl.h>
#include <stdio.h>
#include <uv.h>

#define CONTENT_HASH_HEADER "x-amz-content-sha256: "

#define CURL_FUNCTIONS(X) X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) X(easy_strerror) X(easy_cleanup)

enum { LONGEST_OTHER_BODY = 64 << 10, MOST_TRIES = 4, FIRST_PAUSE_MILLISECONDS = 100, MILLISECOND = 1000 * 1000 };

struct Http {
#define DECLARE(name) __typeof__(curl_##name) *name; // NOLINT(bugprone-macro-parentheses)
    CURL_FUNCTIONS(DECLARE)
    uv_lib_t library; // never closed: TLS libraries leave handlers behind that run at exit
    CURL *curl;
    const HttpAccess *access;
    struct curl_slist headers[3];
    uint32_t header_count;
    char content_hash_header[sizeof CONTENT_HASH_HEADER + DIGEST_DIGITS];
};

typedef struct Download {
    Buffer body;
    size_t size_limit;
    bool is_too_long;
} Download;

static size_t take_piece(char *piece, size_t one, size_t size, void *context) {
    (void)one;
    Download *download = context;
    download->is_too_long = size > download->size_limit - download->body.size;
    if (download->is_too_long)
        return 0;
    buffer_append(&download->body, piece, size);
    return size;
}

static bool load_curl(Http *http) {
#define LOAD(name) &&uv_dlsym(&http->library, "curl_" #name, (void **)&http->name) == 0
    if (uv_dlopen(CURL_LIBRARY, &http->library) == 0 CURL_FUNCTIONS(LOAD))
        return true;
    uv_dlclose(&http->library);
    return false;
}

static void add_header(Http *http, char *text) {
    assert(http->header_count < COUNT_OF(http->headers));
    struct curl_slist *header = &http->headers[http->header_count++];
    header->data = text;
    if (header != http->headers)
        header[-1].next = header;
}

static void set_access(Http *http, Arena *arena, const HttpAccess *access) {
    if (access->authorities) {
        http->easy_setopt(http->curl, CURLOPT_CAINFO, access->authorities);
        http->easy_setopt(http->curl, CURLOPT_CAPATH, NULL); // Debian's libcurl has the system's folder there
    }
    if (access->region) {
        http->easy_setopt(http->curl, CURLOPT_AWS_SIGV4, text_format(arena, "aws:amz:%s:s3", access->region));
        add_header(http, http->content_hash_header);
        if (access->token)
            add_header(http, text_format(arena, "x-amz-security-token: %s", access->token));
    }
    if (access->token && !access->region) {
        http->easy_setopt(http->curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        http->easy_setopt(http->curl, CURLOPT_XOAUTH2_BEARER, access->token);
    } else if (access->user) {
        http->easy_setopt(http->curl, CURLOPT_USERNAME, access->user);
        http->easy_setopt(http->curl, CURLOPT_PASSWORD, access->password);
    }
}

// Redirections are not followed, so credentials go to one server alone.
Http *http_open(Arena *arena, const HttpAccess *access) {
    Http *http = NEW(arena, Http);
    if (!load_curl(http) || !(http->curl = http->easy_init()))
        return NULL;
    http->access = access;
    add_header(http, "Content-Type: application/octet-stream");
    if (!access->region)             // libcurl 7 would sign the header that this tells it to leave out
        add_header(http, "Expect:"); // which would cost each upload a round trip
    http->easy_setopt(http->curl, CURLOPT_HTTPHEADER, http->headers);
    http->easy_setopt(http->curl, CURLOPT_USERAGENT, "kiln/" KILN_VERSION);
    http->easy_setopt(http->curl, CURLOPT_WRITEFUNCTION, take_piece);
    http->easy_setopt(http->curl, CURLOPT_NOSIGNAL, 1L);
    http->easy_setopt(http->curl, CURLOPT_QUICK_EXIT, 1L); // or a silent name server outlasts the timeout
    set_access(http, arena, access);
    return http;
}

void http_close(Http *http) {
    if (http)
        http->easy_cleanup(http->curl);
}

static const char *failure_text(Http *http, Arena *arena, CURLcode code) {
    long tunnel_status = 0;
    http->easy_getinfo(http->curl, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    return tunnel_status >= 300 ? text_format(arena, "the proxy gave status %ld", tunnel_status)
                                : http->easy_strerror(code);
}

static HttpAnswer try_once(Http *http, Arena *arena, size_t size_limit, uint64_t timeout) {
    // The page that goes with an error may be longer than what was asked for.
    Download download = {.body.arena = arena, .size_limit = MAX(size_limit, LONGEST_OTHER_BODY)};
    http->easy_setopt(http->curl, CURLOPT_TIMEOUT_MS, (long)(timeout / MILLISECOND + 1));
    http->easy_setopt(http->curl, CURLOPT_WRITEDATA, &download);
    uint64_t start = uv_hrtime();
    CURLcode code = http->easy_perform(http->curl);
    HttpAnswer answer = {.failure = code == CURLE_OK || download.is_too_long ? NULL : failure_text(http, arena, code),
                         .is_too_long = download.is_too_long || download.body.size > size_limit,
                         .body = buffer_bytes(&download.body),
                         .nanoseconds = uv_hrtime() - start};
    http->easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &answer.status);
    return answer;
}

// 507 is bazel-remote's word for too many uploads at once.
static bool says_busy(const HttpAnswer *answer) {
    long status = answer->status;
    return !answer->failure && (status == 429 || (status >= 502 && status <= 504) || status == 507);
}

// In nanoseconds. It doubles with each try, and is scattered so that clients do not all come back at once.
static uint64_t pause_after(Http *http, uint32_t try_count) {
    curl_off_t asked_seconds = 0;
    http->easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &asked_seconds);
    uint64_t least = (uint64_t)FIRST_PAUSE_MILLISECONDS << (try_count - 1);
    uint64_t asked = (uint64_t)MIN(MAX(asked_seconds, 0), INT32_MAX) * 1000;
    return MAX(least + uv_hrtime() % (least / 2), asked) * MILLISECOND;
}

static HttpAnswer perform(Http *http, Arena *arena, const char *method, const char *url, Bytes body,
                          size_t size_limit) {
    http->easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, method);
    http->easy_setopt(http->curl, CURLOPT_URL, url);
    if (http->access->region) // S3 insists on it, and libcurl sends it only from version 8 on
        snprintf(http->content_hash_header, sizeof http->content_hash_header, CONTENT_HASH_HEADER "%s",
                 digest_of(body).hash);
    uint64_t start = uv_hrtime(), left = http->access->timeout;
    for (uint32_t try_count = 1;; try_count++) {
        HttpAnswer answer = try_once(http, arena, size_limit, left);
        answer.total_nanoseconds = uv_hrtime() - start;
        uint64_t pause = pause_after(http, try_count), used = answer.total_nanoseconds + pause;
        if (!says_busy(&answer) || try_count == MOST_TRIES || used + answer.nanoseconds >= http->access->timeout)
            return answer;
        uv_sleep((unsigned)(pause / MILLISECOND));
        left = http->access->timeout - used;
    }
}

HttpAnswer http_get(Http *http, Arena *arena, const char *url, size_t size_limit) {
    http->easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
    return perform(http, arena, "GET", url, bytes_of(""), size_limit);
}

HttpAnswer http_head(Http *http, Arena *arena, const char *url) {
    http->easy_setopt(http->curl, CURLOPT_NOBODY, 1L);
    return perform(http, arena, "HEAD", url, bytes_of(""), LONGEST_OTHER_BODY);
}

HttpAnswer http_put(Http *http, Arena *arena, const char *url, Bytes body) {
    http->easy_setopt(http->curl, CURLOPT_NOBODY, 0L);
    http->easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    http->easy_setopt(http->curl, CURLOPT_POSTFIELDS, body.data);
    return perform(http, arena, "PUT", url, body, LONGEST_OTHER_BODY);
}
