/* Picks the command, parses its flags, runs it, and reports its error. */
#include <locale.h>

#include "stats/cli/command.h"
#include "stats/cli/completion.h"
#include "stats/cli/man_page.h"
#include "util/notes.h"
#include "util/output.h"
#include "util/text.h"

/* A mistyped command would otherwise be reported as a missing directory. */
static bool check_first_word(const char *word, GError **error)
{
    if (!word || word[0] == '-' || g_file_test(word, G_FILE_TEST_EXISTS))
        return true;
    g_autofree const char **names = g_new(const char *, sp_command_count());
    for (size_t i = 0; i < sp_command_count(); i++)
        names[i] = sp_command_at(i)->name;
    g_autoptr(GPtrArray) nearest = sp_nearest_names(word, names, sp_command_count(), 1);
    return nearest->len == 0 || sp_fail(error, "'%s' is no command and no path; did you mean '%s'?",
                                        word, (const char *)nearest->pdata[0]);
}

static int run_command(char **argv, GError **error)
{
    const SpCommand *named = argv[1] ? sp_command_named(argv[1]) : NULL;
    const SpCommand *command = named ? named : sp_command_at(0);
    if (!named && !check_first_word(argv[1], error))
        return SP_EXIT_ERROR;
    return sp_run_command(command, !named, named ? argv + 1 : argv, error);
}

static int run(char **argv, GError **error)
{
    if (g_strcmp0(argv[1], "--completion") == 0)
        return sp_exit_status(sp_write_completion(argv[2], stdout, error));
    if (g_strcmp0(argv[1], "--version") == 0)
        puts(SP_PROGRAM " " SP_VERSION);
    else if (g_strcmp0(argv[1], "--man") == 0)
        sp_write_man_page(stdout);
    else
        return run_command(argv, error);
    return SP_EXIT_DONE;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    setlocale(LC_CTYPE, ""); /* only this: numbers ignore the locale */
    sp_output_handle_signals();

    g_autoptr(GError) error = NULL;
    int status = run(argv, &error);
    if (!error) {
        g_autoptr(SpOutput) results = sp_output_open(NULL, &error);
        sp_output_commit(results, &error);
    }
    if (!error)
        return status;
    bool has_place = error->domain == SP_ERROR && error->code != SP_ERROR_GENERAL;
    sp_say("%s%s", has_place ? "" : SP_PROGRAM ": ", error->message);
    return SP_EXIT_ERROR;
}
