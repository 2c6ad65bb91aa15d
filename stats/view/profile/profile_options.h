/* The flags of the `profile` command, which its views and file writers share. */
#pragma once

#include "stats/study/study.h"
#include "stats/view/table/table_output.h"

typedef struct {
    SpStudyFlags study;
    SpOutputFlags output;

    bool categorize;
    bool breakdown;
    bool explain;
    bool tree;
    const char *callers;
    const char *sort;
    SpOptionalCount limit;

    bool text_files;
    bool dot_files;
    const char *dot_file;
    const char *out_dir;
    const char *dot_style;
    SpOptionalReal threshold;
    SpOptionalCount max_nodes;
    const char *flame_file;

    const char *graph_dir;
    const char *graph_format;
    bool absolute;
} SpProfileOptions;

/* One CPU of one run, as a view or a file writer gets it. */
typedef struct {
    const SpProfileOptions *options;
    SpCategorizer *categorizer; /* its `rules` are NULL unless categories are asked for */
    const SpRun *run;
    const SpCpuResult *result;
} SpProfileItem;
