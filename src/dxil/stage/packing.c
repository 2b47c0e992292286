// Packs elements into rows exactly as DXC does, since stages link by their registers.
#include "dxil/stage/state.h"

#include <stdlib.h>

enum { DISTANCE_ROWS = 2, LAST_COLUMN = ROW_COLUMNS - 1 };
enum { JOINS_ABOVE = 1, JOINS_BELOW = 2 };

typedef struct PackedRow {
    const Element *owners[ROW_COLUMNS];
    uint8_t joins;  // the neighbouring rows that an element of several rows ties this row to
    bool is_sealed; // the joins may not change
} PackedRow;

typedef struct Grid {
    PackedRow rows[SIGNATURE_ROWS];
    uint32_t end;
    bool has_narrow_rows; // 16-bit elements do not share rows with others
} Grid;

static uint8_t joins_of(const Element *element, uint32_t row) {
    return (row ? JOINS_ABOVE : 0) | (row + 1 < element->indices.count ? JOINS_BELOW : 0);
}

static bool forbids_indexing(const Element *element) {
    return element->role == ROLE_SYSTEM || element->role == ROLE_GENERATED;
}

// Lower ranks stand to the left of higher ones.
static int rank_of(const Element *element) {
    return element->role == ROLE_PLAIN ? 0 : element->role == ROLE_GENERATED ? 2 : 1;
}

static bool may_share(const Grid *grid, const Element *element, uint32_t column, const Element *other, uint32_t place) {
    if (other->interpolation != element->interpolation ||
        (grid->has_narrow_rows && is_narrow(other) != is_narrow(element)))
        return false;
    if (place < column)
        return rank_of(other) <= rank_of(element);
    return place >= column + element->columns && rank_of(other) >= rank_of(element);
}

static bool fits(const Grid *grid, const Element *element, uint32_t first_row, uint32_t column) {
    for (uint32_t i = 0; i < element->indices.count; i++) {
        const PackedRow *row = &grid->rows[first_row + i];
        uint8_t joins = joins_of(element, i);
        if ((row->joins && forbids_indexing(element)) || (row->is_sealed && joins & ~row->joins) ||
            (element->role == ROLE_FACTOR && row->joins & ~joins))
            return false;
        for (uint32_t place = 0; place < ROW_COLUMNS; place++) {
            if (row->owners[place] && !may_share(grid, element, column, row->owners[place], place))
                return false;
        }
    }
    return true;
}

static void occupy(Grid *grid, Element *element, uint32_t first_row, uint32_t column) {
    element->row = (int32_t)first_row;
    element->column = (int32_t)column;
    for (uint32_t i = 0; i < element->indices.count; i++) {
        PackedRow *row = &grid->rows[first_row + i];
        row->joins |= joins_of(element, i);
        row->is_sealed |= forbids_indexing(element) || element->role == ROLE_FACTOR;
        for (uint32_t place = column; place < column + element->columns; place++)
            row->owners[place] = element;
    }
}

static bool place_from(Grid *grid, Element *element, uint32_t first_row) {
    uint32_t first_column = element->role == ROLE_FACTOR && element->indices.count > 1 ? LAST_COLUMN : 0;
    for (uint32_t row = first_row; row + element->indices.count <= grid->end; row++) {
        for (uint32_t column = first_column; column + element->columns <= ROW_COLUMNS; column++) {
            if (!fits(grid, element, row, column))
                continue;
            occupy(grid, element, row, column);
            return true;
        }
    }
    return false;
}

static bool place(Grid *grid, Element *element) {
    return place_from(grid, element, 0);
}

// Distances are packed among themselves, in two rows that are reserved as they are needed.
typedef struct Distances {
    Grid grid;
    Element reserved[DISTANCE_ROWS];
    uint32_t reserved_count;
} Distances;

