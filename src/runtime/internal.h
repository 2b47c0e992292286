// An open bundle. Nothing in it changes after it is opened, but for the marks on the jobs that have been found.
#ifndef KILN_RUNTIME_INTERNAL_H
#define KILN_RUNTIME_INTERNAL_H

#include "cursor.h"
#include "format.h"

#include <kiln/runtime.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define KILN_PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define KILN_PRINTF_LIKE(index)
#endif

// C99 has no atomics. MSVC gives volatile bytes the meaning that is needed.
#ifdef __GNUC__
#define READ_MARK(mark) __atomic_load_n(mark, __ATOMIC_RELAXED)
#define SET_MARK(mark) __atomic_store_n(mark, 1, __ATOMIC_RELAXED)
#else
#define READ_MARK(mark) (*(volatile uint8_t *)(mark))
#define SET_MARK(mark) (*(volatile uint8_t *)(mark) = 1)
#endif

// A module, a reflection or the catalog. It is coded, and then compressed with its base's coded bytes as a prefix.
typedef struct Blob {
    uint64_t hash, offset;
    uint32_t size, coded_size, stored_size;
    uint16_t base_distance; // how many blobs back; 0 if it has no base
    uint8_t coding, depth;
} Blob;

// The jobs that differ only in their options' values.
typedef struct CatalogProgram {
    const char *shader, *source, *entry, *target;
    KilnStage stage;
    const KilnOption *options;
    uint32_t option_count, first_job, job_count;
    uint32_t shader_end; // in a shader's first program: the index after its last
    uint32_t file_end;   // the same, among those whose sources have one file name
    bool is_dense;       // a permutation is its job's position
    bool is_wide;        // 64 bits cannot number its combinations, so each job lists its digits
} CatalogProgram;

typedef struct PackedJob {
    uint64_t permutation; // a digit for each option; the last one's changes fastest. In a wide program, a key.
    uint32_t module, reflection;
} PackedJob;

// A shader, the file name of one of its sources, or an option's value.
typedef struct CatalogName {
    const char *text;
    uint32_t owner; // of a file name: the shader's first program, plus one
    uint32_t key, index;
} CatalogName;

typedef struct Catalog {
    uint8_t *bytes; // that the texts point into
    CatalogProgram *programs;
    PackedJob *jobs; // by program, then permutation
    KilnOption *options;
    uint64_t *weights; // for each of `options`: what its digit counts for
    const char **values;
    CatalogName *names;
    uint32_t *digit_lists; // for each job of a wide program: where its list is in `bytes`. NULL if there is none.
    uint8_t *marks;        // for each job: it has been found
    uint32_t size, program_count, job_count, option_count, value_count;
} Catalog;

struct KilnBundle {
    KilnAllocator allocator;
    const uint8_t *memory; // NULL for a file
    intptr_t file;
    uint64_t size, data_hash, encoder;
    Blob *blobs;
    uint32_t version, blob_count;
    Catalog catalog;
    KilnOverlay overlay;
};

// error.c. All accept a NULL error, and kiln_fail returns false.
KILN_PRINTF_LIKE(3) bool kiln_fail(KilnError *error, KilnErrorCode code, const char *format, ...);
KILN_PRINTF_LIKE(2) void kiln_add_to_message(KilnError *error, const char *format, ...);
void *kiln_allocate(const KilnAllocator *allocator, uint64_t size, KilnError *error);
void kiln_release(const KilnAllocator *allocator, const void *memory);

// platform_files.c
#define KILN_NO_FILE ((intptr_t)-1)
intptr_t kiln_file_open(const char *path, uint64_t *size, KilnError *error);
bool kiln_file_read(intptr_t file, uint64_t offset, void *data, size_t size);
void kiln_file_close(intptr_t file);

// platform_sockets.c
typedef struct SocketAddress {
    char bytes[1024]; // in the system's own form
    size_t size;
} SocketAddress;

// Each returns false if the text is no such address.
bool kiln_local_address(SocketAddress *address, const char *path);
bool kiln_internet_address(SocketAddress *address, const char *digits, uint16_t port);
// Starts to connect. Returns a descriptor, or -1.
int kiln_socket_connect(const SocketAddress *address);
// Each returns the bytes that it moved, which are 0 if it would have to wait, or -1 if the connection has ended.
ptrdiff_t kiln_socket_send(int link, const void *data, size_t size);
ptrdiff_t kiln_socket_receive(int link, void *data, size_t size);
void kiln_socket_close(int link);
// What a program can wait for, or -1.
int kiln_socket_descriptor(int link);
uint64_t kiln_milliseconds(void);

// blobs.c
uint64_t kiln_checksum(const void *data, size_t size);
bool kiln_read_bytes(const KilnBundle *bundle, uint64_t offset, void *data, size_t size, KilnError *error);
// Returns `margin` unset bytes, the blob's checked content and a NUL.
uint8_t *kiln_unpack_blob(const KilnBundle *bundle, uint32_t index, size_t margin, const KilnAllocator *allocator,
                          KilnError *error);
bool kiln_check_blobs(const KilnBundle *bundle, KilnError *error);
bool kiln_check_data_hash(const KilnBundle *bundle, KilnError *error);

// spirv_decode.c
bool kiln_decode_spirv(ByteCursor coded, uint32_t *words, size_t word_count);

// reflection.c. The result is one allocation, with its own copy of the texts.
const KilnReflection *kiln_decode_reflection(const void *data, size_t size, const KilnAllocator *allocator,
                                             KilnError *error);

// find.c: the steps of kiln_bundle_find
typedef struct WantedValues {
    const char *(*value)(const void *context, const KilnOption *option); // for one of the program's options
    const void *context;
} WantedValues;

const CatalogProgram *kiln_find_program(const Catalog *catalog, const KilnQuery *query, KilnError *error);
const KilnOption *kiln_find_option(const CatalogProgram *program, uint32_t start, const char *name);
// Adds to `permutation`.
bool kiln_find_permutation(const Catalog *catalog, const CatalogProgram *program, const KilnOptionValue *options,
                           size_t option_count, uint64_t *permutation, KilnError *error);
// Also marks the job as found.
KilnJobId kiln_find_job(const KilnBundle *bundle, const CatalogProgram *program, uint64_t permutation,
                        WantedValues wanted, KilnError *error);

// catalog.c
bool kiln_read_catalog(KilnBundle *bundle, KilnError *error);
void kiln_release_catalog(KilnBundle *bundle);
const char *kiln_file_name(const char *path);
const CatalogProgram *kiln_program_of(const Catalog *catalog, KilnJobId job);
const char *kiln_value_in(const Catalog *catalog, const CatalogProgram *program, KilnJobId job, uint32_t option);

#endif
