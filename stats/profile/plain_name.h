/* One spelling for a function that different profilers and builds name differently. */
#pragma once

/* `name` without what only some of them add: a C++ function's parameters and a template's return
 * type, a compiler's suffix for a clone (.isra.0, .cold), a symbol version, callgrind's depth ('2),
 * and glibc's aliases and processor variants. The caller frees it. */
char *sp_plain_function_name(const char *name);

/* `name` without the address that Asymptote puts after it ("fib 0x7f10a0"), which differs from run
 * to run. The caller frees it. */
char *sp_stable_function_name(const char *name);
