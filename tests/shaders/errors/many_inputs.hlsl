//! fragment main
struct Item { float value; }; //! error past the limit of 4096 members
float4 main(float first : FIRST, Item items[100000] : ITEM) : SV_Target { return items[1].value; }
