RWStructuredBuffer<int> result; //! buffer result 0*13

template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <typename T> int kind(T) { return 1; }
template <typename T, int N> int kind(vector<T, N>) { return 10 * N; }
template <> int kind<bool>(bool) { return 2; }
template <typename T, uint N> T last(T values[N]) { return values[N - 1]; }
template <int Scale = 3> int scaled(int value);

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename A, typename B> static const bool same = Same<A, B>::value;

template <bool Condition, typename T> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type width(T) { return 32; }
template <typename T> typename EnableIf<sizeof(T) != 4, int>::type width(T) { return 0; }

template <typename T, int N = 2> struct Stack {
    T items[N];
    int count;
    void push(T item) { items[count++] = item; }
    T top();
    template <typename U> U top_as() { return (U)top(); }
    void never_called() { items.no_such_member(); }
};
template <typename T, int N> T Stack<T, N>::top() { return items[count - 1]; }
template <typename T> using Small = Stack<T, 1>;
template <typename T, int N> int capacity(Stack<T, N>) { return N; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = larger(3u, 8u);
    result[1] = larger<int>(2.5, -1);
    result[2] = kind(1.0f) + kind(true) * 100;
    result[3] = kind(float3(1, 2, 3));
    int values[3] = {4, 5, 6};
    result[4] = last(values);
    result[5] = scaled(2) + scaled<10>(2);
    result[6] = Factorial<5>::value;
    result[7] = Same<int, uint>::value + same<float2, vector<float, 2> > * 10;
    result[8] = width(1u) + width(float2(0, 0));
    Stack<float> stack = (Stack<float>)0;
    stack.push(1.5);
    stack.push(7.5);
    result[9] = stack.top() * 2;
    result[10] = stack.top_as<int>() * 2;
    Stack<Small<int>, 4> nested = (Stack<Small<int>, 4>)0;
    result[11] = capacity(nested);
    result[12] = capacity(nested.items[0]);
}

template <int Scale> int scaled(int value) { return Scale * value; }

//! expect result 8 2 201 30 6 26 120 10 32 15 14 4 1
//! unlike-dxc it finds the narrower template ambiguous
