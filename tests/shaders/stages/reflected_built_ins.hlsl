// Both targets list system values among the built-ins, and the rest among the inputs and outputs.
//! vertex
//! reflection "builtin_inputs": [ {"name": "vertex", "builtin": "VertexIndex", "semantic": "SV_VertexID"
//! reflection "builtin_outputs": [ {"name": "main", "builtin": "Position", "semantic": "SV_Position"
//! reflection 2 "builtin":
//! reflection 2 "location":
float4 main(uint vertex : SV_VertexID, float4 place : PLACE, out uint instance : SV_InstanceID) : SV_Position {
    instance = vertex;
    return place;
}
