#include "stats/measure/stat_query.h"

#include "stats/measure/stat_glob.h"
#include "stats/measure/stat_names.h"

static void clear_item(void *data)
{
    SpStatItem *item = data;
    g_free(item->text);
    g_free(item->name);
}

static void clear_glob(void *data)
{
    SpQueryGlob *glob = data;
    g_free(glob->text);
    g_free(glob->canonical);
    g_free(glob->members);
}

static void free_array(void *array)
{
    g_array_unref(array);
}

SpStatQuery *sp_stat_query_new(const SpJobSet *jobs)
{
    SpStatQuery *query = g_new(SpStatQuery, 1);
    *query = (SpStatQuery){
        .items = g_array_new(false, false, sizeof(SpStatItem)),
        .terms = sp_terms_new(),
        .names = sp_stat_config_load("names.yaml"),
        .ready = sp_stat_config_load("ready.yaml"),
        .quantities = g_array_new(false, false, sizeof(SpQuantity)),
        .jobs = jobs,
        .item_numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .ready_terms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array),
        .by_canonical = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array),
        .distributions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .globs = g_array_new(false, false, sizeof(SpQueryGlob)),
        .tags = g_ptr_array_new_with_free_func(g_free),
        .matched = g_array_new(false, true, sizeof(bool)),
        .adjusted = g_array_new(false, true, sizeof(int)),
    };
    g_array_set_clear_func(query->items, clear_item);
    g_array_set_clear_func(query->globs, clear_glob);
    query->roles = sp_role_finder_new(query->ready);
    sp_role_finder_learn(query->roles, sp_yaml_get(sp_yaml_root(query->ready), "basic_roles"));
    return query;
}

void sp_stat_query_free(SpStatQuery *query)
{
    if (!query)
        return;
    g_array_unref(query->items);
    g_array_unref(query->terms);
    sp_yaml_free(query->names);
    sp_yaml_free(query->ready);
    g_hash_table_unref(query->item_numbers);
    g_hash_table_unref(query->ready_terms);
    g_hash_table_unref(query->by_name);
    g_hash_table_unref(query->by_canonical);
    g_hash_table_unref(query->distributions);
    g_array_unref(query->globs);
    g_array_unref(query->quantities);
    sp_cpi_models_free(query->models);
    sp_role_finder_free(query->roles);
    g_ptr_array_unref(query->tags);
    g_array_unref(query->matched);
    g_array_unref(query->adjusted);
    g_free(query->clash);
    g_free(query);
}

static bool look_up(GHashTable *numbers, const char *name, guint *number)
{
    void *found = NULL;
    bool exists = g_hash_table_lookup_extended(numbers, name, NULL, &found);
    *number = GPOINTER_TO_UINT(found);
    return exists;
}

static const SpYamlNode *ready_formula(const SpStatQuery *query, const char *name)
{
    return sp_yaml_get(sp_yaml_get(sp_yaml_root(query->ready), "formulas"), name);
}

static void learn_ready_roles(SpStatQuery *query)
{
    sp_role_finder_learn(query->roles, sp_yaml_get(sp_yaml_root(query->ready), "roles"));
}

void sp_stat_query_learn_all_roles(SpStatQuery *query)
{
    learn_ready_roles(query);
    if (!query->models)
        query->models = sp_cpi_models_new(query->roles);
}

static guint add_quantity(SpStatQuery *query, const char *name)
{
    learn_ready_roles(query);
    SpQuantity quantity = sp_quantity_named(query->roles, name);
    if (quantity.part != SP_CPI_PARTS)
        sp_stat_query_learn_all_roles(query);
    quantity.models = query->models;
    g_array_append_val(query->quantities, quantity);
    SpTerm term = {.kind = SP_TERM_QUANTITY, .left = query->quantities->len - 1};
    term.nature.kind = quantity.kind;
    return sp_terms_add(query->terms, term);
}

static guint resolve_ready(const char *name, void *data);

