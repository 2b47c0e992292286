// Plays the other programs on a Windows desk.
//
//     hold FILE SHARING MILLISECONDS   keeps the file open for reading, with that sharing mode
//     write FILE SHARING MILLISECONDS  the same for writing
//     save FILE FROM MILLISECONDS      copies a file over it, with a pause in the middle
//     rules SOCKET                     prints who may open a watcher's pipe, and then who this user is
//     compile MODULE ARGUMENT...       a compiler, which copies the module to what follows -o, and lists its arguments
//     launch COMMAND...                runs it, as a farm's launcher does
//     linger [ARGUMENT...]             never ends, and with arguments starts a process that does not either
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#include <sddl.h>

enum { ROOM = 4096 };

static HANDLE open_file(const WCHAR *path, DWORD access, DWORD sharing, DWORD way) {
    HANDLE file = CreateFileW(path, access, sharing, NULL, way, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        exit(3);
    return file;
}

static DWORD read_file(const WCHAR *path, char *content) {
    DWORD size = 0;
    HANDLE file = open_file(path, GENERIC_READ, FILE_SHARE_READ, OPEN_EXISTING);
    ReadFile(file, content, ROOM - 1, &size, NULL);
    CloseHandle(file);
    content[size] = 0;
    return size;
}

static void say_and_wait(const char *word, const WCHAR *milliseconds) {
    puts(word);
    fflush(stdout);
    Sleep((DWORD)_wtoi(milliseconds));
}

static int save(WCHAR **words) {
    char content[ROOM];
    DWORD size = read_file(words[1], content), written;
    HANDLE file = open_file(words[0], GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, CREATE_ALWAYS);
    WriteFile(file, content, size / 2, &written, NULL);
    say_and_wait("half", words[2]);
    return !WriteFile(file, content + size / 2, size - size / 2, &written, NULL);
}

static int print_rules(const WCHAR *socket) {
    char name[ROOM], *rules, *user;
    void *descriptor = malloc(ROOM), *identity = malloc(ROOM);
    DWORD size;
    HANDLE token;
    read_file(socket, name);
    HANDLE pipe = CreateFileA(name, GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    return !(GetKernelObjectSecurity(pipe, DACL_SECURITY_INFORMATION, descriptor, ROOM, &size) &&
             ConvertSecurityDescriptorToStringSecurityDescriptorA(descriptor, SDDL_REVISION_1,
                                                                  DACL_SECURITY_INFORMATION, &rules, NULL) &&
             OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
             GetTokenInformation(token, TokenUser, identity, ROOM, &size) &&
             ConvertSidToStringSidA(((TOKEN_USER *)identity)->User.Sid, &user) && printf("%s %s\n", rules, user) > 0);
}

static int compile(WCHAR **words) {
    FILE *calls = fopen("arguments", "wb");
    BOOL is_copied = FALSE;
    for (WCHAR **word = words + 1; *word; word++) {
        fwrite(*word, sizeof **word, wcslen(*word) + 1, calls);
        if (wcscmp(*word, L"-o") == 0)
            is_copied = CopyFileW(words[0], word[1], FALSE);
    }
    return fclose(calls) || !is_copied;
}

static int linger(BOOL has_child) {
    WCHAR program[ROOM], line[] = L"grandchild linger";
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, program, ROOM);
    if (has_child && !CreateProcessW(program, line, NULL, NULL, FALSE, 0, NULL, NULL,
                                     &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child))
        return 1;
    Sleep(INFINITE);
    return 0;
}

int wmain(int count, WCHAR **words);

int wmain(int count, WCHAR **words) {
    const WCHAR *role = count > 1 ? words[1] : L"";
    if ((wcscmp(role, L"hold") == 0 || wcscmp(role, L"write") == 0) && count == 5) {
        open_file(words[2], *role == 'w' ? GENERIC_WRITE : GENERIC_READ, (DWORD)_wtoi(words[3]), OPEN_EXISTING);
        say_and_wait("held", words[4]);
        return 0;
    }
    if (wcscmp(role, L"launch") == 0 && count > 2)
        return (int)_wspawnv(_P_WAIT, words[2], (const WCHAR *const *)words + 2);
    return wcscmp(role, L"save") == 0 && count == 5     ? save(words + 2)
           : wcscmp(role, L"rules") == 0 && count == 3  ? print_rules(words[2])
           : wcscmp(role, L"compile") == 0 && count > 2 ? compile(words + 2)
           : wcscmp(role, L"linger") == 0               ? linger(count > 2)
                                                        : 2;
}
