/* Matches the names that files hold against a query, once for each name. */
#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_names.h"
#include "stats/measure/stat_query.h"
#include "util/text.h"

#define TOTAL "::total"
#define MAX_SUGGESTIONS 3

/* Takes `key`. */
static void add_to_index(GHashTable *index, char *key, guint term)
{
    GArray *terms = g_hash_table_lookup(index, key);
    if (terms) {
        g_free(key);
    } else {
        terms = g_array_new(false, false, sizeof(guint));
        g_hash_table_insert(index, key, terms);
    }
    g_array_append_val(terms, term);
}

/* Takes `text`. */
static void add_glob(SpStatQuery *query, SpQueryGlob glob, char *text)
{
    glob.text = text;
    glob.members = g_strdup(glob.members);
    /* A glob's columns carry the names that the files have, so it takes no aliases. */
    if (sp_term_at(query->terms, glob.term)->kind != SP_TERM_COLUMNS)
        glob.canonical = sp_stat_canonical_name(query->names, text);
    g_array_append_val(query->globs, glob);
}

/* What names the members of a glob: its owners up to the last star, or else its elements. NULL if
 * the stars are all in the stat's own name. The caller frees it. */
static char *members_of(const char *glob)
{
    SpSpan stem = sp_stat_stem(glob);
    const char *end = memrchr(stem.data, '.', stem.length);
    const char *star = end;
    while (star && star > glob && !strchr("*?", star[-1]))
        star--;
    if (!star || star == glob)
        return sp_is_stat_glob(sp_stat_element(glob)) ? g_strdup(sp_span_end(stem)) : NULL;
    bool crosses_dots = star - glob > 1 && star[-2] == '*';
    return g_strndup(glob, (size_t)((crosses_dots ? end : strchr(star, '.')) - glob));
}

static void index_glob(SpStatQuery *query, guint index)
{
    const SpTerm *term = sp_term_at(query->terms, index);
    bool counts_zeros = term->kind == SP_TERM_MEAN_SUM || term->kind == SP_TERM_GLOB_MIN ||
                        term->kind == SP_TERM_GLOB_GEOMEAN || term->kind == SP_TERM_GLOB_HMEAN;
    g_autofree char *members = counts_zeros ? members_of(term->text) : NULL;
    add_glob(query, (SpQueryGlob){index, .members = members}, g_strdup(term->text));
    if (term->kind == SP_TERM_MEAN_SUM || term->kind == SP_TERM_PERCENTILE)
        add_glob(query, (SpQueryGlob){index, .of_elements = true},
                 g_strconcat(term->text, "::**", NULL));
    if (members)
        add_glob(query, (SpQueryGlob){index, .of_witnesses = true, .members = members},
                 members[0] == ':' ? g_strconcat("**", members, NULL)
                                   : g_strconcat(members, ".**", NULL));
}

static void index_stat(SpStatQuery *query, guint index)
{
    const char *name = sp_term_at(query->terms, index)->text;
    char *canonical = sp_stat_canonical_name(query->names, name);
    add_to_index(query->by_name, g_strdup(name), index);
    /* Before 2010, a total had its vector's own name. */
    if (g_str_has_suffix(canonical, TOTAL))
        add_to_index(query->by_canonical, g_strndup(canonical, strlen(canonical) - strlen(TOTAL)),
                     index);
    add_to_index(query->by_canonical, canonical, index);
}

/* A bucket or a mean can be differenced only beside the rest of its distribution. */
static void index_siblings(SpStatQuery *query, guint index)
{
    const char *text = sp_term_at(query->terms, index)->text;
    const char *element = sp_stat_element(text);
    if (!g_ascii_isdigit(*element) && !g_str_equal(element, "mean") && !sp_is_stat_glob(element))
        return;
    SpSpan stem = sp_stat_stem(text);
    char *glob = g_strdup_printf("%.*s::**", (int)stem.length, stem.data);
    if (sp_is_stat_glob(text)) {
        add_glob(query, (SpQueryGlob){index, .of_witnesses = true}, glob);
        return;
    }
    g_hash_table_add(query->distributions, sp_stat_canonical_name(query->names, glob));
    g_free(glob);
}

