/* Rules that sort symbols into categories. */
#pragma once

#include "util/intern.h"
#include "util/yaml.h"

#define SP_DEFAULT_RULES "linux"
#define SP_IDLE_CATEGORY "idle"
#define SP_NO_CATEGORY SP_NO_INDEX

typedef uint32_t SpCategoryId;

typedef struct {
    SpCategoryId category;
    const char *kind; /* "symbol", "glob" or "regex" */
    char *text;
    GRegex *regex;
} SpRule;

/* Never changed once loaded, so threads may share it. */
typedef struct {
    char *origin;         /* a built-in name or a path, for messages */
    SpStrings categories; /* in the order for columns, the default included */
    SpCategoryId fallback;
    GPtrArray *patterns; /* of SpRule, in the file's order */
    GHashTable *exact;   /* symbol → SpRule */
    bool has_users_regex;
    bool is_built_in;
} SpRules;

/* A built-in set by its name, or else a file, as seen from `directory`. */
SpRules *sp_rules_load(const char *name, const char *directory, GError **error);

/* A job file's `rules`: a name, a path, or the rules themselves. */
SpRules *sp_rules_from_setting(const SpYamlNode *node, GError **error);

void sp_rules_free(SpRules *rules);

/* The rule that claims `symbol`, or NULL. An exact name beats any pattern, and then the first
 * pattern wins. `error` is as for sp_regex_matches(). */
const SpRule *sp_rules_match(const SpRules *rules, const char *symbol, GError **error);

static inline uint32_t sp_rules_count(const SpRules *rules)
{
    return rules->categories.count;
}

static inline const char *sp_rules_category(const SpRules *rules, SpCategoryId category)
{
    return sp_strings_text(&rules->categories, category);
}

/* SP_NO_CATEGORY if there is none of that name. */
static inline SpCategoryId sp_rules_find(const SpRules *rules, const char *category)
{
    return sp_strings_find(&rules->categories, sp_span_of(category));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpRules, sp_rules_free)
