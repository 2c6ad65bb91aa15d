/* The files that `profile` writes: -t, -d, -D, --flame and -g. */
#pragma once

#include "stats/cli/profile_options.h"
#include "stats/view/chart/category_chart.h"

/* Each prints the path that it wrote. A NULL `path` is the usual place. */
bool sp_write_text_file(const SpProfileItem *item, GError **error);
bool sp_write_dot_file(const SpProfileItem *item, const char *path, GError **error);
bool sp_write_flame_file(const SpProfileItem *item, GError **error);
bool sp_write_graph_file(const SpProfileOptions *options, const SpCategoryChart *builder,
                         GError **error);

/* Where the chart of -g goes; NULL without that flag. The caller frees it. */
char *sp_graph_path(const SpProfileOptions *options);
