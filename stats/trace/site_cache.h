/* Remembers what each line parsed as, by its text up to the first '=' or the line's end. A program
 * runs the same instructions again and again, so few lines need parsing. One for each thread. */
#pragma once

#include "stats/trace/events.h"
#include "stats/trace/pipe_line.h"

/* Readable bytes that follow the start of any key, for vector loads. */
#define SP_KEY_PADDING 128

typedef struct SpKnownLine SpKnownLine;
struct SpKnownLine {
    SpKnownLine *followers[2]; /* the lines that last came next, the latest first; never NULL */
    SpSite *site;
    uint32_t length;
    char key[]; /* with its '=' or LF */
};

typedef struct SpSiteCache SpSiteCache;

SpSiteCache *sp_site_cache_new(void);
void sp_site_cache_free(SpSiteCache *cache);

/* About how many bytes it holds. */
size_t sp_site_cache_size(const SpSiteCache *cache);

/* A line that matches no text, to start from. */
SpKnownLine *sp_site_cache_start(SpSiteCache *cache);

/* The line whose text after the tick is `text`, with its LF; NULL if that is no Exec line. */
SpKnownLine *sp_site_cache_find(SpSiteCache *cache, SpSpan text);

/* The site of a line of O3PipeView; NULL if it is damaged. */
SpSite *sp_site_cache_find_stage(SpSiteCache *cache, const SpPipeLine *line);

/* A site of its own for `line`, whose text must outlast it. */
SpSite *sp_site_cache_add_site(SpSiteCache *cache, const SpExecLine *line);
