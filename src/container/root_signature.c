// What Direct3D asks of a root signature, alone and beside a shader.
#include "base/stages.h"
#include "container/resources.h"
#include "container/root_clauses.h"

#include <stdlib.h>

#define FIRST_RESERVED_SPACE 0xFFFFFFF0u

enum { DATA_FLAGS = DATA_VOLATILE | DATA_STATIC_WHILE_SET | DATA_STATIC, MOST_ANISOTROPY = 16, LAST_VISIBILITY = 7 };

// The registers that one clause binds.
typedef struct BoundRange {
    const Clause *clause;
    uint32_t visibility, position; // the second among the signature's ranges
    ShaderBinding range;
} BoundRange;

typedef ARRAY(BoundRange) BoundRanges;

static const struct {
    uint32_t visibility, denying_flag;
} stage_facts[KILN_STAGE_COUNT] = {
    [KILN_STAGE_VERTEX] = {1, 0x2},    [KILN_STAGE_HULL] = {2, 0x4},      [KILN_STAGE_DOMAIN] = {3, 0x8},
    [KILN_STAGE_GEOMETRY] = {4, 0x10}, [KILN_STAGE_FRAGMENT] = {5, 0x20}, [KILN_STAGE_TASK] = {6, 0x100},
    [KILN_STAGE_MESH] = {7, 0x200}};

static const char *sampler_fault(const Clause *sampler) {
    float bias = float_field(sampler, ROOT_MIP_BIAS);
    if (!(bias >= -16 && bias <= 15.99f))
        return "mipLODBias must be from -16 to 15.99";
    if (sampler->fields[ROOT_MAX_ANISOTROPY] > MOST_ANISOTROPY)
        return "maxAnisotropy must be at most 16";
    if ((sampler->fields[ROOT_FILTER] & FILTER_KIND) == FILTER_COMPARISON && !sampler->fields[ROOT_COMPARISON])
        return "a comparison filter needs a comparisonFunc";
    return NULL;
}

static const char *clause_fault(const Clause *clause) {
    const uint32_t *fields = clause->fields;
    uint32_t flags = fields[ROOT_DESCRIPTOR_FLAGS] | fields[ROOT_RANGE_FLAGS], data = flags & DATA_FLAGS;
    uint32_t count = fields[ROOT_DESCRIPTOR_COUNT];
    if (fields[ROOT_SPACE] >= FIRST_RESERVED_SPACE)
        return "the spaces from 0xFFFFFFF0 up are reserved";
    if (!count)
        return "numDescriptors must not be 0";
    if (count != ROOT_UNBOUNDED && count - 1 > UINT32_MAX - fields[ROOT_REGISTER])
        return "the range runs past the last register";
    if (data && clause->kind == CLAUSE_SAMPLER_RANGE)
        return "a sampler points to no data, so it takes no DATA_ flag";
    if (data & (data - 1))
        return "only one DATA_ flag is allowed";
    if (data == DATA_STATIC && flags & DESCRIPTORS_VOLATILE)
        return "DESCRIPTORS_VOLATILE does not go with DATA_STATIC";
    return clause->kind == CLAUSE_STATIC_SAMPLER ? sampler_fault(clause) : NULL;
}

static const char *table_fault(const Clause *table) {
    const uint64_t past_all = (uint64_t)UINT32_MAX + 1;
    uint64_t next = 0;
    if (table->kind == CLAUSE_TABLE && !table->ranges.count)
        return "a table needs a range";
    FOR_EACH(const Clause, range, table->ranges) {
        uint32_t count = range->fields[ROOT_DESCRIPTOR_COUNT];
        uint64_t start = range->fields[ROOT_OFFSET] == ROOT_APPEND ? next : range->fields[ROOT_OFFSET];
        next = count == ROOT_UNBOUNDED ? past_all : start + count;
        if ((range->kind == CLAUSE_SAMPLER_RANGE) != (table->ranges.items[0].kind == CLAUSE_SAMPLER_RANGE))
            return "samplers cannot share a table with other descriptors";
        if (start == past_all)
            return "a range after an unbounded one needs an offset";
        if (next > past_all)
            return "a range runs past the last offset";
    }
    return NULL;
}

