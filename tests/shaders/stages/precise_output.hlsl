//! only dxil
//! flags -precise-output EXACT1
//! vertex
void main(float3 a : A, out float exact : EXACT1, out float loose : EXACT0) {
    exact = a.x * a.y;
    loose = a.x - a.z;
}

//! dxil: code 1 fmul float
//! dxil: code 1 fsub fast float
