/* Colours the frames of a new flame graph, and fills in its `shades`. */
#pragma once

#include "stats/view/flame/flame.h"

/* Each frame's `shade` comes in as its category. Where `names` is NULL, or all frames are of one
 * category, frames get warm colours that only tell neighbours apart. */
void sp_flame_shade_by_category(SpFlame *flame, const SpStrings *names);

/* Red for growth and blue for shrinkage; deeper for a larger change, relative to the base. */
void sp_flame_shade_by_change(SpFlame *flame);
