/* Baselines, Markdown and HTML get committed and mailed, so they must not tell who ran what where.
 */
#pragma once

/* `text` with ~ for each home directory in it; NULL if it has none. The caller frees it. */
char *sp_shorten_homes(const char *text);

/* A value of config.ini without an environment or a home directory, but with a short digest of what
 * was left out, so that unlike values stay unlike. NULL if it needs no change. The caller frees it.
 */
char *sp_private_setting(const char *name, const char *value);
