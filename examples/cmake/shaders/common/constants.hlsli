#define TINT_COUNT 2
#define EXPOSURE 1.5
