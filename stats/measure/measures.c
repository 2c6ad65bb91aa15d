#include "stats/measure/measures.h"

#include "util/escape.h"
#include "util/privacy.h"

SpMeasures *sp_measures_new(void)
{
    SpMeasures *measures = g_rc_box_new0(SpMeasures);
    measures->list = g_ptr_array_new_with_free_func(g_free);
    return measures;
}

SpMeasures *sp_measures_ref(SpMeasures *measures)
{
    return g_rc_box_acquire(measures);
}

static void clear_measures(void *data)
{
    SpMeasures *measures = data;
    g_ptr_array_unref(measures->list);
    sp_strings_clear(&measures->texts);
    sp_int_map_clear(&measures->numbers);
}

void sp_measures_unref(SpMeasures *measures)
{
    g_rc_box_release_full(measures, clear_measures);
}

static uint32_t intern(SpMeasures *measures, const char *text)
{
    uint32_t known = sp_strings_find(&measures->texts, sp_span_of(text));
    if (known != SP_NO_INDEX)
        return known;
    if (g_utf8_validate(text, -1, NULL))
        return sp_strings_add(&measures->texts, sp_span_of(text));
    g_autoptr(GString) printed = g_string_new(NULL);
    sp_escape_terminal(printed, text);
    return sp_strings_add(&measures->texts, sp_span_of(printed->str));
}

const char *sp_measures_keep(SpMeasures *measures, const char *text)
{
    uint32_t id = intern(measures, text);
    return sp_strings_text(&measures->texts, id);
}

const char *sp_measures_printf(SpMeasures *measures, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return sp_measures_keep(measures, text);
}

static const char *name_of(SpMeasures *measures, const SpMeasure *measure)
{
    g_autoptr(GString) name = g_string_new(sp_family_prefix(measure->family));
    g_string_append(name, measure->subject);
    if (measure->family == SP_FAMILY_SYMBOL && *measure->detail)
        g_string_append_printf(name, " (%s)", measure->detail);
    if (*measure->metric_name)
        g_string_append_printf(name, " [%s]", measure->metric_name);
    return sp_measures_keep(measures, name->str);
}

/* What tells a measure from the others of its family and subject. */
static uint32_t variant_of(SpMeasures *measures, uint32_t detail, guint metric)
{
    g_autofree char *text = metric ? g_strdup_printf("\n%u %u", detail, metric) : NULL;
    return text ? intern(measures, text) : detail;
}

guint sp_measures_add(SpMeasures *measures, SpMeasure wanted)
{
    uint32_t subject = intern(measures, wanted.subject);
    uint32_t detail = intern(measures, wanted.detail ? wanted.detail : "");
    uint32_t variant = variant_of(measures, detail, wanted.metric);
    uint64_t key =
        sp_pair_key(subject, (variant * SP_FAMILIES + wanted.family) * 2 + wanted.is_share);
    guint number = sp_int_map_add(&measures->numbers, key, measures->list->len);
    if (number == measures->list->len) {
        SpMeasure *fresh = g_memdup2(&wanted, sizeof wanted);
        fresh->subject = sp_strings_text(&measures->texts, subject);
        fresh->detail = sp_strings_text(&measures->texts, detail);
        fresh->metric_name =
            sp_measures_keep(measures, wanted.metric_name ? wanted.metric_name : "");
        fresh->name = name_of(measures, fresh);
        fresh->unit = "";
        g_ptr_array_add(measures->list, fresh);
        measures->n_stats += fresh->family == SP_FAMILY_STAT;
    }
    SpMeasure *measure = sp_measure_at(measures, number);
    if (!*measure->unit && wanted.unit)
        measure->unit = sp_measures_keep(measures, wanted.unit);
    return number;
}

guint sp_measures_add_function(SpMeasures *measures, SpMeasure wanted)
{
    g_autofree char *subject = sp_shorten_homes(wanted.subject);
    g_autofree char *detail = sp_shorten_homes(wanted.detail);
    wanted.subject = subject ? subject : wanted.subject;
    wanted.detail = detail ? detail : wanted.detail;
    return sp_measures_add(measures, wanted);
}

guint sp_measures_total_in(SpMeasures *measures, guint metric)
{
    return sp_measures_add(
        measures,
        (SpMeasure){.family = SP_FAMILY_TOTAL, .subject = SP_TOTAL_NAME, .metric = metric});
}

const char *sp_family_prefix(SpFamily family)
{
    static const char *const prefixes[SP_FAMILIES] = {
        [SP_FAMILY_CATEGORY] = "category:",
        [SP_FAMILY_SYMBOL] = "symbol:",
        [SP_FAMILY_INSTRUCTION] = "instruction:",
    };
    return prefixes[family] ? prefixes[family] : "";
}

SpFamily sp_family_of(const char *name)
{
    SpFamily family = SP_NAMED_FAMILIES - 1;
    while (!g_str_has_prefix(name, sp_family_prefix(family)))
        family--;
    return family;
}
