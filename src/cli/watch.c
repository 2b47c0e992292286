// `kiln watch`.
#include "watch/watch.h"

#include "base/files.h"
#include "base/path.h"
#include "base/programs.h"
#include "cli/project.h"
#include "cost/cost.h"
#include "watch/checkout.h"

#define TOKEN_VARIABLE "KILN_WATCH_TOKEN"

enum { SHORTEST_TOKEN = 16 };

typedef struct WatchChoices {
    ProjectChoice project;
    WatchRequest request;
    uint32_t worker_count;
    bool no_cache;
} WatchChoices;

static const Option watch_options[] = {
    FOLDER_OPTION,
    OVERRIDE_OPTIONS,
    {"jobs", parse_number, offsetof(WatchChoices, worker_count), "N", "how many workers compile at once (one a core)",
     FLAGS({SYNTAX_KILN, "j", NULL, 1})},
    {"no_cache", parse_switch, offsetof(WatchChoices, no_cache), NULL, "neither reads nor writes the cache", NULL},
    {"json", parse_switch, offsetof(WatchChoices, request.prints_json), NULL, "prints one event a line", NULL},
    {"poll", parse_switch, offsetof(WatchChoices, request.polls), NULL, "polls, for network and container mounts",
     NULL},
    {"cost", parse_switch, offsetof(WatchChoices, request.tells_costs), NULL,
     "prints what each save changes in the jobs' costs on a GPU", NULL},
    {"gpu", parse_text, offsetof(WatchChoices, request.gpu), "NAME", "the same, for that GPU of 'kiln cost'", NULL},
    {"socket", parse_text, offsetof(WatchChoices, request.socket_path), "PATH",
     "from the manifest's folder (OUTPUT/.kiln/watch.sock)", NULL},
    {"tcp", parse_text, offsetof(WatchChoices, request.tcp_address), "[ADDRESS:]PORT",
     "also listens there, with the token in " TOKEN_VARIABLE, NULL},
    {0},
};

static const char *complete_request(Arena *arena, WatchChoices *choices) {
    WatchRequest *request = &choices->request;
    request->overrides = choices->project.overrides;
    request->tells_costs |= request->gpu != NULL;
    request->token = environment_value(arena, TOKEN_VARIABLE);
    if (request->tcp_address && (!request->token || strlen(request->token) < SHORTEST_TOKEN))
        return "--tcp needs a secret of 16 characters or more in " TOKEN_VARIABLE;
    return resources_configure(arena, choices->worker_count, !choices->no_cache, &request->resources);
}

ExitStatus command_watch(Arena *arena, Strings words) {
    static const Usage usage = {.name = "watch",
                                .synopsis = "[options]\n\nBuilds, then rebuilds what each save reaches.",
                                .syntax = SYNTAX_KILN,
                                .options = watch_options};
    WatchChoices choices = {0};
    CommandLine line = read_command_line(arena, &usage, words, &choices);
    if (line.is_finished)
        return line.status;
    const char *mistake = complete_request(arena, &choices);
    if (mistake)
        return complain(EXIT_BAD_USAGE, "%s", mistake);
    choices.request.checkout = checkout_path(arena, choices.project.folder ? choices.project.folder : ".");
    if (!enter_project(&choices.project))
        return EXIT_BAD_USAGE;
    if (!file_exists(MANIFEST_NAME))
        return complain(EXIT_BAD_INPUT, "there is no " MANIFEST_NAME " to watch; 'kiln init' writes one");
    choices.request.shown_folder = choices.project.folder;
    CostOptions costs = {choices.request.gpu, choices.request.resources};
    const char *error = choices.request.tells_costs ? cost_find_gpu(arena, costs, &(CostAnswer){0}) : NULL;
    error = error ? error : watch_run(arena, &choices.request);
    return error ? complain(EXIT_BAD_INPUT, "%s", error) : EXIT_DONE;
}
