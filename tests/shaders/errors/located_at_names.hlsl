// Each message is at the name, and not at the token after it.
[shiny //! warning unknown
] void polish() {}
typedef float Twice;
typedef int Twice //! error redefinition
    ;
[numthreads(1, 1, 1)]
void main() {}