static void add_bound_range(Arena *arena, BoundRanges *bound_ranges, const Clause *clause, uint32_t visibility) {
    uint32_t first = clause->fields[ROOT_REGISTER], count = clause->fields[ROOT_DESCRIPTOR_COUNT];
    ShaderBinding range = {.register_class = clause_forms[clause->kind].register_class,
                           .space = clause->fields[ROOT_SPACE],
                           .first = first,
                           .last = count == ROOT_UNBOUNDED ? UINT32_MAX : first + count - 1};
    ARRAY_PUSH(arena, *bound_ranges, (BoundRange){clause, visibility, bound_ranges->count, range});
}

static int compare_starts(const ShaderBinding *a, const ShaderBinding *b) {
    return a->register_class != b->register_class ? a->register_class - b->register_class
           : a->space != b->space                 ? compare_words(&a->space, &b->space)
                                                  : compare_words(&a->first, &b->first);
}

static int compare_bound_ranges(const void *left, const void *right) {
    const BoundRange *a = left, *b = right;
    int order = compare_starts(&a->range, &b->range);
    return order ? order : compare_words(&a->position, &b->position);
}

// Sorted by their first registers.
static BoundRanges bound_ranges_of(Arena *arena, const RootSignature *signature) {
    BoundRanges bound_ranges = {0};
    FOR_EACH(const Clause, parameter, signature->parameters) {
        if (parameter->kind != CLAUSE_TABLE)
            add_bound_range(arena, &bound_ranges, parameter, parameter->fields[ROOT_VISIBILITY]);
        FOR_EACH(const Clause, range, parameter->ranges)
            add_bound_range(arena, &bound_ranges, range, parameter->fields[ROOT_VISIBILITY]);
    }
    FOR_EACH(const Clause, sampler, signature->samplers)
        add_bound_range(arena, &bound_ranges, sampler, sampler->fields[ROOT_VISIBILITY]);
    if (bound_ranges.count)
        qsort(bound_ranges.items, bound_ranges.count, sizeof *bound_ranges.items, compare_bound_ranges);
    return bound_ranges;
}

static bool overlap(const ShaderBinding *a, const ShaderBinding *b) {
    return a->register_class == b->register_class && a->space == b->space && a->first <= b->last && b->first <= a->last;
}

static bool is_visible(const BoundRange *bound, uint32_t visibility) {
    return bound->visibility == VISIBLE_TO_ALL || bound->visibility == visibility;
}

// Up to the first overlap, the latest range of each visibility is also the one that reaches furthest.
static const char *find_overlap(Arena *arena, BoundRanges bound_ranges) {
    const BoundRange *latest[LAST_VISIBILITY + 1] = {0};
    FOR_EACH(const BoundRange, bound, bound_ranges) {
        for (size_t i = 0; i < COUNT_OF(latest); i++) {
            const BoundRange *other = latest[i];
            if (!other || !overlap(&bound->range, &other->range) ||
                !(is_visible(bound, other->visibility) || is_visible(other, bound->visibility)))
                continue;
            bool is_later = bound->position > other->position;
            return text_format(arena, "'%s' overlaps '%s'", spell_clause(arena, (is_later ? bound : other)->clause),
                               spell_clause(arena, (is_later ? other : bound)->clause));
        }
        if (bound->visibility <= LAST_VISIBILITY)
            latest[bound->visibility] = bound;
    }
    return NULL;
}

static const char *find_fault(Arena *arena, const RootSignature *signature, BoundRanges bound_ranges) {
    FOR_EACH(const BoundRange, bound, bound_ranges)
        if (clause_fault(bound->clause))
            return text_format(arena, "%s, at '%s'", clause_fault(bound->clause), spell_clause(arena, bound->clause));
    const char *fault = find_overlap(arena, bound_ranges);
    if (fault)
        return fault;
    FOR_EACH(const Clause, parameter, signature->parameters)
        if (table_fault(parameter))
            return text_format(arena, "%s, at '%s'", table_fault(parameter), spell_clause(arena, parameter));
    return NULL;
}

static const char *introduce(Arena *arena, const char *fault) {
    return fault ? text_format(arena, "in the root signature: %s [invalid-root-signature]", fault) : NULL;
}

const char *root_signature_compile(Arena *arena, const char *text, RootSignatureVersion version,
                                   RootSignatureScope scope, Bytes *compiled) {
    RootSignature signature = {.version = version};
    const char *fault = parse_root_signature(arena, text, &signature);
    if (!fault && scope == ROOT_SIGNATURE_GLOBAL && signature.flags & ROOT_FLAG_LOCAL)
        fault = "a global one cannot have the flag LOCAL_ROOT_SIGNATURE";
    if (!fault)
        fault = find_fault(arena, &signature, bound_ranges_of(arena, &signature));
    signature.flags |= scope == ROOT_SIGNATURE_LOCAL ? ROOT_FLAG_LOCAL : 0;
    *compiled = fault ? (Bytes){0} : write_root_signature(arena, &signature);
    return introduce(arena, fault);
}

