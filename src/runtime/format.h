// The numbers of docs/bundle-format.md, for the reader and the writer. Shipped bundles depend on every one of them.
#ifndef KILN_RUNTIME_FORMAT_H
#define KILN_RUNTIME_FORMAT_H

#include <stdint.h>

#define BUNDLE_MAGIC "KILNPACK"

enum {
    BUNDLE_FIRST_VERSION = 1,
    BUNDLE_VERSION = 2, // is written only for a bundle that has a wide program
    BUNDLE_MAGIC_SIZE = 8,
    BUNDLE_HASHED_FROM = 24, // the index's checksum covers the header from here on, and the table
    BUNDLE_HEADER_SIZE = 48,
    BLOB_RECORD_SIZE = 24,
    BLOB_ALIGNMENT = 8,
    BLOB_SIZE_LIMIT = 1 << 28,
    BLOB_DEPTH_LIMIT = 8,      // of bases
    BLOB_EXPANSION_LIMIT = 64, // a blob's coded size, less its base's, is at most this many times its stored size
    TYPE_DEPTH_LIMIT = 256
};

typedef enum BlobCoding { CODING_PLAIN, CODING_SPIRV } BlobCoding;

// An instruction's shape is its number of operands, shifted, and these.
enum { SHAPE_NEXT_MASK = 3, SHAPE_BINDS_SLOT = 4, SHAPE_COUNT_SHIFT = 3, SPIRV_HEADER_SIZE = 20 };

// The byte that starts an operand. The first three and the last are ranges.
enum {
    TOKEN_BACK = 0x00,
    TOKEN_LITERAL = 0x50,
    TOKEN_SLOT = 0x70,
    TOKEN_FAR_BACK = 0xF0,
    TOKEN_LARGE_LITERAL = 0xF1,
    TOKEN_NEXT = 0xF2,
    TOKEN_STEP = 0xF3,
    TOKEN_REST = 0xF4,
    TOKEN_FAR_SLOT = 0xF8,
    NEAR_SLOT_COUNT = TOKEN_FAR_BACK - TOKEN_SLOT,
    SLOT_COUNT = NEAR_SLOT_COUNT + (0x100 - TOKEN_FAR_SLOT) * 0x100
};

static inline uint64_t blob_aligned(uint64_t size) {
    return (size + BLOB_ALIGNMENT - 1) / BLOB_ALIGNMENT * BLOB_ALIGNMENT;
}

// Small differences of either sign become small numbers.
static inline uint32_t fold_sign(uint32_t difference) {
    return difference << 1 ^ (0u - (difference >> 31));
}

static inline uint32_t unfold_sign(uint32_t number) {
    return number >> 1 ^ (0u - (number & 1));
}

// A program is wide if its options have 2^64 combinations or more. A job's key is then the sum of its digits, each
// times this, which is SplitMix64's output.
static inline uint64_t wide_option_weight(uint32_t option) {
    uint64_t bits = (option + (uint64_t)1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

#endif
