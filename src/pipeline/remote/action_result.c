#include "pipeline/remote/action_result.h"

#include "bundle/encoding.h"

#include <sha2.h>

// Field numbers, from remote_execution.proto and duration.proto.
enum { RESULT_OUTPUT_FILES = 2, RESULT_EXECUTION_METADATA = 9 };
enum { FILE_PATH = 1, FILE_DIGEST = 2 };
enum { DIGEST_HASH = 1, DIGEST_SIZE_BYTES = 2 };
enum { METADATA_VIRTUAL_EXECUTION_DURATION = 12 };
enum { DURATION_SECONDS = 1, DURATION_NANOS = 2 };

enum { WIRE_NUMBER = 0, WIRE_EIGHT_BYTES = 1, WIRE_BYTES = 2, WIRE_FOUR_BYTES = 5 };
enum { BILLION = 1000000000 };

Digest digest_of(Bytes content) {
    Digest digest = {.size = content.size};
    SHA256Data((const uint8_t *)content.data, content.size, digest.hash);
    return digest;
}

static void put_number_field(Buffer *message, uint64_t field, uint64_t number) {
    encode_number(message, field << 3 | WIRE_NUMBER);
    encode_number(message, number);
}

static void put_bytes_field(Buffer *message, uint64_t field, Bytes bytes) {
    encode_number(message, field << 3 | WIRE_BYTES);
    encode_number(message, bytes.size);
    buffer_append(message, bytes.data, bytes.size);
}

Bytes action_result_write(Arena *arena, const ActionResult *result) {
    Buffer digest = {.arena = arena}, file = digest, duration = digest, metadata = digest, message = digest;
    put_bytes_field(&digest, DIGEST_HASH, bytes_of(result->output.hash));
    put_number_field(&digest, DIGEST_SIZE_BYTES, result->output.size);
    put_bytes_field(&file, FILE_PATH, bytes_of("kiln-job.zst"));
    put_bytes_field(&file, FILE_DIGEST, buffer_bytes(&digest));
    put_bytes_field(&message, RESULT_OUTPUT_FILES, buffer_bytes(&file));
    put_number_field(&duration, DURATION_SECONDS, result->nanoseconds / BILLION);
    put_number_field(&duration, DURATION_NANOS, result->nanoseconds % BILLION);
    put_bytes_field(&metadata, METADATA_VIRTUAL_EXECUTION_DURATION, buffer_bytes(&duration));
    put_bytes_field(&message, RESULT_EXECUTION_METADATA, buffer_bytes(&metadata));
    return buffer_bytes(&message);
}

typedef struct MessageField {
    uint64_t number;
    Bytes bytes;
} MessageField;

static Bytes take_span(Bytes *rest, uint64_t size, bool *is_malformed) {
    *is_malformed |= size > rest->size;
    Bytes span = {rest->data, *is_malformed ? 0 : size};
    *rest = (Bytes){rest->data + span.size, rest->size - span.size};
    return span;
}

static uint64_t take_varint(Bytes *rest, bool *is_malformed) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && rest->size && !*is_malformed; shift += 7) {
        unsigned char byte = (unsigned char)*take_span(rest, 1, is_malformed).data;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    *is_malformed = true;
    return 0;
}

// A field that is absent is zero or empty, and of one that is repeated the last counts.
static MessageField find_field(Bytes message, uint64_t wanted, bool *is_malformed) {
    MessageField found = {.bytes = bytes_of("")};
    while (message.size && !*is_malformed) {
        uint64_t tag = take_varint(&message, is_malformed);
        MessageField field = {.bytes = bytes_of("")};
        switch (tag & 7) {
        case WIRE_NUMBER: field.number = take_varint(&message, is_malformed); break;
        case WIRE_BYTES: field.bytes = take_span(&message, take_varint(&message, is_malformed), is_malformed); break;
        case WIRE_EIGHT_BYTES: take_span(&message, 8, is_malformed); break;
        case WIRE_FOUR_BYTES: take_span(&message, 4, is_malformed); break;
        default: *is_malformed = true;
        }
        if (tag >> 3 == wanted)
            found = field;
    }
    return found;
}

bool action_result_read(Bytes message, ActionResult *result) {
    bool is_malformed = false;
    Bytes file = find_field(message, RESULT_OUTPUT_FILES, &is_malformed).bytes;
    Bytes digest = find_field(file, FILE_DIGEST, &is_malformed).bytes;
    Bytes hash = find_field(digest, DIGEST_HASH, &is_malformed).bytes;
    Bytes metadata = find_field(message, RESULT_EXECUTION_METADATA, &is_malformed).bytes;
    Bytes duration = find_field(metadata, METADATA_VIRTUAL_EXECUTION_DURATION, &is_malformed).bytes;
    *result = (ActionResult){.output.size = find_field(digest, DIGEST_SIZE_BYTES, &is_malformed).number};
    result->nanoseconds = find_field(duration, DURATION_SECONDS, &is_malformed).number * BILLION;
    result->nanoseconds += find_field(duration, DURATION_NANOS, &is_malformed).number;
    if (is_malformed || hash.size != DIGEST_DIGITS)
        return false;
    memcpy(result->output.hash, hash.data, hash.size);
    return strspn(result->output.hash, "0123456789abcdef") == DIGEST_DIGITS; // it goes into an address
}
