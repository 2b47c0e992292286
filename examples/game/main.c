// A game that reloads its shaders. Run it in this folder, after `kiln build` or beside `kiln watch`.
//
//     game                    opens a window
//     game --png FILE         writes one frame, with no window
//     game --png-steps FILE   the same, again for each line of the standard input
//
// Words such as SHADOWS=0 or VIGNETTE=0 choose permutations.
#include "pass.h"

#include <kiln/reload.h>
#include <math.h>
#include <pattern.h>
#include <png.h>
#include <post.h>
#include <scene.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 768, HEIGHT = 432, PATTERN_SIZE = 256, GRID = 48, SHAPE_COUNT = 3 };
enum { PATTERN_PASS, SCENE_PASS, POST_PASS, PASS_COUNT };
// Each block has a slot in one buffer, with room for members that a reloaded shader adds.
enum { SLOT_SIZE = 4096 };

typedef struct Choices {
    const char *png;
    bool steps;
    KilnOptionValue shadows, vignette;
} Choices;

typedef struct Game {
    Gpu gpu;
    KilnBundle *bundle;
    KilnReload *reload;
    Image pattern, light, depth, picture;
    VkSampler repeating;
    HostBuffer blocks, pixels;
    Pass passes[PASS_COUNT];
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
            game->passes[pass].jobs[i] =
                queries[pass][i].shader ? kiln_bundle_find(game->bundle, &queries[pass][i], error) : KILN_NO_JOB;
    return !error->code;
}

static bool open_shaders(Game *game, const Choices *choices) {
    KilnError error = {0};
    game->bundle = kiln_bundle_open_file("build/shaders/game.kiln", NULL, &error);
    game->reload = kiln_reload_start(game->bundle, &(KilnReloadOptions){.socket = KILN_USUAL_SOCKET}, &error);
    if (game->reload && find_jobs(game, choices, &error))
        return true;
    fprintf(stderr, "game: %s\n", error.message);
    return false;
}

static bool make_pass(Game *game, Pass *pass) {
    VkBuffer blocks = game->blocks.buffer;
    const Offer offers[] = {
        {"flow", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, PATTERN_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"frame", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, SCENE_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"grade", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = {blocks, POST_PASS * SLOT_SIZE, SLOT_SIZE}},
        {"pattern", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
         .image = {VK_NULL_HANDLE, game->pattern.view, VK_IMAGE_LAYOUT_GENERAL}},
        {"pattern", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
         .image = {VK_NULL_HANDLE, game->pattern.view, VK_IMAGE_LAYOUT_GENERAL}},
        {"repeating", VK_DESCRIPTOR_TYPE_SAMPLER, .image.sampler = game->repeating},
        {"light", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .image = {game->repeating, game->light.view, VK_IMAGE_LAYOUT_GENERAL}},
        {0}};
    return pass_make(&game->gpu, game->bundle, offers, pass);
}

