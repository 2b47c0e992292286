#pragma once

// Has the console show what the standard output and error get, as UTF-8 with a terminal's escape sequences.
void take_over_console(void);
