// What a resource handle stands for.
#pragma once

#include "step.h"

typedef struct View {
    const char *name;
    uint32_t element; // of an array or a heap
    ResourceClass class;
    ResourceKind kind;
    uint32_t stride;
    Storage *storage; // the test's data of that name
} View;

// The view of a handle argument. NULL if the test has failed over it, or in a helper lane whose handle is undefined.
const View *view_argument(Step *step, uint32_t index);
// NULL if the test gives none.
const Data *view_data(Machine *machine, const View *view);
Storage *machine_counter(Machine *machine, const char *name, uint32_t element);
// Calls the function with the view of the first argument, if there is one.
void with_view(Step *step, void (*execute)(Step *step, const View *view));
