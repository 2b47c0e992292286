#version 450
void main() {
    missing(); //! error no matching overloaded function
}
