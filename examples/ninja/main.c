// Uses a struct from the header that Kiln generates.
#include <stdio.h>
#include <tint.h>

int main(void) {
    printf("Frame has %zu bytes\n", sizeof(tint_Frame));
    return 0;
}
