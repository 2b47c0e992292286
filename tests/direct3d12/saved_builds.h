// A folder that `run_shaders --save-dxil` has written. It holds containers, copies of the tests, and builds.txt:
//
//     build VARIANT FILE PATH                   one way of compiling the test PATH; the lines below belong to it
//     stage STAGE FILE                          a container, in the pipeline's order
//     range STAGE CLASS SPACE REGISTER COUNT    with no stage, REGISTER is a place in the heap
//     descriptor KIND STRIDE DATA [COUNTER]     the range's next; DATA counts the test's from 1, and 0 is none
//     attribute SEMANTIC INDEX LOCATION         a vertex input
//
// STAGE, CLASS and KIND are the numbers of KilnStage, ResourceClass and ResourceKind.
#pragma once

#include "dxil/resource_kinds.h"
#include "execution.h"

typedef struct Descriptor {
    ResourceKind kind;
    uint32_t stride;
    const Data *data;    // NULL if the test gives none
    const char *counter; // the name of its buffer, or NULL
} Descriptor;

typedef struct DescriptorRange {
    KilnStage stage;
    ResourceClass class;
    uint32_t space, first, count; // UINT32_MAX if it is unbounded
    ARRAY(Descriptor) descriptors;
} DescriptorRange;

typedef struct Attribute {
    const char *semantic;
    uint32_t index;
    const Data *data;
} Attribute;

typedef struct SavedBuild {
    const char *variant;
    TestFile test;
    Binaries binaries;
    ARRAY(DescriptorRange) ranges;
    ARRAY(Attribute) attributes;
} SavedBuild;

typedef ARRAY(SavedBuild) SavedBuilds;

// Returns NULL, or a message.
const char *saved_builds_read(Arena *arena, const char *folder, SavedBuilds *builds);
