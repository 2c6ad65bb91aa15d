/* The job file's `figures`: each is the flags of one `stats` command, as a map. */
#pragma once

#include "stats/cli/flags.h"
#include "util/yaml.h"

/* Appends to `words` (which frees them) the flags that `figure` stands for. The files that it
 * writes go under `directory`, and those that it reads are found beside the job file. */
bool sp_add_figure_words(GPtrArray *words, const SpYamlNode *figure, const SpFlagGroup *groups,
                         const char *directory, GError **error);
