// A draw starts at vertex 0 here, so the subtractions show only in the code.
//! only spirv
//! vertex
//! flags -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance -fvk-stage-io-order=alpha
void main(uint vertex : SV_VertexID, uint instance : SV_InstanceID, out uint second : B, out uint first : A) {
    first = vertex;
    second = instance;
}

//! code 1 BuiltIn BaseVertex
//! code 1 BuiltIn BaseInstance
//! code 2 OpISub
//! code %out_var_A Location 0
//! code %out_var_B Location 1
