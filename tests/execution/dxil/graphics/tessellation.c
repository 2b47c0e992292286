// The hull and domain stages. The domain is cut into an even grid, as fine as the greatest factor asks for.
#include "graphics.h"

#include <math.h>

enum { STATE_PATCH_FUNCTION, STATE_INPUTS, STATE_OUTPUTS, STATE_DOMAIN, STATE_PRIMITIVE = 5 };
enum { DOMAIN_ISOLINES = 1, DOMAIN_TRIANGLE };
enum { OUTPUT_POINTS = 1, OUTPUT_LINES, OUTPUT_CLOCKWISE };

typedef struct Grid {
    Machine *machine;
    uint32_t stage; // of the domain shader
    Primitive patch;
    uint32_t domain, output;
    uint32_t cells[2];
} Grid;

static Primitive run_hull(Machine *machine, const Program *program, const Primitive *input) {
    const Entry *entry = program->entries.items;
    LLVMValueRef state = entry_property(entry, PROPERTY_HULL);
    if (node_number(state, STATE_INPUTS) != input->count)
        machine_fail(machine, "the hull shader takes patches of %u", node_number(state, STATE_INPUTS));
    Vertex *constants = vertex_create(&machine->scratch, entry->shared);
    Primitive patch = {.count = node_number(state, STATE_OUTPUTS), .id = input->id, .shared = constants};
    Threads threads = {0};
    for (uint32_t i = 0; i < patch.count; i++) {
        ARRAY_PUSH(&machine->scratch, threads,
                   invocation_create(machine, program, (Invocation){.input = input, .index = i}));
        patch.vertices[i] = ARRAY_LAST(threads)->invocation->output;
    }
    run_threads(machine, threads, entry->function, machine->wave_size);
    run_thread(machine,
               invocation_create(machine, program, (Invocation){.input = input, .output = constants, .patch = &patch}),
               node_operand(state, STATE_PATCH_FUNCTION));
    return patch;
}

static double factor(const Grid *grid, const Element *element, uint32_t row) {
    Scalar value = grid->patch.shared->registers[element->row + row][element->column];
    if (value.undefined)
        machine_fail(grid->machine, "a tessellation factor is undefined");
    return real_from_bits(value.bits, 32);
}

// Returns false if an edge's factor discards the patch.
static bool choose_cells(Grid *grid) {
    enum { MOST_CELLS = 64 };
    FOR_EACH(const Element, element, grid->patch.shared->signature) {
        bool is_edge = element->semantic == SEMANTIC_TESS_FACTOR;
        for (uint32_t row = 0; row < element->rows && (is_edge || element->semantic == SEMANTIC_INSIDE_TESS_FACTOR);
             row++) {
            double value = factor(grid, element, row);
            if (is_edge && !(value > 0))
                return false;
            // The first factor of isolines is their number, and the second their length.
            for (uint32_t axis = 0; axis < 2; axis++) {
                if (grid->domain != DOMAIN_ISOLINES || axis != row)
                    grid->cells[axis] = (uint32_t)fmin(fmax(ceil(value), grid->cells[axis]), MOST_CELLS);
            }
        }
    }
    return true;
}

static const Vertex *shade_point(const Grid *grid, uint32_t x, uint32_t y) {
    const Program *program = grid->machine->programs.items[grid->stage];
    double u = (double)x / grid->cells[0], v = (double)y / grid->cells[1];
    Invocation invocation = {.input = &grid->patch,
                             .location = {u, v, grid->domain == DOMAIN_TRIANGLE ? 1 - u - v : 0}};
    Thread *thread = invocation_create(grid->machine, program, invocation);
    run_thread(grid->machine, thread, program->entries.items->function);
    return thread->invocation->output;
}

// The corners are in clockwise order. Nothing is sent if one is outside of the domain.
static void send_corners(const Grid *grid, uint32_t count, const Vertex *const corners[]) {
    Primitive primitive = {.count = count, .id = grid->patch.id};
    for (uint32_t i = 0; i < count; i++) {
        if (!corners[i])
            return;
        primitive.vertices[grid->output > OUTPUT_CLOCKWISE && i ? 3 - i : i] = corners[i];
    }
    send_primitive(grid->machine, grid->stage + 1, &primitive);
}

static void send_grid(const Grid *grid) {
    uint32_t stride = grid->cells[0] + 2, rows = grid->cells[1] + (grid->domain != DOMAIN_ISOLINES);
    const Vertex **points = NEW_ARRAY(&grid->machine->scratch, const Vertex *, stride *(rows + 1) + 1);
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0; x + (grid->domain == DOMAIN_TRIANGLE ? y : 0) <= grid->cells[0]; x++)
            points[y * stride + x] = shade_point(grid, x, y);
    }
    for (const Vertex **at = points; at != points + stride * rows; at++) {
        if (grid->output <= OUTPUT_LINES) {
            send_corners(grid, grid->output == OUTPUT_LINES ? 2 : 1, at);
        } else {
            send_corners(grid, 3, (const Vertex *[]){at[0], at[1], at[stride]});
            send_corners(grid, 3, (const Vertex *[]){at[1], at[stride + 1], at[stride]});
        }
    }
}

void run_tessellation(Machine *machine, uint32_t stage, const Primitive *patch) {
    const Program *hull = machine->programs.items[stage];
    LLVMValueRef state = entry_property(hull->entries.items, PROPERTY_HULL);
    Grid grid = {machine,
                 stage + 1,
                 run_hull(machine, hull, patch),
                 node_number(state, STATE_DOMAIN),
                 node_number(state, STATE_PRIMITIVE),
                 {1, 1}};
    if (grid.stage == machine->programs.count || machine->programs.items[grid.stage]->stage != KILN_STAGE_DOMAIN)
        machine_fail(machine, "a hull shader needs a domain shader");
    else if (choose_cells(&grid))
        send_grid(&grid);
}
