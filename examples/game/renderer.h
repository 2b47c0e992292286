// What the game asks of a graphics API. vulkan/ and direct3d12/ each implement it, and a program links one of them.
#pragma once

#include <kiln/runtime.h>

enum { WIDTH = 768, HEIGHT = 432, PATTERN_SIZE = 256, GRID = 48, SHAPE_COUNT = 3 };
// The first is a compute pass, which paints a texture. The second draws the scene with it at twice the picture's size.
typedef enum PassId { PATTERN_PASS, SCENE_PASS, POST_PASS, PASS_COUNT } PassId;
// Each pass's block has a slot in one buffer, with room for members that a reloaded shader adds.
enum { SLOT_SIZE = 4096 };

typedef struct Renderer Renderer;
struct GLFWwindow;

// The bundle that has the shaders for this API.
extern const char renderer_bundle_path[];

// `window` may be NULL. Those that can fail say why.
Renderer *renderer_create(struct GLFWwindow *window);
void renderer_destroy(Renderer *renderer); // takes NULL
// `jobs` is a compute job, or a vertex and a fragment job. If it fails, the pass keeps the pipeline that it had.
bool renderer_make_pass(Renderer *renderer, PassId id, const KilnBundle *bundle, const KilnJobId jobs[2]);
char *renderer_slots(const Renderer *renderer);
// Draws a frame and waits for it.
bool renderer_draw(Renderer *renderer);
// The last frame's rows of RGBA, if there is no window.
const void *renderer_pixels(const Renderer *renderer);
