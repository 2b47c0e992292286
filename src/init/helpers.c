// One source cannot tell a helper or a header from a shader, since its callers and includers are elsewhere.
#include "init/survey.h"

static bool is_included(const ProjectSurvey *survey, const char *path) {
    return map_get(&survey->included, bytes_of(path));
}

static bool is_called(const ProjectSurvey *survey, const Guess *guess) {
    return guess->identity && map_get(&survey->called, bytes_of(guess->identity));
}

static bool is_helper(const ProjectSurvey *survey, const Guess *guess) {
    if (is_called(survey, guess))
        return guess->evidence < EVIDENCE_DECLARED;
    return guess->evidence == EVIDENCE_TYPES && is_included(survey, guess->defined_in);
}

static bool is_from_include(const Guess *guess) {
    return guess->defined_in && !text_equal(guess->defined_in, guess->source) && !text_equal(guess->entry, "main");
}

// A source with no entry point of its own is there to build the included one with its macros. Otherwise the first
// includer builds it, unless its own file can.
static bool builds_included(const ProjectSurvey *survey, const Guess *guess, bool has_own, const Map *built) {
    if (is_included(survey, guess->source) || is_called(survey, guess))
        return false;
    return !has_own ||
           (!map_get(built, bytes_of(guess->identity)) && !map_get(&survey->sound, bytes_of(guess->defined_in)));
}

void drop_helpers(ProjectSurvey *survey) {
    Map with_own = {.arena = survey->arena}, with_any = with_own, built = with_own;
    FOR_EACH(const Guess, guess, survey->guesses)
        if (guess->defined_in && !is_from_include(guess) && !is_helper(survey, guess))
            add_to_set(&with_own, guess->source);
    uint32_t kept = 0;
    FOR_EACH(Guess, guess, survey->guesses) {
        Bytes source = bytes_of(guess->source);
        bool is_header = is_included(survey, guess->source);
        if (is_helper(survey, guess) ||
            (is_from_include(guess) && !builds_included(survey, guess, map_get(&with_own, source), &built)) ||
            (guess->is_fallback && (is_header || (!guess->branch_macros.count && map_get(&with_any, source)))))
            continue;
        guess->is_doubtful |=
            is_called(survey, guess) || (guess->defined_in && is_header && !map_get(&survey->sound, source));
        if (!guess->is_doubtful)
            add_to_set(&with_any, guess->source);
        if (!guess->is_doubtful && guess->identity)
            add_to_set(&built, guess->identity);
        survey->guesses.items[kept++] = *guess;
    }
    survey->guesses.count = kept;
}
