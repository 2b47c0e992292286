// Each matrix holds 1 2 in its first register and 3 4 in its second: _12 is 2 by rows, and 3 by columns.
typedef row_major float2x2 ByRows;
typedef float2x2 Open;
typedef float2x2 OpenList[1];
template <class T> struct Holder { T m; };
template <class T> struct Before { float2x2 m; };
static row_major float2x2 model;

#pragma pack_matrix(row_major)
template <class T> struct Under { float2x2 m; };
template <class T> struct Dependent { matrix<T, 2, 2> m; };
cbuffer A { Open open; }
cbuffer B { OpenList list; }
cbuffer C { Before<int> before; }
cbuffer D { Holder<float2x2> plain; }
#pragma pack_matrix(column_major)

typedef
#pragma pack_matrix(row_major)
    float2x2 Inside;
template <class T> void never_used() {
#pragma pack_matrix(column_major)
}

cbuffer E { Under<int> under; }
cbuffer F { Dependent<float> dependent; }
cbuffer G { Holder<ByRows> held; }
cbuffer H { __decltype(model) alike; }
cbuffer I { Inside inside; }
cbuffer J { float2x2 last; }
RWStructuredBuffer<float> result; //! buffer result 0*10

[numthreads(1, 1, 1)]
void main() {
    result[0] = open._12;
    result[1] = list[0]._12;
    result[2] = before.m._12;
    result[3] = plain.m._12;
    result[4] = under.m._12;
    result[5] = dependent.m._12;
    result[6] = held.m._12;
    result[7] = alike._12;
    result[8] = inside._12;
    result[9] = last._12;
}

//! buffer A 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer B 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer C 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer D 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer E 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer F 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer G 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer H 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer I 1.0 2.0 _ _ 3.0 4.0 _ _
//! buffer J 1.0 2.0 _ _ 3.0 4.0 _ _
//! expect result 2.0 3.0 3.0 3.0 2.0 3.0 3.0 2.0 2.0 3.0