static const char *spell_binding(Arena *arena, const ShaderBinding *binding) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "%c%u", binding->register_class, binding->first);
    if (binding->last != binding->first && binding->last != UINT32_MAX)
        buffer_format(&text, " to %c%u", binding->register_class, binding->last);
    if (binding->space)
        buffer_format(&text, ", space%u", binding->space);
    return binding->name ? text_format(arena, "'%s' (%s)", binding->name, text.data) : text.data;
}

static bool needs_table(const ShaderBinding *binding) {
    bool is_address = binding->kind == KIND_RAW_BUFFER || binding->kind == KIND_STRUCTURED_BUFFER ||
                      binding->kind == KIND_ACCELERATION_STRUCTURE;
    return strchr("tu", binding->register_class) && (!is_address || binding->has_counter);
}

// Of an unbounded array only the first register is asked for.
static const char *binding_fault(Arena *arena, BoundRanges bound_ranges, KilnStage stage,
                                 const ShaderBinding *binding) {
    const char *fault = "does not bind";
    uint32_t last = binding->last == UINT32_MAX ? binding->first : binding->last;
    FOR_EACH(const BoundRange, bound, bound_ranges) {
        if (!overlap(&bound->range, binding))
            continue;
        if (!is_visible(bound, stage_facts[stage].visibility))
            fault = text_format(arena, "shows only other stages than the %s stage", stage_names(stage)->name);
        else if (bound->range.first > binding->first || bound->range.last < last)
            fault = "has no single range that binds all of";
        else if (needs_table(binding) && bound->clause->kind <= CLAUSE_UAV)
            fault = "needs a descriptor table, not a root descriptor, for the texture, typed buffer or counter";
        else
            return NULL;
    }
    return text_format(arena, "the root signature %s %s [root-signature-mismatch]", fault,
                       spell_binding(arena, binding));
}

// The last that starts no later than the binding. Of ranges that do not overlap, no other can bind it.
static BoundRanges nearest_range(BoundRanges ranges, const ShaderBinding *binding) {
    for (; ranges.count > 1; ranges.count -= ranges.count / 2)
        ranges.items += compare_starts(&ranges.items[ranges.count / 2].range, binding) <= 0 ? ranges.count / 2 : 0;
    return ranges;
}

static const char *bindings_fault(Arena *arena, Bytes compiled, KilnStage stage, ShaderBindings bindings) {
    RootSignature signature;
    if (!read_root_signature(arena, compiled, &signature))
        return "the root signature is damaged, or of a version after 1.1 [root-signature-mismatch]";
    BoundRanges bound_ranges = bound_ranges_of(arena, &signature);
    const char *fault = introduce(arena, find_fault(arena, &signature, bound_ranges));
    if (!fault && bindings.count && signature.flags & stage_facts[stage].denying_flag)
        return text_format(arena, "the root signature has %s, but the shader uses %s [root-signature-mismatch]",
                           root_word_for(&root_flags_form, stage_facts[stage].denying_flag),
                           spell_binding(arena, bindings.items));
    BoundRanges visible = {0};
    FOR_EACH(const BoundRange, bound, bound_ranges)
        if (is_visible(bound, stage_facts[stage].visibility))
            ARRAY_PUSH(arena, visible, *bound);
    for (uint32_t i = 0; i < bindings.count && !fault; i++)
        if (binding_fault(arena, nearest_range(visible, &bindings.items[i]), stage, &bindings.items[i]))
            fault = binding_fault(arena, bound_ranges, stage, &bindings.items[i]); // the others may tell why
    return fault;
}

// The metadata is slow to read, so that is left until a message needs its names.
const char *root_signature_check(Arena *arena, Bytes compiled, Container shader) {
    KilnStage stage = read_program_part(container_part(shader, "DXIL")).stage;
    ShaderBindings unnamed;
    if (stage && read_pipeline_bindings(arena, shader, &unnamed) && !bindings_fault(arena, compiled, stage, unnamed))
        return NULL;
    Metadata metadata;
    if (!read_container_metadata(arena, shader, &metadata))
        return "the container has no shader, or a damaged one [root-signature-mismatch]";
    return bindings_fault(arena, compiled, stage, shader_bindings(arena, &metadata));
}
