#include "stats/format/sources.h"

#include <sys/stat.h>

#include "util/input.h"
#include "util/path.h"
#include "util/text.h"

#define MOST_SOURCE_MIB 64

/* How well a path fits a name: the parts that both end with, or this for the very file. */
#define EXACT_FIT G_MAXUINT

static bool is_file(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Takes the last part of a path, which may have come from Windows. Empty if none is left. */
static SpSpan take_last_part(SpSpan *path)
{
    while (path->length) {
        const char *end = sp_span_end(*path);
        while (path->length && !strchr("/\\", path->data[path->length - 1]))
            path->length--;
        SpSpan part = sp_span_between(sp_span_end(*path), end);
        path->length -= path->length > 0;
        if (part.length && !sp_span_is(part, "."))
            return part;
    }
    return *path;
}

/* How many last parts the paths share. `*is_tail` says whether that is all of one of them. */
static guint count_shared_parts(const char *a, const char *b, bool *is_tail)
{
    SpSpan first = sp_span_of(a);
    SpSpan second = sp_span_of(b);
    for (guint count = 0;; count++) {
        SpSpan one = take_last_part(&first);
        SpSpan other = take_last_part(&second);
        *is_tail = one.length == 0 || other.length == 0;
        if (*is_tail || !sp_span_equal(one, other))
            return count;
    }
}

/* The longest tail of the file's path that is in `directory`, if that beats `*fit`. */
static void look_in(SpAnnotatedFile *file, const char *directory, guint *fit)
{
    SpSpan rest = sp_span_of(file->name);
    for (guint count = 1;; count++) {
        SpSpan part = take_last_part(&rest);
        if (part.length == 0 || sp_span_is(part, ".."))
            return;
        g_autofree char *tail = g_strdelimit(g_strdup(part.data), "\\", '/');
        g_autofree char *path = sp_join_path(directory, tail);
        if (count > *fit && is_file(path)) {
            *fit = count;
            g_free(file->source_path);
            file->source_path = g_steal_pointer(&path);
        }
    }
}

static guint find_source(SpAnnotatedFile *file, const SpSourcePlaces *places)
{
    guint fit = 0;
    for (size_t i = 0; places->moved_to && places->moved_to[i]; i++)
        look_in(file, places->moved_to[i], &fit);
    if (fit)
        return is_same_file(file->source_path, file->name) ? EXACT_FIT : fit;

    g_autofree char *path = g_strdup(file->name);
    for (size_t i = 0; !is_file(path); i++) {
        if (g_path_is_absolute(file->name) || !places->started_in || !places->started_in[i])
            return 0;
        g_free(path);
        path = sp_join_path(places->started_in[i], file->name);
    }
    file->source_path = g_steal_pointer(&path);
    return EXACT_FIT;
}

void sp_find_sources(SpAnnotation *annotation, const SpSourcePlaces *places, SpNotes *notes)
{
    SpAnnotatedFile **files = (SpAnnotatedFile **)annotation->files->pdata;
    g_autofree guint *fits = g_new(guint, annotation->files->len);
    g_auto(SpStrings) paths = {0};
    g_autofree guint *best = g_new(guint, annotation->files->len); /* by path: its file */
    for (guint i = 0; i < annotation->files->len; i++) {
        fits[i] = find_source(files[i], places);
        if (!fits[i])
            continue;
        uint32_t n_known = paths.count;
        uint32_t path = sp_strings_add(&paths, sp_span_of(files[i]->source_path));
        if (path == n_known || fits[i] > fits[best[path]])
            best[path] = i;
    }
    for (guint i = 0; i < annotation->files->len; i++) {
        if (!fits[i])
            continue;
        guint rival = best[sp_strings_find(&paths, sp_span_of(files[i]->source_path))];
        if (fits[i] < fits[rival]) {
            g_clear_pointer(&files[i]->source_path, g_free);
            find_source(files[i], &(SpSourcePlaces){.started_in = places->started_in});
        } else if (rival != i && fits[i] != EXACT_FIT) {
            sp_notes_add(notes, SP_NOTE_WARNING, files[i]->source_path, 0,
                         "this fits both %s and %s, and may be the source of only one; give "
                         "--source-dir a directory further up",
                         files[rival]->name, files[i]->name);
        }
    }
}

static guint fit_of(const SpAnnotatedFile *file, const char *name)
{
    if (g_str_equal(file->name, name) ||
        (file->source_path && is_same_file(file->source_path, name)))
        return EXACT_FIT;
    bool is_tail;
    guint count = count_shared_parts(file->name, name, &is_tail);
    bool may_have_moved = is_file(name) && !is_file(file->name);
    return is_tail || may_have_moved ? count : 0;
}

static bool refuse_name(const SpAnnotation *annotation, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < annotation->files->len; i++) {
        const SpAnnotatedFile *file = annotation->files->pdata[i];
        g_ptr_array_add(known, g_path_get_basename(file->name));
    }
    g_autofree char *base = g_path_get_basename(name);
    g_autoptr(GPtrArray) nearest =
        sp_nearest_names(base, (const char *const *)known->pdata, known->len, 1);
    if (nearest->len)
        return sp_fail(error, "the profile has no costs in '%s'; did you mean '%s'?", name,
                       (const char *)nearest->pdata[0]);
    return sp_fail(error, "the profile has no costs in '%s'; leave it out to see the files that do",
                   name);
}

