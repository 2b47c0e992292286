// The values of a Bazel cache: build.bazel.remote.execution.v2.ActionResult, in the wire format of protocol buffers.
// Servers such as bazel-remote check that they parse, and keep a blob for as long as a result names it.
#pragma once

#include "base/text.h"

#include <stdint.h>

enum { DIGEST_DIGITS = 64 };

typedef struct Digest {
    char hash[DIGEST_DIGITS + 1]; // SHA-256, in lower-case hexadecimal
    uint64_t size;
} Digest;

// Kiln's results have one output file.
typedef struct ActionResult {
    Digest output;
    uint64_t nanoseconds; // that the compile took
} ActionResult;

Digest digest_of(Bytes content);

Bytes action_result_write(Arena *arena, const ActionResult *result);
// Passes over the fields that a server has added. Returns false if the message is malformed or names no output.
bool action_result_read(Bytes message, ActionResult *result);
