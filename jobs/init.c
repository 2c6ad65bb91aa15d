#include "jobs/init.h"

#include <errno.h>
#include <stdlib.h>

#include "jobs/guess_pattern.h"
#include "jobs/job_file_write.h"
#include "jobs/pattern.h"
#include "util/output.h"

/* The runs' directory as seen from the job file's, or its absolute path if it is elsewhere. */
static char *root_for(const char *directory, const char *job_file, GError **error)
{
    g_autofree char *beside = g_path_get_dirname(job_file);
    g_autofree char *from = realpath(beside, NULL);
    g_autofree char *to = realpath(directory, NULL);
    if (!from || !to) {
        sp_fail_at(error, to ? beside : directory, 0, "%s", g_strerror(ENOENT));
        return NULL;
    }
    if (g_str_equal(from, to))
        return g_strdup(".");
    size_t length = strlen(from);
    bool is_below = g_str_has_prefix(to, from) && to[length] == '/';
    return g_strdup(is_below ? to + length + 1 : to);
}

bool sp_init_job_file(const SpJobQuery *query, char *directory, const char *path, GError **error)
{
    if (g_file_test(directory, G_FILE_TEST_IS_REGULAR))
        return sp_fail_at(error, directory, 0, "this is a file; give the directory of the runs");
    if (!g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return sp_fail_at(error, path, 0,
                          "this exists already; remove it, or name another with -o");

    g_auto(SpNotes) notes = {0};
    g_autoptr(SpJobSet) jobs = sp_select_jobs(query, (char *[]){directory, NULL}, &notes, error);
    sp_notes_print(&notes, NULL);
    g_autofree char *root = jobs ? root_for(directory, path, error) : NULL;
    if (!root)
        return false;
    const char *given = query->pattern;
    g_autofree char *guessed = given ? NULL : sp_guess_pattern(jobs);
    if (guessed && !sp_apply_pattern(jobs, guessed, &notes, error))
        return false;

    g_autoptr(GString) text = sp_job_file_text(jobs, root, given ? given : guessed);
    if (!sp_output_write_file(path, (SpSpan){text->str, text->len}, error))
        return false;
    if (!g_str_equal(path, "-")) {
        puts(path);
        sp_say("%u runs and %u axes; name the axes in that file, and use it with -j",
               jobs->jobs->len, jobs->axes->len);
    }
    return true;
}
