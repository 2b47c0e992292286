// A signature as a Direct3D container holds it, in its parts ISG1, OSG1 and PSG1: a header, the rows, their names.
#pragma once

#include <stdint.h>

typedef struct SignatureHeader {
    uint32_t row_count, first_row; // first_row is an offset into the part
} SignatureHeader;

typedef struct SignatureRow {
    uint32_t stream, name, index; // the name is an offset into the part
    uint32_t system_value, scalar;
    uint32_t row;        // UINT32_MAX if it has none
    uint8_t mask, usage; // usage: an input's columns that are read, or an output's that are never written
    uint16_t padding;
    uint32_t min_precision;
} SignatureRow;
