// With this many using-directives and overloads, names and functions are found through indexes.
RWStructuredBuffer<uint> output;  //! buffer output 0*8

#define SPACE(n) namespace N##n { uint only##n() { return n; } } using namespace N##n;
#define OVERLOAD(n) struct S##n { uint a; }; uint f(S##n s, uint b = 100) { return s.a + b + n; }
#define TEN(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4) M(p##5) M(p##6) M(p##7) M(p##8) M(p##9)

namespace Unused { uint only10() { return 1; } }
namespace Far { uint far() { return 2; } }
namespace Hidden { uint named() { return 4; } }
namespace Near { using namespace Far; }
namespace Lender { using Hidden::named; }
TEN(SPACE, 1)
using namespace Near;
using namespace Lender;

TEN(OVERLOAD, 1)
TEN(OVERLOAD, 2)
struct Derived : S12 { uint more, most; };
uint before(Derived d) { return f(d); }
uint f(Derived d, uint b = 200) { return d.more + b; }

[numthreads(1, 1, 1)]
void main() {
    Derived d = {5, 6, 7};
    output[0] = only10();
    output[1] = only19();
    output[2] = far();
    output[3] = named();
    output[4] = f((S25)1);
    output[5] = f((S10)1, 2);
    output[6] = before(d);
    output[7] = f(d, 1);
}

//! expect output 10 19 2 4 126 13 117 7
