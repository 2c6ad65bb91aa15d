/* Measures text and makes it fit. The viewer picks the font, so widths are those of the widest that
 * is likely. Sizes are in pixels, and all results are valid UTF-8. */
#pragma once

#include <glib.h>

double sp_label_width(const char *text, double size);

/* `text`, with an ellipsis for its middle if it is wider than `room`. The caller frees it. */
char *sp_fit_label(const char *text, double size, double room);

/* `text` broken at spaces, or else between the parts of a name, into at most `most` lines, which
 * may still be wider than `room`. */
GPtrArray *sp_wrap_label(const char *text, double size, double room, guint most);

double sp_widest_label(const GPtrArray *labels, double size);
