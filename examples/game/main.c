// A game that reloads its shaders. Run it in this folder, after `kiln build` or beside `kiln watch`.
//
//     game                    opens a window
//     game --png FILE         writes one frame, with no window
//     game --png-steps FILE   the same, again for each line of the standard input
//
// Words such as SHADOWS=0 or VIGNETTE=0 choose permutations. game_direct3d12 is the same game on Direct3D 12; its
// shaders are built with `--profile direct3d12`.
#include "renderer.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <kiln/reload.h>
#include <math.h>
#include <pattern.h>
#include <png.h>
#include <post.h>
#include <scene.h>
#include <stdio.h>
#include <string.h>

typedef struct Choices {
    const char *png;
    bool steps;
    KilnOptionValue shadows, vignette;
} Choices;

typedef struct Game {
    GLFWwindow *window;
    Renderer *renderer;
    KilnBundle *bundle;
    KilnReload *reload;
    KilnJobId jobs[PASS_COUNT][2];
} Game;

static bool find_jobs(Game *game, const Choices *choices, KilnError *error) {
    const KilnQuery queries[PASS_COUNT][2] = {
        [PATTERN_PASS] = {{.shader = "pattern"}},
        [SCENE_PASS] = {{"scene", KILN_STAGE_VERTEX, .options = &choices->shadows, .option_count = 1},
                        {"scene", KILN_STAGE_FRAGMENT, .options = &choices->shadows, .option_count = 1}},
        [POST_PASS] = {{"post", KILN_STAGE_VERTEX, .options = &choices->vignette, .option_count = 1},
                       {"post", KILN_STAGE_FRAGMENT, .options = &choices->vignette, .option_count = 1}}};
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (int i = 0; i < 2; i++)
            game->jobs[pass][i] =
                queries[pass][i].shader ? kiln_bundle_find(game->bundle, &queries[pass][i], error) : KILN_NO_JOB;
    return !error->code;
}

static bool open_shaders(Game *game, const Choices *choices) {
    KilnError error = {0};
    game->bundle = kiln_bundle_open_file(renderer_bundle_path, NULL, &error);
    game->reload = kiln_reload_start(game->bundle, &(KilnReloadOptions){.socket = KILN_USUAL_SOCKET}, &error);
    if (!error.code && find_jobs(game, choices, &error))
        return true;
    fprintf(stderr, "game: %s\n", error.message);
    return false;
}

static bool start_renderer(Game *game) {
    game->renderer = renderer_create(game->window);
    bool is_made = game->renderer;
    for (PassId pass = 0; is_made && pass < PASS_COUNT; pass++)
        is_made = renderer_make_pass(game->renderer, pass, game->bundle, game->jobs[pass]);
    return is_made;
}

// This is all that hot reload takes. Layouts are cheap here, so they are made again whether or not they changed.
static void reload_shaders(Game *game) {
    KilnChanges changes = kiln_reload_poll(game->reload);
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        const KilnJobId *jobs = game->jobs[pass];
        bool has_changed = false;
        for (uint32_t i = 0; i < changes.count; i++)
            has_changed |= changes.items[i].job == jobs[0] || changes.items[i].job == jobs[1];
        if (has_changed)
            renderer_make_pass(game->renderer, pass, game->bundle, jobs);
    }
}

// Kiln wrote these structs from the shaders.
static void fill_blocks(const Game *game, float time) {
    pattern_flow flow = {.time = time, .ripple = 1.3f};
    scene_frame frame = {.eye = {4.8f * sinf(time / 5), 2.3f, 4.8f * cosf(time / 5)},
                         .aspect = (float)WIDTH / HEIGHT,
                         .to_sun = {-0.72f, 0.6f, 0.35f},
                         .grid = GRID};
    post_grade grade = {.exposure = 1.2f};
    char *slots = renderer_slots(game->renderer);
    memcpy(slots + PATTERN_PASS * SLOT_SIZE, &flow, sizeof flow);
    memcpy(slots + SCENE_PASS * SLOT_SIZE, &frame, sizeof frame);
    memcpy(slots + POST_PASS * SLOT_SIZE, &grade, sizeof grade);
}

static bool draw_frame(Game *game, float time) {
    reload_shaders(game);
    fill_blocks(game, time);
    return renderer_draw(game->renderer);
}

static bool run_in_window(Game *game) {
    for (; !glfwWindowShouldClose(game->window); glfwPollEvents())
        if (!draw_frame(game, (float)glfwGetTime()))
            return false;
    return true;
}

static bool run_without_window(Game *game, const Choices *choices) {
    char line[256];
    do {
        if (!draw_frame(game, 2))
            return false;
        png_image png = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
        if (!png_image_write_to_file(&png, choices->png, false, renderer_pixels(game->renderer), 0, NULL)) {
            fprintf(stderr, "game: cannot write '%s': %s\n", choices->png, png.message);
            return false;
        }
        printf("wrote %s\n", choices->png);
        fflush(stdout);
    } while (choices->steps && fgets(line, sizeof line, stdin));
    return true;
}

static bool open_window(Game *game) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
        game->window = glfwCreateWindow(WIDTH, HEIGHT, "Kiln", NULL, NULL);
    }
    if (!game->window)
        fputs("game: cannot open a window; --png FILE needs none\n", stderr);
    return game->window;
}

static bool read_choices(char **words, Choices *choices) {
    *choices = (Choices){.shadows = {"SHADOWS", "1"}, .vignette = {"VIGNETTE", "1"}};
    for (; *words; words++) {
        bool steps = strcmp(*words, "--png-steps") == 0;
        if ((steps || strcmp(*words, "--png") == 0) && words[1]) {
            choices->steps = steps;
            choices->png = *++words;
        } else if (strncmp(*words, "SHADOWS=", strlen("SHADOWS=")) == 0) {
            choices->shadows.value = strchr(*words, '=') + 1;
        } else if (strncmp(*words, "VIGNETTE=", strlen("VIGNETTE=")) == 0) {
            choices->vignette.value = strchr(*words, '=') + 1;
        } else {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    Choices choices;
    if (!argc || !read_choices(argv + 1, &choices)) {
        fputs("usage: game [--png FILE | --png-steps FILE] [SHADOWS=0] [VIGNETTE=0]\n", stderr);
        return 2;
    }
    Game game = {0};
    bool succeeded = open_shaders(&game, &choices) && (choices.png || open_window(&game)) && start_renderer(&game) &&
                     (choices.png ? run_without_window(&game, &choices) : run_in_window(&game));
    renderer_destroy(game.renderer);
    glfwTerminate();
    kiln_reload_stop(game.reload);
    kiln_bundle_close(game.bundle);
    return !succeeded;
}
