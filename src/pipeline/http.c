#include "pipeline/http.h"

#define CURL_DISABLE_TYPECHECK // its macros need the functions' own names
#include <curl/curl.h>
#include <uv.h>

#define CURL_LIBRARY "libcurl.so.4"

#define CURL_FUNCTIONS(X) X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) X(easy_strerror) X(easy_cleanup)

enum { LONGEST_OTHER_BODY = 64 << 10 };

struct Http {
#define DECLARE(name) __typeof__(curl_##name) *name; // NOLINT(bugprone-macro-parentheses)
    CURL_FUNCTIONS(DECLARE)
    uv_lib_t library; // never closed: TLS libraries leave handlers behind that run at exit
    CURL *curl;
    struct curl_slist headers[2];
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

static void set_access(Http *http, const HttpAccess *access) {
    http->easy_setopt(http->curl, CURLOPT_TIMEOUT_MS, (long)(access->patience / 1000000));
    if (access->authorities)
        http->easy_setopt(http->curl, CURLOPT_CAINFO, access->authorities);
    if (access->token) {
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
    http->headers[0] = (struct curl_slist){"Content-Type: application/octet-stream", &http->headers[1]};
    http->headers[1] = (struct curl_slist){"Expect:", NULL}; // which would cost each upload a round trip
    http->easy_setopt(http->curl, CURLOPT_HTTPHEADER, http->headers);
    http->easy_setopt(http->curl, CURLOPT_USERAGENT, "kiln/" KILN_VERSION);
    http->easy_setopt(http->curl, CURLOPT_WRITEFUNCTION, take_piece);
    http->easy_setopt(http->curl, CURLOPT_NOSIGNAL, 1L);
    http->easy_setopt(http->curl, CURLOPT_QUICK_EXIT, 1L); // or a name server that is silent outlasts the patience
    set_access(http, access);
    return http;
}

void http_close(Http *http) {
    if (http)
        http->easy_cleanup(http->curl);
}

static HttpAnswer perform(Http *http, Arena *arena, const char *method, const char *url, size_t size_limit) {
    Download download = {.body.arena = arena, .size_limit = size_limit};
    http->easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, method);
    http->easy_setopt(http->curl, CURLOPT_URL, url);
    http->easy_setopt(http->curl, CURLOPT_WRITEDATA, &download);
    uint64_t start = uv_hrtime();
    CURLcode code = http->easy_perform(http->curl);
    HttpAnswer answer = {.failure = code == CURLE_OK || download.is_too_long ? NULL : http->easy_strerror(code),
                         .is_too_long = download.is_too_long,
                         .body = buffer_bytes(&download.body),
                         .nanoseconds = uv_hrtime() - start};
    http->easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &answer.status);
    return answer;
}

HttpAnswer http_get(Http *http, Arena *arena, const char *url, size_t size_limit) {
    http->easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
    return perform(http, arena, "GET", url, size_limit);
}

HttpAnswer http_head(Http *http, Arena *arena, const char *url) {
    http->easy_setopt(http->curl, CURLOPT_NOBODY, 1L);
    return perform(http, arena, "HEAD", url, LONGEST_OTHER_BODY);
}

HttpAnswer http_put(Http *http, Arena *arena, const char *url, Bytes body) {
    http->easy_setopt(http->curl, CURLOPT_NOBODY, 0L);
    http->easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    http->easy_setopt(http->curl, CURLOPT_POSTFIELDS, body.data);
    return perform(http, arena, "PUT", url, LONGEST_OTHER_BODY);
}