static guint add_ready_formula(SpStatQuery *query, const SpYamlNode *ready)
{
    SpTerm term = {.kind = SP_TERM_READY};
    GError *error = NULL;
    sp_formula_parse(query->terms, sp_yaml_get(ready, "formula")->text, 0, resolve_ready, query,
                     &term.left, &error);
    g_assert_no_error(error);
    term.right = term.left;
    const SpYamlNode *per = sp_yaml_get(ready, "per");
    const SpYamlNode *needs = sp_yaml_get(ready, "needs");
    term.per = per ? resolve_ready(per->text, query) : 0;
    term.text = needs ? g_strdup(needs->text) : NULL;
    term.nature.unit = sp_yaml_get(ready, "unit")->text;
    term.nature.kind =
        sp_yaml_get(ready, "kind") ? SP_KIND_CONSTANT : sp_unit_kind(term.nature.unit);
    return sp_terms_add(query->terms, term);
}

/* Inside a ready formula, a name is a quantity or another ready formula, and never a label. */
static guint resolve_ready(const char *name, void *data)
{
    SpStatQuery *query = data;
    guint term;
    if (look_up(query->ready_terms, name, &term))
        return term;
    term = name[0] == '@' ? add_quantity(query, name + 1)
                          : add_ready_formula(query, ready_formula(query, name));
    g_hash_table_insert(query->ready_terms, g_strdup(name), GUINT_TO_POINTER(term));
    return term;
}

static guint add_operand(SpStatQuery *query, SpTermKind kind, const char *name)
{
    SpTerm term = {.kind = kind, .text = g_strdup(name)};
    term.nature.kind =
        kind == SP_TERM_AXIS ? SP_KIND_CONSTANT : sp_stat_kind(query->names, name, "");
    return sp_terms_add(query->terms, term);
}

static bool is_field(const SpStatQuery *query, const char *name)
{
    guint axis;
    return query->jobs && (sp_job_set_find_axis(query->jobs, name, &axis, NULL) ||
                           sp_job_set_has_attribute(query->jobs, name));
}

/* Those that need something of the user, such as area, may be supplied under their own names. */
static bool means_ready_formula(SpStatQuery *query, const char *name)
{
    const SpYamlNode *ready = ready_formula(query, name);
    if (ready && sp_yaml_get(ready, "needs"))
        return !is_field(query, name);
    if (ready && query->jobs && !query->clash && sp_job_set_adds_stat(query->jobs, name))
        query->clash = g_strdup(name);
    return ready;
}

static bool refuse_clash(SpStatQuery *query, GError **error)
{
    g_autofree char *name = g_steal_pointer(&query->clash);
    return !name || sp_fail(error,
                            "'%s' is a ready formula, and --join or --extract gives it too; "
                            "rename that one",
                            name);
}

static guint resolve(const char *name, void *data)
{
    SpStatQuery *query = data;
    guint number;
    if (look_up(query->item_numbers, name, &number) && sp_stat_query_item(query, number)->formula)
        return sp_stat_query_item(query, number)->term;
    if (means_ready_formula(query, name))
        return resolve_ready(name, query);
    return add_operand(query, is_field(query, name) ? SP_TERM_AXIS : SP_TERM_STAT, name);
}

static bool check_label(const SpStatQuery *query, const SpStatItem *item, GError **error)
{
    static const char *const fixed[] = {"job", "status", "dump", "n", NULL};
    if (!*item->name)
        return sp_fail(error, "'%s' needs a label before its '='", item->text);
    guint earlier;
    if (look_up(query->item_numbers, item->name, &earlier))
        return sp_fail(error, "there is a column '%s' already, from '%s'; give '%s' another label",
                       item->name, sp_stat_query_item(query, earlier)->text, item->text);
    if (g_strv_contains(fixed, item->name))
        return sp_fail(error, "there is a column '%s' already; give '%s' another label", item->name,
                       item->text);
    return true;
}

