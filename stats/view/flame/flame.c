/* Chooses the frames of a flame graph. */
#include "stats/view/flame/flame.h"

#include <math.h>

#include "stats/view/flame/flame_shades.h"
#include "stats/view/table/profile_text.h"

#define MEAN_DECIMALS 3

/* The cost columns of the joined tree. */
enum {
    NEW,
    BASE,
    N_SIDES
};

/* Both trees in one, with a node for each path of labels. */
typedef struct {
    const SpFlameOptions *options;
    SpFlameTree sides[N_SIDES];
    unsigned n_sides;

    SpCallTree tree;
    SpStrings labels;   /* what the tree's symbols number */
    GArray *categories; /* of uint32_t, by node; NULL if there are none */
    SpCost *totals[N_SIDES];
    double *widths;
    uint32_t *ranks; /* SP_NO_INDEX for a node that is left out */
} Joined;

static void joined_clear(Joined *joined)
{
    sp_call_tree_clear(&joined->tree);
    sp_strings_clear(&joined->labels);
    g_clear_pointer(&joined->categories, g_array_unref);
    g_free(joined->totals[NEW]);
    g_free(joined->totals[BASE]);
    g_free(joined->widths);
    g_free(joined->ranks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Joined, joined_clear)

static const SpMetric *metric_of(SpFlameTree side)
{
    return &side.profile->metrics[side.metric];
}

static void join_side(Joined *joined, unsigned side)
{
    const SpProfile *profile = joined->sides[side].profile;
    uint32_t n_symbols = sp_symbols_count(&profile->symbols);
    g_autofree uint32_t *labels = g_new(uint32_t, n_symbols);
    for (SpSymbolId id = 0; id < n_symbols; id++)
        labels[id] =
            sp_strings_add(&joined->labels, sp_span_of(sp_symbols_label(&profile->symbols, id)));

    const SpCallTree *from = &profile->tree;
    g_autofree SpNodeId *copies = g_new0(SpNodeId, from->count);
    for (SpNodeId id = 1; id < from->count; id++) {
        SpNode node = from->nodes[id];
        copies[id] = sp_call_tree_child(&joined->tree, copies[node.parent], labels[node.symbol]);
        sp_costs_add(&joined->tree.self, copies[id], side,
                     sp_costs_get(&from->self, id, joined->sides[side].metric));
        if (joined->categories && copies[id] == joined->categories->len)
            g_array_append_vals(joined->categories, &joined->options->categories[id], 1);
    }
}

static bool compares_shares(const Joined *joined)
{
    return joined->n_sides == N_SIDES && joined->options->share;
}

/* A cost of one side, in the unit that is shown. */
static SpValue shown(const Joined *joined, unsigned side, SpCost cost)
{
    SpFlameTree source = joined->sides[side];
    if (compares_shares(joined)) {
        SpCost whole = joined->totals[side][SP_ROOT_NODE];
        return whole ? sp_value_percent(cost, whole) : sp_value_integer(0);
    }
    SpValue value = sp_metric_value(metric_of(source), cost);
    return source.n_runs > 1 ? sp_value_real(sp_value_to_double(value) / source.n_runs) : value;
}

/* The same, without the endless decimals of a mean or a share. */
static SpValue rounded(const Joined *joined, unsigned side, SpCost cost)
{
    SpValue value = shown(joined, side, cost);
    if (value.kind != SP_VALUE_REAL)
        return value;
    unsigned scale = compares_shares(joined) ? 0 : metric_of(joined->sides[side])->scale;
    double steps = pow(10, scale + MEAN_DECIMALS);
    return sp_value_real(round(value.real * steps) / steps);
}

/* Each node's own part is the larger of its two costs, so that code that vanished still shows. */
static void measure(Joined *joined)
{
    const SpCallTree *tree = &joined->tree;
    for (unsigned side = 0; side < joined->n_sides; side++)
        joined->totals[side] = sp_call_tree_totals(tree, side);
    joined->widths = g_new0(double, tree->count);
    for (SpNodeId node = tree->count - 1; node > SP_ROOT_NODE; node--) {
        double own = 0;
        for (unsigned side = 0; side < joined->n_sides; side++) {
            SpValue self = shown(joined, side, sp_costs_get(&tree->self, node, side));
            own = fmax(own, fabs(sp_value_to_double(self)));
        }
        joined->widths[node] += own;
        joined->widths[tree->nodes[node].parent] += joined->widths[node];
    }
}

typedef struct {
    double width;
    SpNodeId node;
} Candidate;

/* Deep frames count for less, so that one long recursion can't crowd out all else. */
static Candidate candidate_of(const Joined *joined, SpNodeId node, uint32_t depth)
{
    double weight = depth > SP_FLAME_DRAWN_DEPTH ? (double)SP_FLAME_DRAWN_DEPTH / depth : 1;
    return (Candidate){joined->widths[node] * weight, node};
}

/* A caller is at least as wide as its callee and has a lower number, so it sorts first. */
static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return a->node < b->node ? -1 : 1;
}

