// The files of a command that has no project. It notes what it reads and queues what it writes, and nothing reaches the
// disk until the two have been checked against each other.
#pragma once

#include "base/file_uses.h"
#include "cli/cli.h"

typedef struct QueuedOutput {
    const char *path;
    Bytes content;
} QueuedOutput;

typedef struct CommandFiles {
    FileUses uses;
    ARRAY(QueuedOutput) outputs;
} CommandFiles;

CommandFiles *command_files_create(Arena *arena);

// Each of these passes over NULL, and takes "-" for the standard input.
void note_input(CommandFiles *files, const char *path);
// A command line's operands, and its words of the form "@FILE".
void note_arguments(CommandFiles *files, Strings operands, Strings words);
// What a compilation has read, whether or not it succeeded.
void note_compilation(CommandFiles *files, const Compilation *compilation);
// A compile stops at a missing include, but the includes after it are inputs too.
void note_unreached_includes(CommandFiles *files, const CompileOptions *options);

// Copies the content. "-" is the standard output.
void queue_output(CommandFiles *files, const char *path, Bytes content);
// The text of a compilation's SPIR-V. Says so if it fails.
bool queue_disassembly(CommandFiles *files, Compilation *compilation, const char *path);
// Writes all of the queued outputs, or none if one would replace an input or another. Returns `status`, unless it
// fails.
ExitStatus write_outputs(CommandFiles *files, ExitStatus status);
