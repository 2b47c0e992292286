#include "base/record.h"

void put_number(Buffer *record, uint32_t number) {
    buffer_append(record, &number, sizeof number);
}

void put_wide_number(Buffer *record, uint64_t number) {
    buffer_append(record, &number, sizeof number);
}

void put_hash(Buffer *record, Hash hash) {
    buffer_append(record, &hash, sizeof hash);
}

void put_observation(Buffer *record, Observation observation) {
    put_wide_number(record, observation.stamp);
    put_hash(record, observation.hash);
}

void put_bytes(Buffer *record, Bytes bytes) {
    put_number(record, (uint32_t)bytes.size);
    buffer_append(record, bytes.data, bytes.size);
    buffer_append_char(record, 0);
}

void put_text(Buffer *record, const char *text) {
    put_bytes(record, bytes_of(text));
}

void put_optional_text(Buffer *record, const char *text) {
    put_text(record, text ? text : "");
}

void put_diagnostics(Buffer *record, const Diagnostics *diagnostics) {
    put_number(record, diagnostics->list.count);
    FOR_EACH(KilnDiagnostic, diagnostic, diagnostics->list) {
        KilnLocation location = diagnostic->location;
        put_number(record, diagnostic->severity);
        put_optional_text(record, location.file);
        put_number(record, location.line);
        put_number(record, location.column);
        put_optional_text(record, location.source_line);
        put_text(record, diagnostic->message);
    }
}

static const char *take(RecordReader *reader, size_t size) {
    static const char zeros[sizeof(Hash)] = {0};
    if (reader->failed || size > reader->rest.size) {
        reader->failed = true;
        return zeros;
    }
    const char *taken = reader->rest.data;
    reader->rest = (Bytes){taken + size, reader->rest.size - size};
    return taken;
}

uint32_t take_number(RecordReader *reader) {
    uint32_t number;
    memcpy(&number, take(reader, sizeof number), sizeof number);
    return number;
}

uint32_t take_count(RecordReader *reader) {
    uint32_t count = take_number(reader);
    reader->failed |= count > reader->rest.size;
    return reader->failed ? 0 : count;
}

uint64_t take_wide_number(RecordReader *reader) {
    uint64_t number;
    memcpy(&number, take(reader, sizeof number), sizeof number);
    return number;
}

Hash take_hash(RecordReader *reader) {
    Hash hash;
    memcpy(&hash, take(reader, sizeof hash), sizeof hash);
    return hash;
}

Observation take_observation(RecordReader *reader) {
    Stamp stamp = take_wide_number(reader);
    return (Observation){stamp, take_hash(reader)};
}

Bytes take_bytes(RecordReader *reader) {
    size_t size = take_number(reader);
    const char *data = take(reader, size + 1);
    reader->failed = reader->failed || data[size];
    return reader->failed ? bytes_of("") : (Bytes){data, size};
}

const char *take_text(RecordReader *reader) {
    return take_bytes(reader).data;
}

const char *take_optional_text(RecordReader *reader) {
    const char *text = take_text(reader);
    return *text ? text : NULL;
}

void take_diagnostics(RecordReader *reader, Diagnostics *diagnostics) {
    for (uint32_t count = take_count(reader); count && !reader->failed; count--) {
        uint32_t severity = take_number(reader);
        KilnLocation location;
        location.file = take_optional_text(reader);
        location.line = take_number(reader);
        location.column = take_number(reader);
        location.source_line = take_optional_text(reader);
        diagnose(diagnostics, MIN(severity, (uint32_t)KILN_SEVERITY_UNSUPPORTED), location, "%s", take_text(reader));
    }
}

void record_seal_from(Buffer *stream, size_t start) {
    put_hash(stream, hash_bytes((Bytes){buffer_text(stream) + start, stream->size - start}));
}

Bytes record_seal(Buffer *record) {
    record_seal_from(record, 0);
    return buffer_bytes(record);
}

RecordReader record_unseal(Bytes sealed) {
    if (sealed.size < sizeof(Hash))
        return (RecordReader){.failed = true};
    Bytes content = {sealed.data, sealed.size - sizeof(Hash)};
    RecordReader checksum = {.rest = {content.data + content.size, sizeof(Hash)}};
    return (RecordReader){content, !hash_equal(hash_bytes(content), take_hash(&checksum))};
}
