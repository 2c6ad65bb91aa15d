#include "stats/profile/annotation.h"

#include "util/text.h"

static void free_file(void *data)
{
    SpAnnotatedFile *file = data;
    g_array_unref(file->lines);
    g_free(file->source_path);
    g_free(file->source);
    if (file->source_lines)
        g_array_unref(file->source_lines);
    g_free(file);
}

SpAnnotation *sp_annotation_new(const SpProfile *profile, SpMetricId metric)
{
    SpAnnotation *annotation = g_new0(SpAnnotation, 1);
    annotation->profile = profile;
    annotation->metric = metric;
    annotation->files = g_ptr_array_new_with_free_func(free_file);
    return annotation;
}

void sp_annotation_free(SpAnnotation *annotation)
{
    if (!annotation)
        return;
    g_ptr_array_unref(annotation->files);
    sp_costs_clear(&annotation->costs);
    g_free(annotation);
}

SpAnnotatedFile *sp_annotation_add_file(SpAnnotation *annotation, const char *name)
{
    SpAnnotatedFile *file = g_new0(SpAnnotatedFile, 1);
    file->name = name;
    file->lines = g_array_new(false, false, sizeof(SpAnnotatedLine));
    g_ptr_array_add(annotation->files, file);
    return file;
}

static int by_name(const void *a, const void *b)
{
    return sp_natural_compare((*(SpAnnotatedFile *const *)a)->name,
                              (*(SpAnnotatedFile *const *)b)->name);
}

GPtrArray *sp_annotation_lines(const SpAnnotation *annotation)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_extend(files, annotation->files, NULL, NULL);
    g_ptr_array_sort(files, by_name);
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        const SpAnnotatedFile *file = files->pdata[i];
        for (guint j = 0; j < file->lines->len; j++)
            g_ptr_array_add(lines, &g_array_index(file->lines, SpAnnotatedLine, j));
    }
    return lines;
}

static int hottest_first(const void *a, const void *b)
{
    SpCost first = (*(SpAnnotatedLine *const *)a)->cost;
    SpCost second = (*(SpAnnotatedLine *const *)b)->cost;
    return (first < second) - (first > second);
}

GPtrArray *sp_annotation_hottest(const SpAnnotation *annotation, size_t limit)
{
    GPtrArray *lines = sp_annotation_lines(annotation);
    g_ptr_array_sort(lines, hottest_first);
    if (limit && limit < lines->len)
        g_ptr_array_set_size(lines, (int)limit);
    return lines;
}
