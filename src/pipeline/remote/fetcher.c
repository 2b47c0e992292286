#include "pipeline/remote/fetcher.h"

enum { COMPILING_FOR_EACH_LOSS = 4 };
// On a busy machine the first few answers may all be late.
enum { ANSWERS_TO_JUDGE_BY = 6, TIME_TO_JUDGE_BY = 100 * 1000 * 1000 };

typedef struct Pace {
    double time, size;
} Pace;

static Pace *pace_of(Fetcher *fetcher, CompileCost cost) {
    fetcher->paces.arena = &fetcher->arena;
    MapEntry *entry = map_entry(&fetcher->paces, (Bytes){(const char *)&cost.kind, sizeof cost.kind});
    if (!entry->value)
        entry->value = NEW(&fetcher->arena, Pace);
    return entry->value;
}

static void learn_pace(Fetcher *fetcher, CompileCost cost, uint64_t nanoseconds) {
    Pace *pace = pace_of(fetcher, cost);
    pace->time += (double)nanoseconds;
    pace->size += (double)cost.size;
}

void fetcher_note_compile(Fetcher *fetcher, CompileCost cost, uint64_t nanoseconds) {
    learn_pace(fetcher, cost, nanoseconds);
    fetcher->compiled += nanoseconds;
    fetcher->declined_here += fetcher->just_declined ? nanoseconds : 0;
    fetcher->declined_there += fetcher->just_declined;
    fetcher->just_declined = 0;
}

static void note_answer(Fetcher *fetcher) {
    uint64_t time = fetcher->client.answer_time;
    fetcher->round_trip = fetcher->answer_count++ ? MIN(fetcher->round_trip, time) : time;
    fetcher->spent += fetcher->client.total_time;
}

static void note_download(Fetcher *fetcher, const ActionResult *result) {
    double pace = (double)(fetcher->client.answer_time - fetcher->round_trip + 1) / (double)result->output.size;
    fetcher->time_per_byte = fetcher->time_per_byte ? MIN(fetcher->time_per_byte, pace) : pace;
    fetcher->spared += MIN(result->nanoseconds, fetcher->cache->access.timeout * 2);
}

static bool is_worth(const Fetcher *fetcher, double compile_time, uint32_t round_trips, uint64_t bytes) {
    return fetcher->answer_count < ANSWERS_TO_JUDGE_BY || fetcher->spent < TIME_TO_JUDGE_BY ||
           compile_time >= (double)(round_trips * fetcher->round_trip) + fetcher->time_per_byte * (double)bytes;
}

// The writer may have had a faster machine, or a compiler that the jobs before had warmed.
static double time_here(const Fetcher *fetcher, const ActionResult *result) {
    double ratio = fetcher->declined_there ? (double)fetcher->declined_here / (double)fetcher->declined_there : 1;
    return ratio * (double)result->nanoseconds;
}

static Bytes fetch_if_worth_it(Fetcher *fetcher, Arena *arena, Hash key, CompileCost cost) {
    const Pace *pace = pace_of(fetcher, cost);
    if (pace->size && !is_worth(fetcher, pace->time / pace->size * (double)cost.size, 2, 0))
        return (Bytes){0};
    ActionResult result;
    bool is_there = shared_look_up(&fetcher->client, arena, key, &result);
    note_answer(fetcher);
    if (!is_there)
        return (Bytes){0};
    if (!is_worth(fetcher, time_here(fetcher, &result), 1, result.output.size)) {
        fetcher->just_declined = result.nanoseconds;
        return (Bytes){0};
    }
    Bytes entry = shared_download(&fetcher->client, arena, key, &result);
    note_answer(fetcher);
    if (entry.data) {
        note_download(fetcher, &result);
        learn_pace(fetcher, cost, result.nanoseconds);
    }
    return entry;
}

// A server may answer every request in time, and still cost far more than it saves.
static bool has_cost_too_much(const Fetcher *fetcher) {
    uint64_t allowed = fetcher->cache->access.timeout + fetcher->compiled / COMPILING_FOR_EACH_LOSS;
    return fetcher->spent > fetcher->spared + allowed;
}

Bytes fetcher_fetch(Fetcher *fetcher, Arena *arena, Hash key, CompileCost cost, ServerError *error) {
    SharedClient *client = &fetcher->client;
    if (fetcher->has_given_up)
        return (Bytes){0};
    client->error = (ServerError){0};
    fetcher->just_declined = 0;
    bool is_open = client->http || shared_client_open(client, &fetcher->arena, fetcher->cache);
    Bytes entry = is_open ? fetch_if_worth_it(fetcher, arena, key, cost) : (Bytes){0};
    *error = client->error;
    if (!error->is_lasting && has_cost_too_much(fetcher))
        *error = (ServerError){text_format(arena, "is too slow: it has cost %.1f s more than it saved",
                                           (double)(fetcher->spent - fetcher->spared) / 1e9),
                               true};
    fetcher->has_given_up = error->is_lasting;
    return entry;
}

void fetcher_end(Fetcher *fetcher) {
    shared_client_close(&fetcher->client);
    arena_free(&fetcher->arena);
}
