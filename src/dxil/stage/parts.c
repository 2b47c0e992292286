// A stage's parts of the container, and the form of the three that hold its signatures.
#include "container/signature.h"
#include "dxil/stage/state.h"

uint32_t put_terminated(Buffer *buffer, const char *text) {
    size_t start = buffer->size;
    buffer_append(buffer, text, strlen(text) + 1);
    return (uint32_t)start;
}

static uint32_t system_value_of_row(const Stage *stage, const Element *element, uint32_t row) {
    if (element->role != ROLE_FACTOR)
        return system_value_number(element->kind, DOMAIN_UNDEFINED);
    bool is_density = stage->properties.domain == DOMAIN_ISOLINE && !row;
    return is_density ? SYSTEM_VALUE_LINE_DENSITY : system_value_number(element->kind, stage->properties.domain);
}

uint8_t stored_scalar(const Element *element) {
    static const uint8_t numbers[] = {
        [SCALAR_KIND_BOOL] = 1,   [SCALAR_KIND_UINT] = 1,  [SCALAR_KIND_INT] = 2, [SCALAR_KIND_FLOAT] = 3,
        [SCALAR_KIND_UINT16] = 4, [SCALAR_KIND_INT16] = 5, [SCALAR_KIND_HALF] = 6};
    return numbers[element->scalar];
}

static SignatureRow signature_row(const Stage *stage, const Element *element, uint32_t row, uint32_t name) {
    static const uint8_t precisions[SCALAR_KIND_FLOAT + 1] = {
        [SCALAR_KIND_HALF] = 1, [SCALAR_KIND_INT16] = 4, [SCALAR_KIND_UINT16] = 5};
    int column = MAX(element->column, 0), used = element->used << column;
    return (SignatureRow){.stream = element->stream,
                          .name = name,
                          .index = element->indices.items[row],
                          .system_value = system_value_of_row(stage, element, row),
                          .scalar = stored_scalar(element),
                          .row = element->row < 0 ? UINT32_MAX : (uint32_t)element->row + row,
                          .mask = (uint8_t)(((1 << element->columns) - 1) << column),
                          .usage = (uint8_t)(is_output(element) ? used ^ 0xf : used),
                          .min_precision = stage->shader->dx->has_min_precision ? precisions[element->scalar] : 0};
}

static bool goes_before(const SignatureRow *a, const SignatureRow *b) {
    return a->stream != b->stream ? a->stream < b->stream : a->row != b->row ? a->row < b->row : a->name < b->name;
}

static void swap_rows(SignatureRow *a, SignatureRow *b) {
    SignatureRow kept = *a;
    *a = *b;
    *b = kept;
}

static SignatureRow *median(SignatureRow *a, SignatureRow *b, SignatureRow *c) {
    if (goes_before(a, b))
        return goes_before(b, c) ? b : goes_before(a, c) ? c : a;
    return goes_before(a, c) ? a : goes_before(b, c) ? c : b;
}

// The validator compares bytes with what its own unstable sort gives, so rows that tie must fall as they do there: a
// quicksort on the median of three, down to runs of 16.
static void partition_rows(SignatureRow *first, SignatureRow *end) {
    if (end - first <= 16)
        return;
    swap_rows(first, median(first + 1, first + (end - first) / 2, end - 1));
    SignatureRow *left = first + 1;
    for (SignatureRow *right = end - 1;; swap_rows(left++, right--)) {
        while (goes_before(left, first))
            left++;
        while (goes_before(first, right))
            right--;
        if (left >= right)
            break;
    }
    partition_rows(first, left);
    partition_rows(left, end);
}

static void sort_rows(SignatureRow *first, SignatureRow *end) {
    partition_rows(first, end);
    for (SignatureRow *next = first; next < end; next++) {
        for (SignatureRow *row = next; row > first && goes_before(row, row - 1); row--)
            swap_rows(row, row - 1);
    }
}

// Before 1.7 the validator stores a name once only if it is a system value's.
static bool shares_name(const Stage *stage, const Element *earlier, const Element *element) {
    return text_equal(earlier->name, element->name) &&
           (stage->shader->validator >= 7 || element->kind || earlier == element);
}

static Bytes signature_part(const Stage *stage, ElementList signature) {
    Arena *arena = stage->dx->arena;
    Buffer part = {.arena = arena}, names = {.arena = arena};
    uint32_t count = 0, *offsets = NEW_ARRAY(arena, uint32_t, signature.count);
    FOR_EACH(Element *, element, signature)
        count += (*element)->indices.count;
    SignatureRow *rows = NEW_ARRAY(arena, SignatureRow, count), *end = rows;
    for (uint32_t i = 0; i < signature.count; i++) {
        const Element *element = signature.items[i];
        uint32_t first = 0;
        while (!shares_name(stage, signature.items[first], element))
            first++;
        offsets[i] = first < i ? offsets[first]
                               : (uint32_t)(sizeof(SignatureHeader) + count * sizeof *rows) +
                                     put_terminated(&names, element->name);
        for (uint32_t row = 0; row < element->indices.count; row++)
            *end++ = signature_row(stage, element, row, offsets[i]);
    }
    sort_rows(rows, end);
    buffer_append(&part, &(SignatureHeader){count, sizeof(SignatureHeader)}, sizeof(SignatureHeader));
    buffer_append(&part, rows, count * sizeof *rows);
    buffer_append(&part, buffer_text(&names), names.size);
    if (stage->shader->validator >= 7)
        pad_to_multiple(&part, sizeof(uint32_t));
    return buffer_bytes(&part);
}

void add_stage_parts(const Shader *shader, Container *container) {
    Arena *arena = shader->dx->arena;
    const Stage *stage = shader->stage_state;
    container_set(arena, container, "ISG1", signature_part(stage, stage->signatures[SIGNATURE_INPUT]));
    container_set(arena, container, "OSG1", signature_part(stage, stage->signatures[SIGNATURE_OUTPUT]));
    if (stage->signatures[SIGNATURE_PATCH].count)
        container_set(arena, container, "PSG1", signature_part(stage, stage->signatures[SIGNATURE_PATCH]));
    container_set(arena, container, "PSV0", pipeline_part(stage));
}
