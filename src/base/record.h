// Binary records for what only this build of Kiln reads back: its state, its caches and its workers' messages.
// Numbers are in the machine's byte order, and a text is its length, its bytes and a NUL.
#pragma once

#include "base/diagnostics.h"
#include "base/stamp.h"

void put_number(Buffer *record, uint32_t number);
void put_wide_number(Buffer *record, uint64_t number);
void put_hash(Buffer *record, Hash hash);
void put_observation(Buffer *record, Observation observation);
void put_bytes(Buffer *record, Bytes bytes);
void put_text(Buffer *record, const char *text);
void put_optional_text(Buffer *record, const char *text); // NULL and "" are alike
void put_diagnostics(Buffer *record, const Diagnostics *diagnostics);

// Reading past the end sets `failed`, which sticks, and gives zeros and empty texts. Texts point into the record.
typedef struct RecordReader {
    Bytes rest;
    bool failed;
} RecordReader;

uint32_t take_number(RecordReader *reader);
// The length of a list that follows. It is never more than the record could hold.
uint32_t take_count(RecordReader *reader);
uint64_t take_wide_number(RecordReader *reader);
Hash take_hash(RecordReader *reader);
Observation take_observation(RecordReader *reader);
Bytes take_bytes(RecordReader *reader);
const char *take_text(RecordReader *reader);
const char *take_optional_text(RecordReader *reader);
void take_diagnostics(RecordReader *reader, Diagnostics *diagnostics);

// Ends a record with its checksum.
Bytes record_seal(Buffer *record);
void record_seal_from(Buffer *stream, size_t start); // for one that has others before it
// The reader has failed if the checksum does not match.
RecordReader record_unseal(Bytes sealed);
