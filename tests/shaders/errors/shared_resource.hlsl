RWStructuredBuffer<int> result;
groupshared RWStructuredBuffer<int> chosen;

[numthreads(1, 1, 1)]
void main() {
    chosen = result; //! error cannot hold resources
}
