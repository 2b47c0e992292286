//! models 6.9
//! unlike-dxc it crashes for SPIR-V, and leaves components out of the sums for DXIL
typedef vector<float, 5> Five;
StructuredBuffer<Five> input;    //! buffer input 3.0 0.0 0.0 0.0 -4.0  0.0 0.0 0.0 0.0 1.0
RWStructuredBuffer<Five> output; //! buffer output 9.0*35

[numthreads(1, 1, 1)]
void main() {
    Five ray = input[0], normal = input[1];
    output[0] = normalize(ray);
    output[1] = reflect(ray, normal);
    output[2] = refract(ray / 5, normal, 4.0 / 3);
    output[3] = refract(ray / 5, normal, 2);
    output[4] = faceforward(normal, ray, normal);
    output[5] = faceforward(normal + 1, normal, normal);
    output[6] = normalize((vector<int, 5>)ray);
}
//! expect output 0.6 0.0 0.0 0.0 -0.8  3.0 0.0 0.0 0.0 4.0  0.8 0.0 0.0 0.0 -0.6  0.0*5
//! 0.0 0.0 0.0 0.0 1.0  -1.0 -1.0 -1.0 -1.0 -2.0  0.6 0.0 0.0 0.0 -0.8
