/* Flame graphs: of one call tree, coloured by category, or of two, coloured by change.
 *
 *     g_autoptr(SpFlame) flame = sp_flame_new(&(SpFlameOptions){
 *         .title = name, .tree = {profile, metric}, .categories = rows, .category_names = names,
 *     }, error);
 *     return flame && sp_flame_save(flame, path, error);
 */
#pragma once

#include "stats/profile/profile.h"
#include "stats/view/palette.h"

#define SP_FLAME_DEFAULT_FRAMES 50000
#define SP_FLAME_MAX_DEPTH 10000
#define SP_FLAME_DRAWN_DEPTH 400 /* at once; zooming in reaches the rest */

typedef struct {
    const SpProfile *profile;
    SpMetricId metric;
    unsigned n_runs; /* if over 1, the profile is the sum of that many, and their mean is shown */
} SpFlameTree;

typedef struct {
    const char *title;

    SpFlameTree tree;
    size_t max_frames; /* only the widest are kept; 0 for the default */

    /* Optional: the category of each node of `tree`, as from sp_categorize_rows(). */
    const uint32_t *categories;
    const SpStrings *category_names;

    /* Optional: colours by the change from this tree instead. */
    SpFlameTree base;
    bool share; /* with `base`: compares percentages of each total */
} SpFlameOptions;

typedef struct {
    uint32_t depth; /* 0 for the one frame that stands for the whole */
    uint32_t name;  /* in `names` */
    uint32_t shade; /* in `shades` */
    uint32_t rank;  /* 0 for the widest; a caller ranks before its callees */
    double width;   /* the total, unless there are two trees or negative costs */
    SpValue total;
    SpValue self;
} SpFlameFrame;

typedef struct {
    SpValue total;
    SpValue self;
} SpFlameBase;

typedef struct {
    const char *label; /* "" if the colour means nothing, and has no place in a legend */
    SpColour fill;
} SpFlameShade;

/* Reference counted. It outlives its profiles. */
typedef struct {
    char *title;
    char *scope;   /* which part of the run it shows; "" for all of it */
    char *summary; /* the total, and what width and colour mean */
    char *unit;
    guint n_frames;
    SpFlameFrame *frames;   /* depth first, with siblings in order of name */
    SpFlameBase *bases;     /* one for each frame; NULL without a base */
    GArray *shades;         /* of SpFlameShade */
    const SpStrings *names; /* `own_names`, or those that it shares */
    SpStrings own_names;
    size_t n_too_narrow; /* frames that were left out; their callers keep their cost */
    size_t n_too_deep;
} SpFlame;

/* Fails if a profile has no stacks, or if the two have different units. */
SpFlame *sp_flame_new(const SpFlameOptions *options, GError **error);
/* Says which flags chose a part of the run, such as "--roi f"; "" for none. */
void sp_flame_set_scope(SpFlame *flame, const char *flags);

/* Moves its names into a table for many graphs, which it then borrows. */
void sp_flame_share_names(SpFlame *flame, SpStrings *names);

SpFlame *sp_flame_ref(SpFlame *flame);
void sp_flame_unref(SpFlame *flame);

static inline const SpFlameFrame *sp_flame_frame(const SpFlame *flame, size_t index)
{
    return &flame->frames[index];
}

/* Its values are absent without a base. */
static inline SpFlameBase sp_flame_base(const SpFlame *flame, const SpFlameFrame *frame)
{
    return flame->bases ? flame->bases[frame - flame->frames] : (SpFlameBase){SP_ABSENT, SP_ABSENT};
}

static inline const SpFlameShade *sp_flame_shade(const SpFlame *flame, size_t index)
{
    return &g_array_index(flame->shades, SpFlameShade, index);
}

/* Says what is left out if only the `most` widest frames are shown; "" if nothing is.
 * The caller frees it. */
char *sp_flame_omissions(const SpFlame *flame, size_t most);

/* Fails unless `path` is "-" (for SVG) or ends in .svg, .html, .png or .pdf. */
bool sp_flame_check_path(const char *path, GError **error);

/* Writes the form that the extension of `path` names. */
bool sp_flame_save(SpFlame *flame, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpFlame, sp_flame_unref)
