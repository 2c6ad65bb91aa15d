#include "stats/measure/audit.h"

#include <math.h>

#include "stats/measure/stat_glob.h"
#include "util/intern.h"
#include "util/privacy.h"

/* Jobs by a 64-bit hash, so that no run need be kept. */
typedef struct {
    SpIntMap places;
    GPtrArray *sets;
    size_t n_jobs;
} Twins;

struct SpAudit {
    SpStrings names;
    SpStrings values;
    SpIntMap pairs;        /* the (name, value) that were met */
    GPtrArray *parameters; /* by the id of the name */
    Twins twins[SP_SAME_RESULTS + 1];
};

static void free_parameter(void *data)
{
    SpAuditedParameter *parameter = data;
    g_ptr_array_unref(parameter->values);
    g_free(parameter->name);
    g_free(parameter);
}

static void free_array(void *array)
{
    g_ptr_array_unref(array);
}

SpAudit *sp_audit_new(void)
{
    SpAudit *audit = g_new0(SpAudit, 1);
    audit->parameters = g_ptr_array_new_with_free_func(free_parameter);
    for (size_t i = 0; i < G_N_ELEMENTS(audit->twins); i++)
        audit->twins[i].sets = g_ptr_array_new_with_free_func(free_array);
    return audit;
}

void sp_audit_free(SpAudit *audit)
{
    if (!audit)
        return;
    sp_strings_clear(&audit->names);
    sp_strings_clear(&audit->values);
    sp_int_map_clear(&audit->pairs);
    g_ptr_array_unref(audit->parameters);
    for (size_t i = 0; i < G_N_ELEMENTS(audit->twins); i++) {
        sp_int_map_clear(&audit->twins[i].places);
        g_ptr_array_unref(audit->twins[i].sets);
    }
    g_free(audit);
}

static void add_twin(Twins *twins, const SpJob *job, uint64_t hash)
{
    uint32_t place = sp_int_map_add(&twins->places, hash, twins->sets->len);
    if (place == twins->sets->len)
        g_ptr_array_add(twins->sets, g_ptr_array_new());
    g_ptr_array_add(twins->sets->pdata[place], job->name);
    twins->n_jobs++;
}

void sp_audit_add_config(SpAudit *audit, const SpJob *job, const SpConfig *config)
{
    uint64_t hash = 0; /* a sum, as the order of the lines doesn't matter */
    for (size_t i = 0; i < config->count; i++) {
        const SpParameter *line = &config->parameters[i];
        uint32_t name = sp_strings_add(&audit->names, sp_span_of(line->name));
        g_autofree char *private = sp_private_setting(line->name, line->value);
        uint32_t value =
            sp_strings_add(&audit->values, sp_span_of(private ? private : line->value));
        if (name == audit->parameters->len) {
            SpAuditedParameter fresh = {g_strdup(line->name), g_ptr_array_new(), 0};
            g_ptr_array_add(audit->parameters, g_memdup2(&fresh, sizeof fresh));
        }
        SpAuditedParameter *parameter = audit->parameters->pdata[name];
        parameter->n_jobs++;
        uint32_t n_pairs = (uint32_t)audit->pairs.count;
        if (sp_int_map_add(&audit->pairs, sp_pair_key(name, value), n_pairs) == n_pairs)
            g_ptr_array_add(parameter->values, (char *)sp_strings_text(&audit->values, value));
        hash += sp_hash_mix(name, value);
    }
    add_twin(&audit->twins[SP_SAME_CONFIG], job, hash);
}

/* A NaN's sign is chance. */
static uint64_t hash_value(SpValue value)
{
    if (isnan(sp_value_to_double(value)))
        return 0;
    return sp_hash_mix(value.magnitude,
                       4U * value.scale + 2U * value.negative + (value.kind == SP_VALUE_REAL));
}

void sp_audit_add_results(SpAudit *audit, const SpJob *job, const GArray *rows, size_t n_dumps)
{
    uint64_t hash = n_dumps;
    for (guint i = 0; i < rows->len; i++) {
        const SpStatRow *row = &g_array_index(rows, SpStatRow, i);
        hash = sp_hash_mix(hash, i);
        for (const SpStatCell *cell = row->cells; cell < row->cells + row->n_cells; cell++) {
            if (!sp_stat_is_about_host(cell->name))
                hash += sp_hash_mix(sp_hash_span(sp_span_of(cell->name)), hash_value(cell->value));
        }
    }
    add_twin(&audit->twins[SP_SAME_RESULTS], job, hash);
}

size_t sp_audit_job_count(const SpAudit *audit, SpLikeness likeness)
{
    return audit->twins[likeness].n_jobs;
}

GPtrArray *sp_audit_varying(const SpAudit *audit)
{
    GPtrArray *varying = g_ptr_array_new();
    GPtrArray *in_some = g_ptr_array_new();
    for (guint i = 0; i < audit->parameters->len; i++) {
        SpAuditedParameter *parameter = audit->parameters->pdata[i];
        if (parameter->values->len > 1)
            g_ptr_array_add(varying, parameter);
        else if (parameter->n_jobs < sp_audit_job_count(audit, SP_SAME_CONFIG))
            g_ptr_array_add(in_some, parameter);
    }
    g_ptr_array_extend_and_steal(varying, in_some);
    return varying;
}

GPtrArray *sp_audit_twins(const SpAudit *audit, SpLikeness likeness)
{
    const GPtrArray *sets = audit->twins[likeness].sets;
    GPtrArray *twins = g_ptr_array_new();
    for (guint i = 0; i < sets->len; i++) {
        if (((const GPtrArray *)sets->pdata[i])->len > 1)
            g_ptr_array_add(twins, sets->pdata[i]);
    }
    return twins;
}
