template <int N> struct Deeper { static const int value = Deeper<N + 1>::value; }; //! error past the limit of 256 templates
static const int never = Deeper<0>::value;

[numthreads(1, 1, 1)]
void main() {}
