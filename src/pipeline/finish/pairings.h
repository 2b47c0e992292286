// Which jobs are checked against each other.
#pragma once

#include "interface/checks.h"

typedef enum PairingKind {
    PAIRING_NEIGHBOURS, // the first stage feeds the second
    PAIRING_STAGES,     // of one pipeline, with others between
    PAIRING_TARGETS,    // one entry point, for Vulkan and for Direct3D
} PairingKind;

// Job `first + i` goes with job `second + i`, for each i below `count`. Where the stages have different options, each
// of `firsts` goes with each of `seconds` instead.
typedef struct Pairing {
    PairingKind kind;
    uint32_t first, second, count;
    Words firsts, seconds;
} Pairing;

typedef ARRAY(Pairing) Pairings;

Pairings find_pairings(Arena *arena, const Plan *plan);
// Neighbours that link by their signatures need their `output`, and others have none.
void check_paired_jobs(InterfaceChecker *checker, PairingKind kind, const ReflectedJob *first,
                       const ReflectedJob *second);
