/* The parameters in which the two sides of a pair differ. */
#pragma once

#include "stats/compare/comparison.h"

/* An array of SpSettingChange, with those that tell the most first. One that changed alike on
 * several cores is one change. It is empty unless both sides have a configuration. */
GArray *sp_find_changed_settings(SpMeasures *measures, const SpPair *pair);

/* Whether it is no echo, and either has two values or is the type of an object on one side. */
bool sp_setting_tells(const SpSettingChange *change);
