enum Broken : float { FIRST };                       //! error must be integers
static int after_recovery = -(Broken)1 + 1;
enum Twice : uint;                                   //! error declared with its values
enum Twice : int { SECOND };                         //! error values of another type
typedef int Unsized[];
StructuredBuffer<Unsized> rows;                      //! error needs a length
Unsized returns_unsized();                           //! error needs a length
struct Holder { Texture2D texture; };
[[vk::push_constant]] Holder pushed;                 //! error cannot hold resources
vk::BufferPointer<Holder> pointer;                   //! error cannot hold resources
typedef vk::integral_constant<float4x4, 1> Wide;     //! error must be an integer or bool
template <typename T> struct Box {};
template <> static int Box<int> = 1;                 //! error another kind of template
struct Payload { int value; };
cbuffer Constants { Payload fixed; int number; };
FeedbackTexture2D<0> feedback;
SamplerState nearest;

[numthreads(1, 1, 1)]
void main() {
    printf("%d", (void)0);                           //! error no 'printf' takes
    Barrier((void)0, 1);                             //! error no 'Barrier' takes
    vk::reinterpret_pointer_cast<void>((vk::BufferPointer<Payload>)0); //! error no 'reinterpret_pointer_cast' takes
    CallShader(0, fixed);                            //! error cannot be assigned to
    feedback.WriteSamplerFeedbackLevel(1, nearest, 0, 0); //! error must be a texture
    [[vk::constant_id(0)]] auto special = number;    //! error must be a global
    groupshared auto together = number;              //! error cannot be 'groupshared'
}
//! only spirv