static bool reserve_rows(Grid *grid, Distances *distances, const Element *element) {
    uint32_t had = distances->reserved_count, needed = (uint32_t)element->row + element->indices.count;
    if (needed > had) {
        Element *reserved = &distances->reserved[had];
        *reserved = *element;
        reserved->columns = ROW_COLUMNS;
        reserved->indices.count = needed - had;
        if (!place_from(grid, reserved, had && element->indices.count > 1 ? (uint32_t)reserved[-1].row + 1 : 0))
            return false;
        if (needed - had > 1)
            reserved[1].row = reserved->row + 1;
        distances->reserved_count = needed;
    }
    return element->indices.count == 1 || distances->reserved[1].row == distances->reserved[0].row + 1;
}

static void place_distance(Grid *grid, Distances *distances, Element *element) {
    if (place(&distances->grid, element))
        element->row = reserve_rows(grid, distances, element) ? distances->reserved[element->row].row : -1;
}

// Adding an element at the end moves no other.
static void pack_in_order(Grid *grid, ElementList elements) {
    Distances distances = {.grid = {.end = DISTANCE_ROWS, .has_narrow_rows = grid->has_narrow_rows}};
    FOR_EACH(Element *, element, elements) {
        if ((*element)->role == ROLE_DISTANCE)
            place_distance(grid, &distances, *element);
        else
            place(grid, *element);
    }
}

typedef enum Turn { TURN_WIDE, TURN_INDEXED_FACTOR, TURN_PLAIN, TURN_SYSTEM, TURN_DISTANCE, TURN_GENERATED } Turn;

static Turn turn_of(const Element *element) {
    switch (element->role) {
    case ROLE_PLAIN: return element->columns == ROW_COLUMNS ? TURN_WIDE : TURN_PLAIN;
    case ROLE_SYSTEM: return element->columns == ROW_COLUMNS ? TURN_WIDE : TURN_SYSTEM;
    case ROLE_FACTOR: return element->indices.count > 1 ? TURN_INDEXED_FACTOR : TURN_SYSTEM;
    case ROLE_DISTANCE: return TURN_DISTANCE;
    default: return TURN_GENERATED;
    }
}

static int compare_for_packing(const void *left, const void *right) {
    const Element *a = *(Element *const *)left, *b = *(Element *const *)right;
    const uint32_t keys[][2] = {{turn_of(a), turn_of(b)},
                                {a->interpolation, b->interpolation},
                                {b->indices.count, a->indices.count},
                                {b->columns, a->columns},
                                {a->id, b->id}};
    int order = 0;
    for (size_t i = 0; i < COUNT_OF(keys) && !order; i++)
        order = compare_words(&keys[i][0], &keys[i][1]);
    return order;
}

static void pack_indexed_distances(Grid *grid, ElementList distances) {
    for (uint32_t row = 0; row + DISTANCE_ROWS <= SIGNATURE_ROWS; row++) {
        Grid trial = *grid;
        trial.end = row + DISTANCE_ROWS;
        bool all_fit = true;
        FOR_EACH(Element *, element, distances)
            all_fit &= place_from(&trial, *element, row);
        if (all_fit) {
            memcpy(grid->rows, trial.rows, sizeof grid->rows);
            return;
        }
    }
    distances.items[0]->row = -1;
}

// Clip and cull distances fill up to two rows, each of which goes wherever there is room for it.
static void pack_distances(Grid *grid, ElementList distances) {
    Grid own = {.end = DISTANCE_ROWS, .has_narrow_rows = grid->has_narrow_rows};
    FOR_EACH(Element *, element, distances) {
        if ((*element)->indices.count > 1) {
            pack_indexed_distances(grid, distances);
            return;
        }
    }
    FOR_EACH(Element *, element, distances)
        place(&own, *element);
    for (const PackedRow *row = own.rows; row < own.rows + DISTANCE_ROWS && row->owners[0]; row++) {
        Element whole = *row->owners[0];
        while (whole.columns < ROW_COLUMNS && row->owners[whole.columns])
            whole.columns++;
        Grid trial = *grid;
        bool has_room = place(&trial, &whole);
        FOR_EACH(Element *, element, distances) {
            if (row->owners[MAX((*element)->column, 0)] != *element)
                continue;
            (*element)->row = -1;
            if (has_room)
                occupy(grid, *element, (uint32_t)whole.row, (uint32_t)(whole.column + (*element)->column));
        }
    }
}