void sp_stat_query_index(SpStatQuery *query, guint first)
{
    g_array_set_size(query->matched, query->terms->len);
    g_array_set_size(query->adjusted, query->terms->len);
    for (guint i = first; i < query->terms->len; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        if (term->kind == SP_TERM_STAT)
            index_stat(query, i);
        else if (sp_term_is_glob(term))
            index_glob(query, i);
        else
            continue;
        index_siblings(query, i);
    }
}

static void add_match(SpStatQuery *query, GArray *matches, SpTermMatch match)
{
    g_array_append_val(matches, match);
    g_array_index(query->matched, bool, match.term) |= match.kind != SP_FOUND_WITNESS;
}

static void match_indexed(SpStatQuery *query, GArray *matches, const char *name,
                          const GArray *terms, SpTermMatchKind kind)
{
    for (guint i = 0; terms && i < terms->len; i++) {
        guint term = g_array_index(terms, guint, i);
        if (kind != SP_FOUND_ALIAS || !g_str_equal(sp_term_at(query->terms, term)->text, name))
            add_match(query, matches, (SpTermMatch){.term = term, .kind = kind});
    }
}

/* `name` without its #2, which the caller frees; NULL if it has none. */
static char *first_twin_of(const char *name)
{
    const char *mark = strrchr(name, '#');
    uint64_t number;
    bool is_twin = mark && sp_parse_u64(sp_span_of(mark + 1), &number);
    return is_twin ? g_strndup(name, (size_t)(mark - name)) : NULL;
}

/* The member of a glob that `name` belongs to; NULL if there is none. */
static const SpOwner *find_member(SpStatQuery *query, const char *members, const char *name)
{
    SpSpan stem = sp_stat_stem(name);
    if (members[0] == ':') {
        /* Any two vectors may have an element 0, so a bare number shows no member. */
        const char *element = sp_stat_element(name);
        return *element && !g_ascii_isdigit(*element)
                   ? sp_owner_named(query->roles, sp_span_of(element))
                   : NULL;
    }
    g_autofree char *start = g_strndup(stem.data, stem.length);
    for (char *dot; (dot = strrchr(start, '.'));) {
        *dot = '\0';
        if (sp_stat_glob_matches(members, start))
            return sp_owner_named(query->roles, sp_span_of(start));
    }
    return NULL;
}

static void match_glob(SpStatQuery *query, GArray *matches, const SpQueryGlob *glob,
                       const char *name, const char *canonical, const char *twin)
{
    SpTermMatch match = {.term = glob->term, .is_element = glob->of_elements};
    if (sp_stat_glob_matches(glob->text, name))
        match.kind = SP_FOUND_EXACT;
    else if (twin && sp_stat_glob_matches(glob->text, twin))
        match.kind = SP_FOUND_TWIN;
    else if (glob->canonical && sp_stat_glob_matches(glob->canonical, canonical))
        match.kind = SP_FOUND_ALIAS;
    else
        return;
    if (glob->members)
        match.member =
            find_member(query, glob->members, match.kind == SP_FOUND_ALIAS ? canonical : name);
    if (glob->of_witnesses)
        match.kind = SP_FOUND_WITNESS;
    add_match(query, matches, match);
}

static bool is_in_wanted_distribution(const SpStatQuery *query, const char *canonical)
{
    if (!*sp_stat_element(canonical) || g_hash_table_size(query->distributions) == 0)
        return false;
    SpSpan stem = sp_stat_stem(canonical);
    g_autofree char *glob = g_strdup_printf("%.*s::**", (int)stem.length, stem.data);
    return g_hash_table_contains(query->distributions, glob);
}

static void match_terms(SpStatQuery *query, GArray *matches, const char *name,
                        const char *canonical, const char *twin)
{
    match_indexed(query, matches, name, g_hash_table_lookup(query->by_name, name), SP_FOUND_EXACT);
    match_indexed(query, matches, name, g_hash_table_lookup(query->by_canonical, canonical),
                  SP_FOUND_ALIAS);
    if (twin)
        match_indexed(query, matches, name, g_hash_table_lookup(query->by_name, twin),
                      SP_FOUND_TWIN);

    for (guint i = 0; i < query->globs->len; i++)
        match_glob(query, matches, &g_array_index(query->globs, SpQueryGlob, i), name, canonical,
                   twin);
}

