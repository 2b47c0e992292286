// Other programs, and the environment that they are found through.
#pragma once

#include "base/strings.h"

// NULL if the variable is unset or empty.
const char *environment_value(Arena *arena, const char *name);

// Only on Windows.
bool is_batch_file(const char *name);

// Looks a bare name up in PATH, and adds each path that it tries to `tried`. NULL if there is no such program.
const char *find_program(Arena *arena, const char *name, Strings *tried);

// By the rules of this system's compilers. Returns false if a quote is left open.
bool split_response_file(Arena *arena, const char *text, Strings *words);

typedef struct ProgramResult {
    int error; // libuv's, if the program could not be started
    int status, signal_number;
} ProgramResult;

// Runs a program to its end, with no shell. All that it prints goes to the file `log`.
ProgramResult run_program(Arena *arena, Strings words, const char *log);
