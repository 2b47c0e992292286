// Holds costs against the manifest's budgets.
#pragma once

#include "cost/listing.h"

// "registers 72 is over the budget of 64", for each budget that the job's figures break.
Strings broken_budgets(Arena *arena, const Job *job, const Cost *cost);
// Reports each job that breaks a budget, each budget that cannot be checked, and each job that the driver failed on.
void check_costs(const Plan *plan, const Costs *costs, Words jobs, Diagnostics *diagnostics);
