// intrinsic_coverage FOLDER
//
// Fails for each row of the tables of intrinsics and methods that the shader tests in the folder leave out: on a
// target, for a sort of object, or at an element type. A row that gives a value counts only in a test that checks
// results. The linker puts this file between the compiler and lower_intrinsic, so only calls that an entry point
// reaches count.
#include "shader_tests.h"

#include "hlsl/lower/operation.h"

#include <stdio.h>

typedef struct Reached {
    uint32_t calls;
    uint32_t receivers; // Receivers
    uint32_t scalars;   // a bit for each Scalar
} Reached;

typedef struct Coverage {
    Arena arena;
    Map rows[TEST_TARGET_COUNT]; // of Reached, by the row's address
} Coverage;

// The wrappers have no other way to it.
static Coverage coverage;

static Reached *reached(TestTarget target, const Intrinsic *row) {
    coverage.rows[target].arena = &coverage.arena;
    MapEntry *entry =
        map_entry(&coverage.rows[target], bytes_of(text_format(&coverage.arena, "%p", (const void *)row)));
    if (!entry->value)
        entry->value = NEW(&coverage.arena, Reached);
    return entry->value;
}

static bool gives_value(const Intrinsic *row) {
    return !row->signature || row->signature[0] != 'v' || strchr(row->signature, '>') || row->lowering == LOWER_ATOMIC;
}

static bool moves_any_type(const Intrinsic *row) {
    return row->signature && strchr(row->signature, 'X');
}

static bool reads_texels(const Intrinsic *row) {
    return row->lowering == LOWER_LOAD_TEXEL || row->lowering == LOWER_GATHER || row->lowering == LOWER_SAMPLE;
}

// SCALAR_COUNT if the call has none.
static Scalar element_of(const Expr *call) {
    const Intrinsic *row = call->intrinsic->row;
    if (!moves_any_type(row) && !reads_texels(row))
        return scalar_concrete(call->intrinsic->scalar);
    const Type *type =
        call->type->kind == TYPE_VOID ? call->operands[1 + !(row->receivers & IN_SCOPES)]->type : call->type;
    return type_is_numeric(type) ? type->scalar : SCALAR_COUNT;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
Id __real_lower_intrinsic(Lowerer *lowerer, const Expr *call);
Id __wrap_lower_intrinsic(Lowerer *lowerer, const Expr *call);

Id __wrap_lower_intrinsic(Lowerer *lowerer, const Expr *call) {
    const Intrinsic *row = call->intrinsic->row;
    if (!gives_value(row) || test_file_has_check(current_test(), CHECK_VALUES)) {
        Reached *seen = reached(current_test()->target, row);
        seen->calls++;
        seen->scalars |= 1u << element_of(call);
        seen->receivers |= call->operand_count && call->operands[0]->type->kind == TYPE_OBJECT
                               ? receivers_of(call->operands[0]->type)
                               : 0;
    }
    return __real_lower_intrinsic(lowerer, call);
}
// NOLINTEND(bugprone-reserved-identifier)

// The other scalars are lowered as one of these is.
static const Scalar distinct_scalars[] = {
    SCALAR_BOOL,  SCALAR_MIN16INT, SCALAR_MIN16UINT,  SCALAR_INT16,   SCALAR_UINT16, SCALAR_INT,   SCALAR_UINT,
    SCALAR_INT64, SCALAR_UINT64,   SCALAR_MIN16FLOAT, SCALAR_FLOAT16, SCALAR_FLOAT,  SCALAR_DOUBLE};

static bool needs_scalar(const Intrinsic *row, Scalar scalar) {
    bool is_word = scalar_set_has(SCALARS_32_BIT, scalar);
    if (moves_any_type(row))
        return !scalar_info[scalar].is_min_precision;
    if (reads_texels(row))
        return row->code == GATHER_RAW        ? scalar == SCALAR_UINT
               : row->detail & SAMPLE_COMPARE ? scalar == SCALAR_FLOAT
                                              : is_word;
    if (row->lowering == LOWER_INTERPOLATE) // no stage has other inputs that vary
        return row->code ? scalar == SCALAR_FLOAT : is_word;
    if (row->lowering == LOWER_NON_UNIFORM)
        return is_word && scalar_is_integer(scalar);
    bool has_own_scalar = !row->receivers && row->scalars != SCALARS_NONE;
    return has_own_scalar && scalar_set_has(row->scalars, scalar);
}

static const char *first_gap(const Intrinsic *row, const Reached *seen) {
    if (!seen->calls)
        return gives_value(row) ? "checks its value" : "calls it";
    uint32_t receivers = row->receivers & ~(seen->receivers | IN_SCOPES);
    if (receivers)
        return text_format(&coverage.arena, "calls it on the receivers 0x%x", receivers);
    for (size_t i = 0; i < COUNT_OF(distinct_scalars); i++) {
        Scalar scalar = distinct_scalars[i];
        if (needs_scalar(row, scalar) && !(seen->scalars >> scalar & 1))
            return text_format(&coverage.arena, "calls it with %s", scalar_info[scalar].name);
    }
    return NULL;
}

static uint32_t report_gaps(const Intrinsic *table, TestTarget target) {
    uint32_t gaps = 0;
    for (const Intrinsic *row = table; row->name; row++) {
        bool is_refused =
            row->lowering == LOWER_UNSUPPORTED || row->only == (target == TEST_DXIL ? FOR_VULKAN : FOR_DIRECT3D);
        const char *gap = is_refused ? NULL : first_gap(row, reached(target, row));
        if (gap)
            printf("%s (%s): no test for %s %s\n", row->name, row->signature ? row->signature : "...",
                   test_target_names[target], gap);
        gaps += gap != NULL;
    }
    return gaps;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: intrinsic_coverage FOLDER\n", stderr);
        return 2;
    }
    compile_shader_tests(arguments[1]);
    uint32_t gaps = 0;
    for (TestTarget target = 0; target < TEST_TARGET_COUNT; target++)
        gaps += report_gaps(intrinsic_functions, target) + report_gaps(intrinsic_methods, target);
    arena_free(&coverage.arena);
    return gaps != 0;
}
