// Lines for a shader's section of the manifest that drop jobs whose outputs other jobs have too.
//
// A line is offered only after the shader has been planned with it, and has lost exactly those jobs and gained none.
// Each dropped job has an equal twin with an earlier value, so no set of lines can drop all the jobs that are equal.
#pragma once

#include "cost/report/option_table.h"

typedef struct LineOffer {
    const char *line;
    uint32_t replaced_line; // where the shader's section declares the option, if `line` takes that one's place; or 0
    bool shares_line;       // that line declares other options too, as in `option.{A,B}`
    const char *reason, *look_ups; // sentences: why it may be done, and what a game must then ask for
    Words jobs;                    // that it drops, counted in the plan
} LineOffer;

typedef struct LineOffers {
    ARRAY(LineOffer) list;
    bool *is_offered;     // for each job of the table: one of the lines drops it
    const char *obstacle; // why there is no line for some jobs that equal others; may be NULL
} LineOffers;

LineOffers find_offers(Arena *arena, const Project *project, const OptionTable *table, const TabledOption *option);