static bool make_resources(Game *game) {
    Gpu *gpu = &game->gpu;
    VkExtent2D doubled = {2 * WIDTH, 2 * HEIGHT};
    game->pattern = image_create(gpu, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent2D){PATTERN_SIZE, PATTERN_SIZE},
                                 VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    game->light = image_create(gpu, VK_FORMAT_R16G16B16A16_SFLOAT, doubled,
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    game->depth = image_create(gpu, VK_FORMAT_D32_SFLOAT, doubled, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    game->picture = image_create(gpu, VK_FORMAT_R8G8B8A8_SRGB, (VkExtent2D){WIDTH, HEIGHT},
                                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    game->blocks = host_buffer_create(gpu, PASS_COUNT * SLOT_SIZE, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    game->pixels = host_buffer_create(gpu, WIDTH * HEIGHT * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    game->passes[SCENE_PASS].color = &game->light;
    game->passes[SCENE_PASS].depth = &game->depth;
    game->passes[POST_PASS].color = &game->picture;
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR};
    bool is_made = CHECK(gpu, vkCreateSampler, gpu->device, &sampler, NULL, &game->repeating);
    for (int pass = 0; is_made && pass < PASS_COUNT; pass++)
        is_made = make_pass(game, &game->passes[pass]);
    return is_made;
}

static void destroy_resources(const Game *game) {
    const Gpu *gpu = &game->gpu;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        pass_destroy(gpu, &game->passes[pass]);
    const Image *images[] = {&game->pattern, &game->light, &game->depth, &game->picture, NULL};
    for (const Image **image = images; *image; image++)
        image_destroy(gpu, *image);
    host_buffer_destroy(gpu, &game->blocks);
    host_buffer_destroy(gpu, &game->pixels);
    vkDestroySampler(gpu->device, game->repeating, NULL);
}

// This is all that hot reload takes. Layouts are cheap here, so they are made again whether or not they changed.
static void reload_shaders(Game *game) {
    KilnChanges changes = kiln_reload_poll(game->reload);
    for (Pass *pass = game->passes; pass < game->passes + PASS_COUNT; pass++) {
        bool has_changed = false;
        for (uint32_t i = 0; i < changes.count; i++)
            has_changed |= changes.items[i].job == pass->jobs[0] || changes.items[i].job == pass->jobs[1];
        if (has_changed)
            make_pass(game, pass);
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
    char *slots = game->blocks.data;
    memcpy(slots + PATTERN_PASS * SLOT_SIZE, &flow, sizeof flow);
    memcpy(slots + SCENE_PASS * SLOT_SIZE, &frame, sizeof frame);
    memcpy(slots + POST_PASS * SLOT_SIZE, &grade, sizeof grade);
}

static bool draw_frame(Game *game, float time) {
    Gpu *gpu = &game->gpu;
    reload_shaders(game);
    fill_blocks(game, time);
    if (!frame_begin(gpu))
        return false;
    frame_discard(gpu, &game->pattern);
    pass_dispatch(gpu, &game->passes[PATTERN_PASS], game->pattern.size);
    pass_draw(gpu, &game->passes[SCENE_PASS], GRID * GRID * 6, SHAPE_COUNT);
    pass_draw(gpu, &game->passes[POST_PASS], 3, 1);
    if (!gpu->window) {
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {WIDTH, HEIGHT, 1}};
        vkCmdCopyImageToBuffer(gpu->commands, game->picture.image, VK_IMAGE_LAYOUT_GENERAL, game->pixels.buffer, 1,
                               &copy);
        frame_barrier(gpu);
    }
    return frame_end(gpu, &game->picture);
}

static bool run_in_window(Game *game) {
    for (; !glfwWindowShouldClose(game->gpu.window); glfwPollEvents())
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
        if (!png_image_write_to_file(&png, choices->png, false, game->pixels.data, 0, NULL)) {
            fprintf(stderr, "game: cannot write '%s': %s\n", choices->png, png.message);
            return false;
        }
        printf("wrote %s\n", choices->png);
        fflush(stdout);
    } while (choices->steps && fgets(line, sizeof line, stdin));
    return true;
}

static bool open_window(Gpu *gpu) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
        gpu->window = glfwCreateWindow(WIDTH, HEIGHT, "Kiln", NULL, NULL);
    }
    if (!gpu->window)
        fputs("game: cannot open a window; --png FILE needs none\n", stderr);
    return gpu->window;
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
    bool succeeded = open_shaders(&game, &choices) && (choices.png || open_window(&game.gpu)) && gpu_start(&game.gpu) &&
                     make_resources(&game) &&
                     (choices.png ? run_without_window(&game, &choices) : run_in_window(&game));
    if (game.gpu.device)
        destroy_resources(&game);
    gpu_end(&game.gpu);
    glfwTerminate();
    kiln_reload_stop(game.reload);
    kiln_bundle_close(game.bundle);
    return !succeeded;
}
