template <int N> struct Box { static const int value = N; };
typedef int Number;
namespace outer { typedef int Inner; }
struct Holder { static int count; };

static const int plain = 1, other = 2;
const int plain < Box<0> >::value;                //! error 'plain' is not a namespace
const int other < ::value;                        //! error 'other' is not a namespace
int Number::value;                                //! error 'Number' is not a namespace
void Number::act() {}                             //! error 'Number' is not a namespace
int outer::Inner::value;                          //! error 'Inner' is not a namespace
struct Other { static int Number::value; };       //! error 'Number' is not a namespace
template <typename T> void Number::act(T x) {}    //! error 'Number' is not a namespace
template <typename T> void float::act(T x) {}     //! error 'float' is not a namespace
template <int N> int %<N>::value = 1;             //! error expected a name before '%'
float Holder::count = 1;                          //! error 'count' is declared as 'int'

[numthreads(1, 1, 1)]
void main() {}
