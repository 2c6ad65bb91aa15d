/* gem5's config.json, read as if it were config.ini: the same sections, keys and values. */
#pragma once

#include "jobs/config_ini.h"
#include "util/input.h"

bool sp_config_read_json(SpInput *input, SpParameterFunc each, void *data, GError **error);