static bool choose(SpAnnotation *annotation, const char *name, bool *is_chosen)
{
    SpAnnotatedFile **files = (SpAnnotatedFile **)annotation->files->pdata;
    g_autofree guint *fits = g_new(guint, annotation->files->len);
    guint best = 0;
    for (guint i = 0; i < annotation->files->len; i++) {
        fits[i] = fit_of(files[i], name);
        best = MAX(best, fits[i]);
    }
    SpAnnotatedFile *last = NULL;
    guint count = 0;
    for (guint i = 0; best && i < annotation->files->len; i++) {
        if (fits[i] == best) {
            is_chosen[i] = true;
            last = files[i];
            count++;
        }
    }
    if (count == 1 && !last->source_path && is_file(name))
        last->source_path = g_strdup(name);
    return count > 0;
}

bool sp_choose_sources(SpAnnotation *annotation, char *const *names, GError **error)
{
    g_autofree bool *is_chosen = g_new0(bool, annotation->files->len);
    for (size_t i = 0; names[i]; i++) {
        if (!choose(annotation, names[i], is_chosen))
            return refuse_name(annotation, names[i], error);
    }
    for (guint i = annotation->files->len; i-- > 0;) {
        if (!is_chosen[i])
            g_ptr_array_remove_index(annotation->files, i);
    }
    return true;
}

static bool load(SpAnnotatedFile *file, GError **error)
{
    g_autoptr(SpInput) input = sp_input_open(file->source_path, error);
    if (!input)
        return false;
    SpSpan text = sp_input_peek(input, (size_t)MOST_SOURCE_MIB << 20);
    if (!sp_input_finish(input, NULL, error))
        return false;
    if (text.length >> 20 >= MOST_SOURCE_MIB)
        return sp_fail_at(error, file->source_path, 0, "larger than %d MiB", MOST_SOURCE_MIB);

    file->source = g_memdup2(text.data, text.length + 1);
    file->source_lines = g_array_new(false, false, sizeof(SpSpan));
    for (SpSpan rest = {file->source, text.length}; rest.length;) {
        SpSpan line = sp_span_take_line(&rest);
        g_array_append_val(file->source_lines, line);
    }
    return true;
}

void sp_load_sources(SpAnnotation *annotation, SpNotes *notes)
{
    for (guint i = 0; i < annotation->files->len; i++) {
        SpAnnotatedFile *file = annotation->files->pdata[i];
        if (!file->source_path || file->lines->len == 0)
            continue;
        g_autoptr(GError) error = NULL;
        uint32_t last = g_array_index(file->lines, SpAnnotatedLine, file->lines->len - 1).number;
        if (!load(file, &error))
            sp_notes_add(notes, SP_NOTE_WARNING, NULL, 0, "%s; only its numbers are shown",
                         error->message);
        else if (last > file->source_lines->len)
            sp_notes_add(notes, SP_NOTE_WARNING, file->source_path, 0,
                         "has %u lines, but the profile has a cost on line %u; it may have changed "
                         "since, or be another file",
                         file->source_lines->len, last);
    }
}
