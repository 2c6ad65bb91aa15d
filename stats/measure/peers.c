#include "stats/measure/peers.h"

#include "jobs/lookup.h"

struct SpPeers {
    const GArray *terms;
    GHashTable *lookups;  /* conditions → SpJobLookup */
    GPtrArray *wanted;    /* of SpJob */
    GHashTable *operands; /* each of those → an array of its rows' operands, by dump_row */
};

bool sp_terms_use_peers(const GArray *terms)
{
    for (guint i = 0; i < terms->len; i++) {
        if (sp_term_at(terms, i)->kind == SP_TERM_AT)
            return true;
    }
    return false;
}

static void free_lookup(void *lookup)
{
    sp_job_lookup_free(lookup);
}

static void free_rows(void *rows)
{
    g_ptr_array_unref(rows);
}

/* Follows an at() and those inside it, and leaves `*term` at the plain operand. It returns NULL
 * where one finds no job, with `*term` at that one and `*asker` the job that it was asked of. */
static const SpJob *follow(const SpPeers *peers, const SpJob **asker, guint *term, GError **error)
{
    for (const SpTerm *at; (at = sp_term_at(peers->terms, *term))->kind == SP_TERM_AT;
         *term = at->left) {
        const SpJob *peer =
            sp_job_look_up(g_hash_table_lookup(peers->lookups, at->text), *asker, error);
        if (!peer)
            return NULL;
        *asker = peer;
    }
    return *asker;
}

static void want(SpPeers *peers, const SpJob *job)
{
    if (g_hash_table_contains(peers->operands, job))
        return;
    g_hash_table_insert(peers->operands, (SpJob *)job, g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(peers->wanted, (SpJob *)job);
}

static char *describe_lack(const SpPeers *peers, const SpJob *asker, guint term)
{
    return sp_job_lookup_describe(
        g_hash_table_lookup(peers->lookups, sp_term_at(peers->terms, term)->text), asker);
}

static bool want_peers_of(SpPeers *peers, const SpJobSet *jobs, guint at, GError **error)
{
    g_autofree char *first_lack = NULL;
    bool found_any = false;
    for (guint i = 0; i < jobs->jobs->len; i++) {
        const SpJob *asker = sp_job_set_job(jobs, i);
        guint term = at;
        g_autoptr(GError) cause = NULL;
        const SpJob *peer = follow(peers, &asker, &term, &cause);
        if (cause)
            return sp_fail(error, "at(): %s", cause->message);
        if (peer)
            want(peers, peer);
        else if (!first_lack)
            first_lack = describe_lack(peers, asker, term);
        found_any |= peer != NULL;
    }
    if (found_any)
        return true;
    g_autofree char *conditions =
        g_strdelimit(g_strdup(sp_term_at(peers->terms, at)->text), "\n", ',');
    return first_lack ? sp_fail(error, "at(): %s", first_lack)
                      : sp_fail(error, "at(): no job has the axes or attributes that %s names",
                                conditions);
}

SpPeers *sp_peers_new(const GArray *terms, const SpJobSet *jobs, GError **error)
{
    g_autoptr(SpPeers) peers = g_new(SpPeers, 1);
    *peers = (SpPeers){terms, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_lookup),
                       g_ptr_array_new(), g_hash_table_new_full(NULL, NULL, NULL, free_rows)};
    for (guint i = 0; i < terms->len; i++) {
        const SpTerm *term = sp_term_at(terms, i);
        if (term->kind != SP_TERM_AT)
            continue;
        bool is_new = !g_hash_table_contains(peers->lookups, term->text);
        SpJobLookup *lookup = is_new ? sp_job_lookup_new(jobs, term->text, error) : NULL;
        if (is_new && !lookup) {
            g_prefix_error(error, "at(): ");
            return NULL;
        }
        if (is_new)
            g_hash_table_insert(peers->lookups, term->text, lookup);
        bool is_nested = sp_term_at(terms, term->left)->kind == SP_TERM_AT;
        if ((is_new || is_nested) && !want_peers_of(peers, jobs, i, error))
            return NULL;
    }
    return g_steal_pointer(&peers);
}

void sp_peers_free(SpPeers *peers)
{
    if (!peers)
        return;
    g_hash_table_unref(peers->lookups);
    g_ptr_array_unref(peers->wanted);
    g_hash_table_unref(peers->operands);
    g_free(peers);
}

GPtrArray *sp_peers_wanted(const SpPeers *peers)
{
    return peers->wanted;
}

void sp_peers_add(SpPeers *peers, const SpJob *job, size_t dump_row, SpValue *operands)
{
    GPtrArray *rows = g_hash_table_lookup(peers->operands, job);
    if (dump_row >= rows->len)
        g_ptr_array_set_size(rows, (gint)dump_row + 1);
    g_free(rows->pdata[dump_row]);
    rows->pdata[dump_row] = operands;
}

SpValue sp_peers_value(const SpPeers *peers, const SpJob *job, size_t dump_row, guint term,
                       SpNotes *notes)
{
    const SpJob *asker = job;
    const SpJob *peer = follow(peers, &asker, &term, NULL);
    if (!peer) {
        g_autofree char *lack = describe_lack(peers, asker, term);
        if (lack)
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "at() is empty: %s", lack);
        return SP_ABSENT;
    }
    const GPtrArray *rows = g_hash_table_lookup(peers->operands, peer);
    const SpValue *operands = rows && dump_row < rows->len ? rows->pdata[dump_row] : NULL;
    if (operands)
        return operands[term];
    sp_notes_add(notes, SP_NOTE_HINT, NULL, 0,
                 "at() is empty where it needs the run '%s', which is missing or damaged",
                 peer->name);
    return SP_ABSENT;
}
