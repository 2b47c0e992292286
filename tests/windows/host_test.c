// A game that loads libkiln, has it look at the disk and unloads it, is afterwards as it was before.
#include "unit/check.h"

#include <kiln/kiln.h>
#include <windows.h>

#define FUNCTION(library, name) ((__typeof__(&(name)))(void (*)(void))GetProcAddress(library, #name))

DWORD WINAPI CtrlRoutine(void *event); // what Windows runs at Ctrl-C

static volatile LONG interruption_count;

static BOOL WINAPI note_interruption(DWORD event) {
    (void)event;
    return InterlockedIncrement(&interruption_count);
}

int main(void) {
    SetErrorMode(0);
    CHECK(SetConsoleCtrlHandler(note_interruption, TRUE));
    HMODULE library = LoadLibraryW(L"libkiln.dll");
    CHECK(library);
    KilnCompiler *compiler = FUNCTION(library, kiln_compiler_create)(NULL);
    KilnResult *result = FUNCTION(library, kiln_compile)(compiler, &(KilnJob){.path = "missing.comp"});
    CHECK(strstr(result->messages, "no such file"));
    FUNCTION(library, kiln_result_destroy)(result);
    FUNCTION(library, kiln_compiler_destroy)(compiler);
    CHECK(FreeLibrary(library) && !GetModuleHandleW(L"libkiln.dll"));

    LPTHREAD_START_ROUTINE interrupt = FUNCTION(GetModuleHandleW(L"kernelbase.dll"), CtrlRoutine);
    WaitForSingleObject(CreateThread(NULL, 0, interrupt, (void *)CTRL_BREAK_EVENT, 0, NULL), INFINITE);
    CHECK(interruption_count == 1);
    CHECK(GetErrorMode() == 0);
    return 0;
}