const void *sp_stat_query_tag(const char *name, void *data)
{
    SpStatQuery *query = data;
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(SpTermMatch));
    g_autofree char *twin = first_twin_of(name);
    g_autofree char *canonical = sp_stat_canonical_name(query->names, name);
    match_terms(query, matches, name, canonical, twin);

    SpRole role = twin ? (SpRole){0} : sp_find_role(query->roles, name);
    if (matches->len == 0 && !role.id && !is_in_wanted_distribution(query, canonical))
        return NULL;

    SpStatTag *tag = g_malloc(sizeof *tag + matches->len * sizeof(SpTermMatch));
    tag->role = role;
    tag->is_twin = twin != NULL;
    tag->n_matches = matches->len;
    for (guint i = 0; i < matches->len; i++)
        tag->matches[i] = g_array_index(matches, SpTermMatch, i);
    g_ptr_array_add(query->tags, tag);
    return tag;
}

/* The names that `glob` would match if its stars crossed dots. */
static GPtrArray *looser_matches(const char *glob, const GPtrArray *names)
{
    g_autoptr(GString) loose = g_string_new(glob);
    g_string_replace(loose, "*", "**", 0);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        if (sp_stat_glob_matches(loose->str, names->pdata[i]))
            g_ptr_array_add(found, names->pdata[i]);
    }
    sp_natural_sort(found);
    g_ptr_array_set_size(found, (gint)MIN(found->len, MAX_SUGGESTIONS));
    return found;
}

static GPtrArray *nearest_names(const SpStatQuery *query, const char *name, const GPtrArray *names)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_copy((GPtrArray *)names, NULL, NULL);
    const SpYamlNode *ready = sp_yaml_get(sp_yaml_root(query->ready), "formulas");
    for (guint i = 0; i < ready->count; i++)
        g_ptr_array_add(candidates, ready->keys[i]->text);
    for (guint i = 0; i < query->items->len; i++) {
        const SpStatItem *item = sp_stat_query_item(query, i);
        if (item->formula && !sp_yaml_get(ready, item->name) && !g_str_equal(item->name, name))
            g_ptr_array_add(candidates, item->name);
    }
    return sp_nearest_names(name, (const char *const *)candidates->pdata, candidates->len,
                            MAX_SUGGESTIONS);
}

static char *describe_unknown(const SpStatQuery *query, const SpTerm *term, const GPtrArray *names)
{
    bool is_glob = sp_term_is_glob(term);
    g_autoptr(GPtrArray) loose = is_glob ? looser_matches(term->text, names) : g_ptr_array_new();
    g_autoptr(GPtrArray) nearest =
        loose->len ? g_ptr_array_ref(loose) : nearest_names(query, term->text, names);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "no run has a stat %s '%s'; ", is_glob ? "that matches" : "named",
                    term->text);
    if (strchr(term->text, '/'))
        return g_string_free(g_string_append(text, "a formula is written LABEL=FORMULA"), false);
    if (loose->len)
        g_string_append(text, "* stops at a dot and ** doesn't: ");
    for (guint i = 0; i < nearest->len; i++) {
        const char *lead = i == 0 ? "did you mean " : i + 1 < nearest->len ? ", " : " or ";
        g_string_append_printf(text, "%s'%s'", lead, (const char *)nearest->pdata[i]);
    }
    g_string_append(text, nearest->len ? "?" : "'stats --list' shows the names");
    return g_string_free(text, false);
}

bool sp_stat_query_check(const SpStatQuery *query, guint index, const GPtrArray *names,
                         SpNotes *notes, GError **error)
{
    const SpStatItem *item = sp_stat_query_item(query, index);
    for (guint i = item->first_term; i <= item->term; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        bool names_stats = term->kind == SP_TERM_STAT || sp_term_is_glob(term);
        if (!names_stats || g_array_index(query->matched, bool, i))
            continue;
        g_autofree char *message = describe_unknown(query, term, names);
        if (term->optional)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "%s", message);
        else if (item->origin)
            return sp_yaml_fail(item->origin, error, "%s", message);
        else
            return sp_fail(error, "%s", message);
    }
    return true;
}
