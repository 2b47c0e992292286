// Long vectors with scalars, with shorter vectors, and in compound assignments.
//! only dxil
//! models 6.9
StructuredBuffer<int> input;    //! buffer input 0 1 2
RWStructuredBuffer<int> output; //! buffer output 0*14

typedef vector<int, 6> Six;
int digits(Six v) {
    int sum = 0;
    for (int i = 0; i < 6; i++)
        sum = sum * 10 + v[i];
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1], two = input[2];
    Six v = {one, two, 3, 4, 5, 6};
    output[0] = digits(v += one);
    output[1] = digits(v--);
    output[2] = digits(++v);
    output[3] = digits(v -= (Six)one);
    output[4] = digits(zero ? v : 7);
    output[5] = digits(one ? v : (Six)7);
    output[6] = all(v) * 100 + all(v - one) * 10 + any(v - one);
    output[7] = dot(v, v);
    output[8] = digits(select(v > 3, v, 9));
    output[9] = digits(v * (int1x1)one);
    output[10] = digits(-(-v));
    output[11] = digits(max(v, two + two));
}

//! expect output 234567 234567 234567 123456 777777 123456 101 91 999456 123456 123456 444456