static void rank_nodes(Joined *joined, SpFlame *flame)
{
    const SpCallTree *tree = &joined->tree;
    g_autofree uint32_t *depths = g_new0(uint32_t, tree->count);
    g_autofree Candidate *candidates = g_new(Candidate, tree->count);
    size_t count = 0;
    joined->ranks = g_new(uint32_t, tree->count);
    for (SpNodeId node = 0; node < tree->count; node++) {
        joined->ranks[node] = SP_NO_INDEX;
        if (node != SP_ROOT_NODE) {
            depths[node] = depths[tree->nodes[node].parent] + 1;
            if (joined->widths[node] == 0)
                continue;
        }
        if (depths[node] > SP_FLAME_MAX_DEPTH)
            flame->n_too_deep++;
        else
            candidates[count++] = candidate_of(joined, node, depths[node]);
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    size_t most = joined->options->max_frames;
    size_t n_kept = MIN(count, most ? most : SP_FLAME_DEFAULT_FRAMES);
    flame->n_too_narrow = count - n_kept;
    flame->frames = g_new(SpFlameFrame, n_kept);
    flame->bases = joined->n_sides == N_SIDES ? g_new(SpFlameBase, n_kept) : NULL;
    for (uint32_t rank = 0; rank < n_kept; rank++)
        joined->ranks[candidates[rank].node] = rank;
}

static int compare_labels(const void *left, const void *right, void *data)
{
    const Joined *joined = data;
    SpNodeId a = *(const SpNodeId *)left;
    SpNodeId b = *(const SpNodeId *)right;
    bool keeps_a = joined->ranks[a] != SP_NO_INDEX;
    bool keeps_b = joined->ranks[b] != SP_NO_INDEX;
    if (!keeps_a || !keeps_b)
        return keeps_b - keeps_a;
    return strcmp(sp_strings_text(&joined->labels, joined->tree.nodes[a].symbol),
                  sp_strings_text(&joined->labels, joined->tree.nodes[b].symbol));
}

static void add_frame(SpFlame *flame, const Joined *joined, SpNodeId node, uint32_t depth)
{
    const SpCallTree *tree = &joined->tree;
    const char *name = depth ? sp_strings_text(&joined->labels, tree->nodes[node].symbol) : "all";
    SpFlameFrame frame = {
        .depth = depth,
        .name = sp_strings_add(&flame->own_names, sp_span_of(name)),
        .shade = joined->categories ? g_array_index(joined->categories, uint32_t, node) : 0,
        .rank = joined->ranks[node],
        .width = joined->widths[node],
        .total = rounded(joined, NEW, joined->totals[NEW][node]),
        .self = rounded(joined, NEW, sp_costs_get(&tree->self, node, NEW)),
    };
    if (flame->bases)
        flame->bases[flame->n_frames] = (SpFlameBase){
            .total = rounded(joined, BASE, joined->totals[BASE][node]),
            .self = rounded(joined, BASE, sp_costs_get(&tree->self, node, BASE)),
        };
    flame->frames[flame->n_frames++] = frame;
}

static void add_frames(SpFlame *flame, Joined *joined)
{
    add_frame(flame, joined, SP_ROOT_NODE, 0);
    g_auto(SpTreeWalk) walk = sp_tree_walk_start(&joined->tree, compare_labels, joined);
    while (sp_tree_walk_next(&walk)) {
        if (walk.entering && joined->ranks[walk.node] == SP_NO_INDEX)
            sp_tree_walk_skip_children(&walk);
        else if (walk.entering)
            add_frame(flame, joined, walk.node, walk.depth);
    }
}

static SpValue mean_untraced(SpFlameTree tree)
{
    if (!tree.profile)
        return SP_ABSENT;
    return sp_value_integer(sp_profile_untraced(tree.profile, tree.metric) / MAX(tree.n_runs, 1));
}

static char *summarize(const SpFlame *flame, const Joined *joined)
{
    const SpFlameFrame *whole = sp_flame_frame(flame, 0);
    const SpMetric *metric = metric_of(joined->sides[NEW]);
    char number[SP_NUMBER_SIZE];
    GString *text = g_string_new(NULL);
    if (compares_shares(joined)) {
        g_string_append_printf(text, "Shares of all %s", metric->unit);
    } else {
        if (joined->n_sides == N_SIDES)
            g_string_append_printf(text, "From %s to ",
                                   sp_value_format(number, flame->bases[0].total));
        g_string_append_printf(text, "%s %s", sp_value_format(number, whole->total), metric->unit);
    }
    if (!g_str_equal(metric->name, metric->unit))
        g_string_append_printf(text, " (%s)", metric->name);
    sp_append_untraced(text, mean_untraced(joined->sides[BASE]), mean_untraced(joined->sides[NEW]));
    if (joined->sides[NEW].n_runs > 1 || joined->sides[BASE].n_runs > 1)
        g_string_append(text, ", as a mean over runs");
    g_string_append(text, ". Callers are above their callees.");
    if (joined->n_sides == N_SIDES)
        g_string_append(text,
                        " Width covers the old cost and the new; colour is the change in total.");
    return g_string_free(text, false);
}

static bool check_trees(const SpFlameOptions *options, GError **error)
{
    const SpProfile *base = options->base.profile;
    if (options->tree.profile->shape != SP_SHAPE_TREE || (base && base->shape != SP_SHAPE_TREE))
        return sp_fail(error, "a flame graph needs whole call stacks, and this profile has none; "
                              "draw a call graph with -D instead");
    if (base && !g_str_equal(metric_of(options->base)->unit, metric_of(options->tree)->unit))
        return sp_fail(error, "one flame graph can't compare %s with %s; choose a --metric",
                       metric_of(options->base)->unit, metric_of(options->tree)->unit);
    return true;
}

SpFlame *sp_flame_new(const SpFlameOptions *options, GError **error)
{
    if (!check_trees(options, error))
        return NULL;
    g_auto(Joined) joined = {
        .options = options,
        .sides = {options->tree, options->base},
        .n_sides = options->base.profile ? N_SIDES : 1,
    };
    sp_call_tree_init(&joined.tree);
    if (options->categories && !options->base.profile) {
        joined.categories = g_array_new(false, true, sizeof(uint32_t));
        g_array_set_size(joined.categories, 1);
    }
    for (unsigned side = 0; side < joined.n_sides; side++)
        join_side(&joined, side);
    measure(&joined);

    SpFlame *flame = g_atomic_rc_box_new0(SpFlame);
    flame->title = g_strdup(options->title ? options->title : "Flame graph");
    flame->scope = g_strdup("");
    flame->names = &flame->own_names;
    flame->unit = g_strdup(compares_shares(&joined) ? "%" : metric_of(options->tree)->unit);
    flame->shades = g_array_new(false, false, sizeof(SpFlameShade));
    rank_nodes(&joined, flame);
    add_frames(flame, &joined);
    flame->summary = summarize(flame, &joined);
    if (options->base.profile)
        sp_flame_shade_by_change(flame);
    else
        sp_flame_shade_by_category(flame, joined.categories ? options->category_names : NULL);
    return flame;
}

void sp_flame_set_scope(SpFlame *flame, const char *flags)
{
    g_free(flame->scope);
    flame->scope = *flags ? g_strdup_printf("Read with %s; shares are of what that leaves.", flags)
                          : g_strdup("");
}

void sp_flame_share_names(SpFlame *flame, SpStrings *names)
{
    for (guint i = 0; i < flame->n_frames; i++) {
        SpFlameFrame *frame = &flame->frames[i];
        frame->name = sp_strings_add_interned(names, &flame->names->items[frame->name]);
    }
    for (guint i = 0; i < flame->shades->len; i++) {
        SpFlameShade *shade = &g_array_index(flame->shades, SpFlameShade, i);
        shade->label = sp_strings_keep(names, sp_span_of(shade->label));
    }
    sp_strings_clear(&flame->own_names);
    flame->names = names;
}

SpFlame *sp_flame_ref(SpFlame *flame)
{
    return g_atomic_rc_box_acquire(flame);
}

static void clear_flame(void *data)
{
    SpFlame *flame = data;
    g_free(flame->title);
    g_free(flame->scope);
    g_free(flame->summary);
    g_free(flame->unit);
    g_free(flame->frames);
    g_free(flame->bases);
    g_array_unref(flame->shades);
    sp_strings_clear(&flame->own_names);
}

void sp_flame_unref(SpFlame *flame)
{
    if (flame)
        g_atomic_rc_box_release_full(flame, clear_flame);
}

char *sp_flame_omissions(const SpFlame *flame, size_t most)
{
    size_t n_narrow = flame->n_too_narrow + flame->n_frames - MIN(most, flame->n_frames);
    GString *text = g_string_new(NULL);
    if (n_narrow)
        g_string_append_printf(text, "the narrowest %zu", n_narrow);
    if (flame->n_too_deep)
        g_string_append_printf(text, "%s%zu beyond a depth of %d", n_narrow ? " and " : "",
                               flame->n_too_deep, SP_FLAME_MAX_DEPTH);
    if (text->len) {
        g_string_prepend(text, "Frames left out: ");
        g_string_append(text, ". Their callers' totals include them.");
    }
    return g_string_free(text, false);
}
