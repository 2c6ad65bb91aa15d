/* Narrows a profile to what the user wants to see. Shares are then of what is left. */
#pragma once

#include "stats/profile/categories.h"

/* Zeroed, it keeps everything. */
typedef struct {
    bool flat;      /* the PC samples, or else the self costs, without any stacks */
    bool no_idle;   /* without the category `idle` */
    GRegex *focus;  /* only the stacks that pass through a matching frame */
    GRegex *ignore; /* none of those stacks */
    GRegex *hide;   /* matching frames are folded into their callers */
} SpProfileFilter;

/* Replaces `*profile` if the filter does anything. Only `no_idle` needs `categorizer`.
 * Fails where the profile lacks the stacks that the filter needs. */
bool sp_filter_profile(SpProfile **profile, const SpProfileFilter *filter,
                       SpCategorizer *categorizer, GError **error);

void sp_profile_filter_clear(SpProfileFilter *filter);
