// A small array in a struct that is changed and stored back is read by elements, before anything overwrites them.
struct Probe {
    uint samples[3];
    uint age;
};
RWStructuredBuffer<Probe> probes; //! buffer probes 1 2 3 4, 5 6 7 8

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Probe probe = probes[id];
    probes[0].samples[1] = 20;
    probe.age += probe.samples[id + 1];
    probes[1] = probe;
}

//! expect probes 1 20 3 4, 1 2 3 6
//! code 0 OpLoad %_arr
