#pragma once

// Kiln's version, and a line for each library that decides what it writes.
void print_versions(void);
