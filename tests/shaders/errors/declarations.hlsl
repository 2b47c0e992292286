struct Node { Node next; };           //! error incomplete
Unknown variable;                     //! error unknown type name 'Unknown'
RWBuffer<float> numbers : register(t0); //! error needs a 'u' register
static float sized[numbers[0]];       //! error integer constant
static float16_t small;               //! error -enable-16bit-types
static int twice;
static int twice;                     //! error redefinition of 'twice'
float forgets(float x) {
    if (x > 0)
        return x;
}                                     //! error without returning a value
void jumps(int x) {
    break;                            //! error must be in a loop or a switch
    switch (x) {
    case 1:
    case 1: break;                    //! error has this case already
    }
    int no_end = 1                    //! error expected ';'
}
template <typename T> T member_of(T value) {
    return value.member;              //! error 'member' is not a swizzle of 'int'
}
static int instance = member_of(1);
_Static_assert(sizeof(int) == 2, "too wide"); //! error too wide

[numthreads(1, 1, 1)]
void main() {}
