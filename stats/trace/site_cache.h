/* Remembers what each line parsed as, by its text up to the first '=' or the line's end. A program
 * runs the same instructions again and again, so few lines need parsing. One for each thread. */
#pragma once

#include "stats/trace/arena.h"
#include "stats/trace/events.h"
#include "stats/trace/pipe_line.h"

/* Readable bytes that follow the start of any key, for vector loads. */
#define SP_KEY_PADDING SP_ARENA_PADDING

typedef struct SpKnownLine SpKnownLine;
struct SpKnownLine {
    SpKnownLine *followers[2]; /* the lines that last came next, the latest first; never NULL */
    SpSite *site;
    uint32_t length;
    uint16_t name_length;   /* of the start that all the lines of its CPU share */
    bool leads_straight_on; /* its instruction is no branch, or its micro-ops follow */
    char key[];             /* with its '=' or LF */
};

typedef struct SpSiteCache SpSiteCache;

SpSiteCache *sp_site_cache_new(void);
void sp_site_cache_free(SpSiteCache *cache);

/* Forgets every line, and keeps the memory. */
void sp_site_cache_reset(SpSiteCache *cache);

/* Whether it should be retired. `size` is in bytes; it may take a few times that while old lines
 * keep coming back. */
bool sp_site_cache_is_full(const SpSiteCache *cache, size_t size);

/* A line that matches no text, to start from. */
SpKnownLine *sp_site_cache_start(SpSiteCache *cache);

/* In these three, a new site's `line` is put in `scratch`, and may borrow from the text. */

/* The line whose text after the tick is `text`, with its LF; NULL if that is no Exec line.
 * `before` is its CPU's last line, or the start. */
SpKnownLine *sp_site_cache_find(SpSiteCache *cache, SpSpan text, const SpKnownLine *before,
                                SpArena *scratch);

/* The site of a line of O3PipeView; NULL if it is damaged. */
SpSite *sp_site_cache_find_stage(SpSiteCache *cache, const SpPipeLine *line, SpArena *scratch);

/* A site of its own for `line`. */
SpSite *sp_site_cache_add_site(SpSiteCache *cache, const SpExecLine *line, SpArena *scratch);
