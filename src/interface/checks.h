// Faults that no single compile can see.
#pragma once

#include "interface/reflected_job.h"

typedef struct InterfaceChecker {
    Arena *arena;
    Diagnostics *diagnostics;
    Map reported;         // so that a fault of many permutations is told once
    uint32_t fault_count; // includes the repeats that were not reported
} InterfaceChecker;

static inline InterfaceChecker checker_create(Arena *arena, Diagnostics *diagnostics) {
    return (InterfaceChecker){.arena = arena, .diagnostics = diagnostics};
}

// A fault with two places. The job is one that shows it.
typedef struct Fault {
    KilnSeverity severity;
    const Job *job;
    KilnLocation place, other_place;
    const char *message, *note;
} Fault;

void checker_report(InterfaceChecker *checker, Fault fault);
KilnLocation place_of_resource(Arena *arena, const ReflectedJob *job, const char *name);
// The note on the stage before a faulty input. `output` describes what it writes instead, and may be NULL.
const char *note_on_writer(Arena *arena, const Job *writer, const char *output);

// Every input of `reader` must be an output of `writer`, the stage before it, with the same type.
void check_varyings(InterfaceChecker *checker, const ReflectedJob *writer, const ReflectedJob *reader);
// As check_varyings, for DXIL and by Direct3D's rules. Both jobs need their `output`.
void check_signatures(InterfaceChecker *checker, const ReflectedJob *writer, const ReflectedJob *reader);
// A binding that two stages of a pipeline use must mean the same to both.
void check_bindings(InterfaceChecker *checker, const ReflectedJob *first, const ReflectedJob *second);
// Warns of a block that one shader lays out differently for two targets.
void compare_layouts(InterfaceChecker *checker, const ReflectedJob *first, const ReflectedJob *second);