static void pack_optimized(Grid *grid, ElementList elements) {
    qsort(elements.items, elements.count, sizeof *elements.items, compare_for_packing);
    for (uint32_t i = 0; i < elements.count;) {
        ElementList distances = {.items = elements.items + i};
        while (i < elements.count && elements.items[i]->role == ROLE_DISTANCE)
            i++, distances.count++;
        if (distances.count)
            pack_distances(grid, distances);
        else
            place(grid, elements.items[i++]);
    }
}

static Grid empty_grid(const Stage *stage) {
    return (Grid){.end = SIGNATURE_ROWS, .has_narrow_rows = !stage->shader->dx->has_min_precision};
}

// Keeps the row and column that an element has from its Vulkan location, if it fits there.
static void keep_place(Grid *grid, Element *element) {
    uint32_t row = (uint32_t)element->row, column = (uint32_t)element->column;
    if (row + element->indices.count <= SIGNATURE_ROWS && column + element->columns <= ROW_COLUMNS &&
        fits(grid, element, row, column))
        occupy(grid, element, row, column);
    else
        element->row = -1;
}

static void pack_stream(Stage *stage, ElementList signature, uint32_t stream) {
    Grid grid = empty_grid(stage);
    ElementList loose = {0};
    uint32_t next_row = 0;
    FOR_EACH(Element *, entry, signature) {
        Element *element = *entry;
        if (element->stream != stream || element->role == ROLE_UNPACKED)
            continue;
        if (element->point == VERTEX_IN || element->role == ROLE_TARGET) {
            element->row = (int32_t)(element->role == ROLE_TARGET ? element->indices.items[0] : next_row);
            element->column = 0;
            next_row += element->indices.count;
        }
        if (element->row >= 0)
            keep_place(&grid, element);
        else
            ARRAY_PUSH(stage->dx->arena, loose, element);
    }
    if (loose.count)
        (stage->properties.packs_optimized ? pack_optimized : pack_in_order)(&grid, loose);
}

static void refuse_place(Stage *stage, const Element *element) {
    const char *name = element_text(stage, element);
    if (element->role == ROLE_DISTANCE)
        stage_error(stage, element->where,
                    "%s does not fit: clip and cull distances share two rows of four [signature-full]", name);
    else if (stage->is_from_hlsl)
        stage_error(stage, element->where, "%s does not fit in the %d rows of the signature [signature-full]", name,
                    SIGNATURE_ROWS);
    else
        stage_error(stage, element->where,
                    "%s does not fit in Direct3D's signature: its location is too high, or is shared with a value "
                    "that is interpolated in another way [signature-full]",
                    name);
}

void pack_signatures(Stage *stage) {
    for (const ElementList *signature = stage->signatures; signature < stage->signatures + SIGNATURE_COUNT;
         signature++) {
        for (uint32_t stream = 0; signature->count && stream < (stage->kind == KILN_STAGE_GEOMETRY ? STREAM_COUNT : 1);
             stream++)
            pack_stream(stage, *signature, stream);
        FOR_EACH(Element *, element, *signature) {
            if ((*element)->role != ROLE_UNPACKED && (*element)->row < 0)
                refuse_place(stage, *element);
        }
    }
}

bool has_room_for_view(const Stage *stage) {
    Grid grid = empty_grid(stage);
    FOR_EACH(Element *, element, stage->signatures[SIGNATURE_INPUT]) {
        if ((*element)->row >= 0)
            occupy(&grid, *element, (uint32_t)(*element)->row, (uint32_t)(*element)->column);
    }
    Element view = {.role = ROLE_GENERATED, .interpolation = INTERPOLATION_CONSTANT, .indices.count = 1, .columns = 1};
    return place(&grid, &view);
}
