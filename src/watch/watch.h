// Keeps the outputs of the project in the working folder up to date, until a signal ends it.
#pragma once

#include "pipeline/schedule/resources.h"
#include "project/project.h"

typedef struct WatchRequest {
    Overrides overrides;
    const char *shown_folder;
    const char *checkout; // see checkout.h
    BuildResources resources;
    bool prints_json, polls, tells_costs;
    const char *gpu;                 // as in CostOptions
    const char *socket_path;         // NULL for the one in the output folder
    const char *tcp_address, *token; // NULL for no TCP
} WatchRequest;

// Returns NULL, or why it could not go on.
const char *watch_run(Arena *arena, const WatchRequest *request);
