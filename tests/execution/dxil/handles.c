// The dx.op calls that make handles. As on Vulkan, resources are matched with the test's data by name.
#include "handles.h"

#include "operations.h"

static DataKind data_kind_of(ResourceKind kind) {
    if (kind == KIND_SAMPLER || kind == KIND_SCENE)
        return kind == KIND_SAMPLER ? DATA_SAMPLER : DATA_SCENE;
    return kind < KIND_TYPED_BUFFER ? DATA_IMAGE : DATA_BUFFER;
}

// The sampler of GLSL's combined NAME is NAME_sampler in DXIL.
static const char *name_in_test(Machine *machine, const View *view) {
    static const char suffix[] = "_sampler";
    if (view->kind != KIND_SAMPLER || !text_ends_with(machine->test->path, ".glsl") ||
        !text_ends_with(view->name, suffix))
        return view->name;
    const char *image = text_from_bytes(machine->arena, (Bytes){view->name, strlen(view->name) - strlen(suffix)});
    return test_file_element(machine->test, DATA_IMAGE, image, 0) ? image : view->name;
}

// Push constants are an ordinary constant buffer in DXIL.
const Data *view_data(Machine *machine, const View *view) {
    const Data *data =
        test_file_bind(machine->test, data_kind_of(view->kind), name_in_test(machine, view), view->element);
    if (!data && view->kind == KIND_CONSTANT_BUFFER)
        data = test_file_find(machine->test, DATA_PUSH, "");
    return data;
}

Storage *machine_counter(Machine *machine, const char *name, uint32_t element) {
    name = text_format(machine->arena, "%s.counter", name);
    return machine_storage(machine, test_file_bind(machine->test, DATA_BUFFER, name, element));
}

static void set_handle(Step *step, View view) {
    Machine *machine = step->machine;
    MapEntry *entry = map_entry(&machine->view_indices, BYTES_OF(view));
    if (!entry->value) {
        const Data *data = view_data(machine, &view);
        view.storage = data ? machine_storage(machine, data) : NULL;
        entry->value = arena_copy(machine->arena, &machine->views.count, sizeof machine->views.count);
        ARRAY_PUSH(machine->arena, machine->views, arena_copy(machine->arena, &view, sizeof view));
    }
    set_result(step, *(const uint32_t *)entry->value);
}

static const View *unchecked_view(Step *step, uint32_t index) {
    const Scalar *handle = operand(step, index);
    return handle->undefined || handle->bits >= step->machine->views.count ? NULL
                                                                           : step->machine->views.items[handle->bits];
}

const View *view_argument(Step *step, uint32_t index) {
    const View *view = unchecked_view(step, index);
    if (!view && !step->thread->is_helper)
        step_fail(step, "a handle is undefined, or past the end of its array");
    else if (view && !view->storage)
        machine_fail(step->machine, "%s", test_file_missing(step->machine->test, data_kind_of(view->kind), view->name));
    return view && view->storage ? view : NULL;
}

void with_view(Step *step, void (*execute)(Step *step, const View *view)) {
    const View *view = view_argument(step, 0);
    if (view)
        execute(step, view);
}

// The index of a descriptor must be the same throughout the wave, unless the argument at `flag` says otherwise.
static uint32_t descriptor_index(Step *step, uint32_t index, uint32_t flag) {
    const Scalar *own = operand(step, index),
                 *first = registers_of(step->wave->active.items[0], step->instruction->operands[index]);
    if (!argument(step, flag) && own->bits != first->bits && !own->undefined && !first->undefined)
        step_fail(step, "a descriptor's index differs among the lanes, but is not marked as non-uniform");
    return word_argument(step, index);
}

static void set_handle_in_range(Step *step, const Range *range, uint32_t element) {
    if (!range) {
        step_fail(step, "the module does not declare this resource");
        return;
    }
    step->is_undefined |= element >= range->count;
    set_handle(step, (View){range->name, element, range->class, range->kind, range->stride, NULL});
}

static void create_handle(Step *step) {
    const Range *found = NULL;
    FOR_EACH(const Range, range, step->thread->program->ranges) {
        if (range->class == argument(step, 0) && range->id == argument(step, 1))
            found = range;
    }
    set_handle_in_range(step, found, descriptor_index(step, 2, 3) - (found ? found->first : 0));
}

static void create_handle_from_binding(Step *step) {
    enum { FIRST, LAST, SPACE, CLASS };
    const Scalar *binding = operand(step, 0);
    const Range *found = NULL;
    FOR_EACH(const Range, range, step->thread->program->ranges) {
        uint32_t last = range->count == UINT32_MAX ? UINT32_MAX : range->first + range->count - 1;
        if (range->class == binding[CLASS].bits && range->space == binding[SPACE].bits &&
            range->first == binding[FIRST].bits && last == binding[LAST].bits)
            found = range;
    }
    set_handle_in_range(step, found, descriptor_index(step, 1, 2) - (uint32_t)binding[FIRST].bits);
}

static void create_handle_for_library(Step *step) {
    uint64_t symbol = argument(step, 0);
    set_handle_in_range(step, step->thread->program->variables.items[symbol >> 32].range, (uint32_t)symbol);
}

static void create_handle_from_heap(Step *step) {
    const char *name = argument(step, 1) ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
    set_handle(step, (View){.name = name, .element = descriptor_index(step, 0, 2)});
}

static void annotate_handle(Step *step) {
    enum { KIND_BITS = 0xff, IS_UAV = 1 << 12 };
    const View *plain = unchecked_view(step, 0);
    if (!plain) {
        set_undefined_result(step);
        return;
    }
    const Scalar *properties = operand(step, 1);
    View view = {.name = plain->name, .element = plain->element, .kind = properties[0].bits & KIND_BITS};
    view.class = view.kind == KIND_SAMPLER           ? CLASS_SAMPLER
                 : view.kind == KIND_CONSTANT_BUFFER ? CLASS_CONSTANTS
                 : properties[0].bits & IS_UAV       ? CLASS_UAV
                                                     : CLASS_SRV;
    view.stride = view.kind == KIND_STRUCTURED_BUFFER ? (uint32_t)properties[1].bits : 0;
    if (plain->kind == KIND_TEXTURE_BUFFER) // annotated as a constant or typed buffer
        view = *plain;
    else if (plain->kind && (plain->kind != view.kind || plain->class != view.class || plain->stride != view.stride))
        step_fail(step, "the annotation disagrees with the declaration of '%s'", view.name);
    set_handle(step, view);
}

bool execute_handle_operation(Step *step) {
    switch (step->instruction->operation) {
    case OP_CREATE_HANDLE: create_handle(step); return true;
    case OP_CREATE_HANDLE_FROM_BINDING: create_handle_from_binding(step); return true;
    case OP_CREATE_HANDLE_FOR_LIB: create_handle_for_library(step); return true;
    case OP_CREATE_HANDLE_FROM_HEAP: create_handle_from_heap(step); return true;
    case OP_ANNOTATE_HANDLE: annotate_handle(step); return true;
    default: return false;
    }
}
