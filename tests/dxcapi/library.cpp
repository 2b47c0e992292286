#include "interfaces.h"

#ifdef _WIN32
extern "C" __declspec(dllimport) void *LoadLibraryA(const char *path);
extern "C" __declspec(dllimport) void *GetProcAddress(void *library, const char *name);
extern "C" __declspec(dllimport) int FreeLibrary(void *library);
#define dlopen(path, mode) LoadLibraryA(path)
#define dlsym GetProcAddress
#define dlclose FreeLibrary
#else
#include <dlfcn.h>
#endif

Library::Library(const char *path) : handle(dlopen(path, RTLD_NOW)) {
    if (!handle) {
        fprintf(stderr, "cannot load %s\n", path);
        exit(1);
    }
    create_instance = reinterpret_cast<decltype(create_instance)>(dlsym(handle, "DxcCreateInstance"));
    create_instance_2 = reinterpret_cast<decltype(create_instance_2)>(dlsym(handle, "DxcCreateInstance2"));
}

Library::~Library() {
    dlclose(handle);
}

Owned<FullResult> Library::compile(const std::string &source, const std::vector<Wide> &words,
                                   IncludeHandler *includes) const {
    Buffer buffer{source.data(), source.size(), 0};
    Owned<FullResult> result;
    create<Compiler3>()->Compile(&buffer, const_cast<Wide *>(words.data()), words.size(), includes, FullResult::id,
                                 result.place());
    if (!result) {
        fputs("the library gave no result\n", stderr);
        exit(1);
    }
    return result;
}