static bool parse_item(SpStatQuery *query, SpStatItem *item, GError **error)
{
    const char *text = item->text;
    size_t n_label = strcspn(text, "={");
    if (text[n_label] == '=') {
        item->name = g_strstrip(g_strndup(text, n_label));
        item->formula = text + n_label + 1 + strspn(text + n_label + 1, " \t");
        return check_label(query, item, error) &&
               sp_formula_parse(query->terms, text, n_label + 1, resolve, query, &item->term,
                                error);
    }

    bool is_quoted = text[0] == '{' && strcspn(text, "}") == strlen(text) - 1;
    item->name = is_quoted ? g_strndup(text + 1, strlen(text) - 2) : g_strdup(text);
    const SpYamlNode *ready = ready_formula(query, item->name);
    if (!*item->name)
        return sp_fail(error, "the name of a stat can't be empty");
    if (strpbrk(item->name, "{ \t")) { /* no stat has these, so it is a formula without a label */
        item->formula = text;
        return sp_formula_parse(query->terms, text, 0, resolve, query, &item->term, error);
    }
    guint axis;
    if (means_ready_formula(query, item->name)) {
        item->formula = sp_yaml_get(ready, "formula")->text;
        item->term = resolve_ready(item->name, query);
    } else if (is_field(query, item->name) &&
               !sp_job_set_find_axis(query->jobs, item->name, &axis, NULL)) {
        item->term = add_operand(query, SP_TERM_AXIS, item->name);
    } else {
        SpTermKind kind = sp_is_stat_glob(item->name) ? SP_TERM_COLUMNS : SP_TERM_STAT;
        item->term = add_operand(query, kind, item->name);
    }
    return true;
}

bool sp_stat_query_add(SpStatQuery *query, const char *text, const SpYamlNode *origin, guint *item,
                       GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    if (look_up(query->item_numbers, trimmed, item))
        return true;

    SpStatItem fresh = {
        .text = g_steal_pointer(&trimmed),
        .first_term = query->terms->len,
        .origin = origin,
    };
    bool parsed = parse_item(query, &fresh, error) && refuse_clash(query, error);
    sp_stat_query_index(query, fresh.first_term);
    if (!parsed) {
        clear_item(&fresh);
        return origin ? sp_yaml_place_error(origin, error) : false;
    }
    *item = query->items->len;
    g_array_append_val(query->items, fresh);
    g_hash_table_insert(query->item_numbers, fresh.text, GUINT_TO_POINTER(*item));
    g_hash_table_insert(query->item_numbers, fresh.name, GUINT_TO_POINTER(*item));
    return true;
}

void sp_stat_query_add_defaults(SpStatQuery *query)
{
    const SpYamlNode *names = sp_yaml_get(sp_yaml_root(query->ready), "default");
    guint item;
    guint first_term = query->terms->len;
    for (guint i = 0; i < names->count; i++)
        sp_stat_query_add(query, names->items[i]->text, NULL, &item, NULL);

    /* Nobody asked for these, so nobody is told what they need. */
    for (guint i = first_term; i < query->terms->len; i++) {
        if (sp_term_at(query->terms, i)->kind == SP_TERM_READY)
            g_clear_pointer(&sp_term_at(query->terms, i)->text, g_free);
    }
    const GArray *extractions = query->jobs ? query->jobs->extras.extractions : NULL;
    for (guint i = 0; extractions && i < extractions->len; i++)
        sp_stat_query_add(query, g_array_index(extractions, SpExtraction, i).name, NULL, &item,
                          NULL);
}

bool sp_stat_query_follows_cpus(const SpStatQuery *query)
{
    for (guint i = 0; i < query->quantities->len; i++) {
        if (sp_quantity_follows_cpus(&g_array_index(query->quantities, SpQuantity, i)))
            return true;
    }
    return false;
}

bool *sp_stat_query_find_redefined(const SpStatQuery *query)
{
    bool *redefined = g_new0(bool, query->terms->len + 1);
    guint branch_misses;
    if (look_up(query->ready_terms, "@branch_misses", &branch_misses))
        redefined[branch_misses] = true;
    for (guint i = 0; i < query->terms->len; i++) {
        const SpTerm *term = sp_term_at(query->terms, i);
        if (sp_term_is_operation(term))
            redefined[i] = redefined[term->left] || redefined[term->right];
        else if (sp_term_is_glob(term))
            redefined[i] = g_array_index(query->adjusted, int, i);
    }
    return redefined;
}
