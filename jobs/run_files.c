#include "jobs/run_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdalign.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "jobs/twins.h"
#include "util/guard.h"
#include "util/input.h"
#include "util/path.h"
#include "util/text.h"

#define PROFILE_PREFIX "profile."
#define PROFILE_SUFFIX ".dat"
#define FTRACE_PREFIX "ftrace."
#define REDUCED_MARK ">>>stats-profile reduced"
#define HEAD_SIZE 4096

typedef struct {
    const char *directory;
    const SpFileGlobs *globs;
    SpListing *listing;
    GPtrArray *found[SP_FILE_KINDS];
    GPtrArray *stand_ins[SP_FILE_KINDS]; /* for a run that lacks the usual file of that kind */
    bool has_others;
} Scan;

static void add_to(GPtrArray **array, char *text)
{
    if (!*array)
        *array = g_ptr_array_new_full(4, g_free);
    g_ptr_array_add(*array, text);
}

static bool is_dat_name(SpSpan name)
{
    return name.length > strlen(PROFILE_PREFIX PROFILE_SUFFIX) &&
           sp_span_starts_with(name, PROFILE_PREFIX) && sp_span_ends_with(name, PROFILE_SUFFIX);
}

bool sp_is_dat_path(const char *path)
{
    g_autofree char *name = sp_plain_file_name(path);
    return is_dat_name(sp_span_of(name));
}

static bool matches(const char *glob, const char *name)
{
    g_autofree char *plain = sp_plain_file_name(name);
    return g_str_equal(glob, name) || fnmatch(glob, name, 0) == 0 || fnmatch(glob, plain, 0) == 0;
}

bool sp_glob_matches_path(const char *glob, const char *path)
{
    const char *start = path + strlen(path);
    for (const char *part = glob; *part && start > path; part += 1 + strcspn(part + 1, "/")) {
        start -= part != glob;
        while (start > path && start[-1] != '/')
            start--;
    }
    SpSpan plain = sp_without_compression(sp_span_of(start));
    g_autofree char *unpacked = g_strndup(plain.data, plain.length);
    return g_str_equal(glob, start) || fnmatch(glob, start, FNM_PATHNAME) == 0 ||
           fnmatch(glob, unpacked, FNM_PATHNAME) == 0;
}

static SpFileKind kind_of(const char *name, const SpFileGlobs *globs)
{
    SpSpan plain = sp_without_compression(sp_span_of(name));
    if (globs->profile && matches(globs->profile, name))
        return SP_FILE_PROFILE;
    if (globs->stats && matches(globs->stats, name))
        return SP_FILE_STATS;
    if (!globs->stats && (sp_span_is(plain, "stats.txt") || sp_span_is(plain, "m5stats.txt")))
        return SP_FILE_STATS;
    if (sp_span_is(plain, "config.ini"))
        return SP_FILE_CONFIG;
    if (globs->profile)
        return is_dat_name(plain) && !strchr(globs->profile, '/') ? SP_FILE_REDUCED : SP_FILE_KINDS;
    if (is_dat_name(plain))
        return SP_FILE_PROFILE;
    if (sp_span_starts_with(plain, "trace.out"))
        return SP_FILE_TRACE;
    return sp_span_starts_with(plain, FTRACE_PREFIX) ? SP_FILE_FTRACE : SP_FILE_KINDS;
}

/* Statistics that are packed in a way that can't be read are found too, so as to be named. */
static SpFileKind kind_of_stand_in(const char *name, const SpFileGlobs *globs)
{
    static const char *const packed[] = {"stats.txt.xz", "stats.txt.bz2", "stats.txt.lz4",
                                         "stats.h5", NULL};
    SpSpan plain = sp_without_compression(sp_span_of(name));
    if (sp_span_is(plain, "config.json"))
        return SP_FILE_CONFIG;
    if (!globs->stats && (sp_span_is(plain, "stats.json") || g_strv_contains(packed, name)))
        return SP_FILE_STATS;
    return SP_FILE_KINDS;
}

static bool is_extra(const char *name, const SpFileGlobs *globs)
{
    for (char **glob = globs->extras; glob && *glob; glob++) {
        if (matches(*glob, name))
            return true;
    }
    return false;
}

static bool is_named_like_a_file(const char *name)
{
    static const char *const extensions[] = {"log", "txt", "out", "err", "csv", "json", "yaml",
                                             "py",  "sh",  "pdf", "png", "svg", "html", NULL};
    const char *dot = strrchr(name, '.');
    return dot && g_strv_contains(extensions, dot + 1);
}

static void note_entry(Scan *scan, int directory_fd, const struct dirent64 *entry)
{
    const char *name = entry->d_name;
    if (name[0] == '.')
        return;
    struct stat status;
    unsigned char type = entry->d_type;
    if (type == DT_UNKNOWN && fstatat(directory_fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = (unsigned char)IFTODT(status.st_mode);
    bool dangles = type == DT_LNK && fstatat(directory_fd, name, &status, 0) != 0;
    bool loops = dangles && errno == ELOOP;
    bool links_to_directory = type == DT_LNK && !dangles && S_ISDIR(status.st_mode);

    SpListing *listing = scan->listing;
    if (type == DT_DIR || links_to_directory) {
        if (listing)
            add_to(links_to_directory ? &listing->links : &listing->directories, g_strdup(name));
        return;
    }
    SpFileKind kind = kind_of(name, scan->globs);
    SpFileKind stands_for = kind == SP_FILE_KINDS ? kind_of_stand_in(name, scan->globs) : kind;
    if (is_extra(name, scan->globs))
        add_to(&scan->found[SP_FILE_EXTRA], sp_join_path(scan->directory, name));
    if (kind != SP_FILE_KINDS)
        add_to(&scan->found[kind], sp_join_path(scan->directory, name));
    else if (stands_for != SP_FILE_KINDS)
        add_to(&scan->stand_ins[stands_for], sp_join_path(scan->directory, name));
    else if (dangles && !loops && listing && !is_named_like_a_file(name))
        add_to(&listing->dangling, g_strdup(name));
    else
        scan->has_others = true;
}

/* Returns 0 or an errno. readdir() would add two system calls and a large allocation to each of a
 * sweep's thousands of small directories. */
static int list_directory(Scan *scan)
{
    int fd = open(scan->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    struct stat status;
    if (scan->listing && fstat(fd, &status) == 0) {
        scan->listing->device = status.st_dev;
        scan->listing->inode = status.st_ino;
    }
    alignas(struct dirent64) char buffer[32768];
    ssize_t size;
    while ((size = syscall(SYS_getdents64, fd, buffer, sizeof buffer)) > 0) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(buffer + at);
            note_entry(scan, fd, entry);
            at += entry->d_reclen;
        }
    }
    int failure = size < 0 ? errno : 0;
    close(fd);
    return failure;
}

/* For a glob such as m5out/stats.txt, which reaches below the run's directory. */
static void match_below(Scan *scan, const char *pattern, SpFileKind kind)
{
    if (!pattern || !strchr(pattern, '/'))
        return;
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *c = scan->directory; *c; c++)
        g_string_append_printf(escaped, "%s%c", strchr("\\*?[", *c) ? "\\" : "", *c);

    for (size_t i = 0; i < SP_TWIN_SUFFIX_COUNT; i++) {
        g_autofree char *whole = g_strconcat(escaped->str, "/", pattern, sp_twin_suffixes[i], NULL);
        glob_t result = {0};
        if (glob(whole, GLOB_NOSORT, NULL, &result) == 0) {
            for (size_t j = 0; j < result.gl_pathc; j++)
                add_to(&scan->found[kind], g_strdup(result.gl_pathv[j]));
        }
        globfree(&result);
    }
}

static void match_reduced_below(Scan *scan, const char *profile_glob)
{
    if (!profile_glob || !strchr(profile_glob, '/'))
        return;
    g_autofree char *directory = g_path_get_dirname(profile_glob);
    g_autofree char *glob = g_strconcat(directory, "/" PROFILE_PREFIX "*" PROFILE_SUFFIX, NULL);
    match_below(scan, glob, SP_FILE_REDUCED);
}

/* It is opened here, and not as an input, since it may turn out to be none. */
static bool head_holds(const char *path, const char *text)
{
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    char stored[HEAD_SIZE];
    ssize_t size = read(fd, stored, sizeof stored);
    close(fd);
    g_autoptr(SpInput) input = sp_input_from_memory(path, (SpSpan){stored, (size_t)MAX(size, 0)});
    sp_input_set_block_size(input, HEAD_SIZE);
    return sp_span_find(sp_input_peek(input, HEAD_SIZE), text);
}

/* Only a file that `reduce` wrote can stand for what a glob names. */
static void keep_reduced_files(Scan *scan)
{
    GPtrArray **found = &scan->found[SP_FILE_REDUCED];
    const GPtrArray *matched = scan->found[SP_FILE_PROFILE];
    bool glob_names_them = matched && sp_is_dat_path(matched->pdata[0]);
    for (guint i = *found ? (*found)->len : 0; i > 0; i--) {
        if (glob_names_them || !head_holds((*found)->pdata[i - 1], REDUCED_MARK))
            g_ptr_array_remove_index(*found, i - 1);
    }
    if (*found && (*found)->len == 0)
        g_clear_pointer(found, g_ptr_array_unref);
}

/* Many programs write a config.json or a stats.json, so gem5's are known by their content. */
static bool is_from_gem5(const char *path, SpFileKind kind)
{
    if (kind == SP_FILE_CONFIG)
        return head_holds(path, "\"cxx_class\"");
    g_autofree char *name = sp_plain_file_name(path);
    return !g_str_equal(name, "stats.json") || head_holds(path, "\"time_conversion\"") ||
           head_holds(path, "\"datatype\"");
}

/* With --stats-file=json://…, a script may still leave an empty stats.txt. */
static void use_stand_ins(Scan *scan, SpFileKind kind)
{
    g_autoptr(GPtrArray) stand_ins = scan->stand_ins[kind];
    if (!stand_ins)
        return;
    GPtrArray **found = &scan->found[kind];
    bool is_lacking = !*found || (kind == SP_FILE_STATS && sp_is_empty_file((*found)->pdata[0]));
    sp_natural_sort(stand_ins);
    for (guint i = stand_ins->len; i > 0; i--) {
        const char *path = stand_ins->pdata[i - 1];
        bool is_sure = !is_lacking && kind == SP_FILE_CONFIG; /* gem5 writes the two together */
        if (is_sure || is_from_gem5(path, kind))
            sp_guard_file(path);
        else
            g_ptr_array_remove_index(stand_ins, i - 1);
    }
    if (is_lacking && stand_ins->len) {
        g_clear_pointer(found, g_ptr_array_unref);
        *found = g_steal_pointer(&stand_ins);
    }
}

/* Takes `found`. */
static char **settle_paths(GPtrArray *found, bool *has_twins)
{
    if (!found)
        return NULL;
    for (guint i = 0; i < found->len; i++)
        sp_guard_file(found->pdata[i]);
    if (found->len > 1) {
        sp_natural_sort(found);
        *has_twins |= sp_drop_older_twins(found);
    }
    g_ptr_array_add(found, NULL);
    return (char **)g_ptr_array_free(found, false);
}

void sp_run_files_scan(SpRunFiles *files, const char *directory, const SpFileGlobs *globs,
                       SpListing *listing)
{
    Scan scan = {.directory = directory, .globs = globs, .listing = listing};
    files->scanned = true;
    files->failure = list_directory(&scan);
    match_below(&scan, globs->profile, SP_FILE_PROFILE);
    match_below(&scan, globs->stats, SP_FILE_STATS);
    for (char **glob = globs->extras; glob && *glob; glob++)
        match_below(&scan, *glob, SP_FILE_EXTRA);
    use_stand_ins(&scan, SP_FILE_STATS);
    use_stand_ins(&scan, SP_FILE_CONFIG);
    match_reduced_below(&scan, globs->profile);
    keep_reduced_files(&scan);
    files->has_others = scan.has_others;
    for (SpFileKind kind = 0; kind < SP_FILE_KINDS; kind++)
        files->paths[kind] = settle_paths(scan.found[kind], &files->has_twins);
}

bool sp_run_files_check_twins(const SpRunFiles *files, const char *path, GError **error)
{
    return !files->has_twins || sp_check_twins(path, error);
}

void sp_run_files_set_single(SpRunFiles *files, const char *path, const SpFileGlobs *globs)
{
    sp_guard_file(path);
    char *one[] = {(char *)path, NULL};
    files->scanned = true;
    files->paths[SP_FILE_PROFILE] = g_strdupv(one);
    files->paths[SP_FILE_STATS] = g_strdupv(one);

    if (g_str_equal(path, "-"))
        return;

    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *ini = sp_join_path(directory, "config.ini");
    g_autofree char *json = sp_join_path(directory, "config.json");
    char *config = g_file_test(ini, G_FILE_TEST_EXISTS) ? ini : json;
    if (config == ini || is_from_gem5(json, SP_FILE_CONFIG)) {
        sp_guard_file(config);
        files->paths[SP_FILE_CONFIG] = g_strdupv((char *[]){config, NULL});
    }
    if (globs->extras) {
        SpRunFiles beside = {0};
        sp_run_files_scan(&beside, directory, globs, NULL);
        files->paths[SP_FILE_EXTRA] = g_steal_pointer(&beside.paths[SP_FILE_EXTRA]);
        sp_run_files_clear(&beside);
    }
}

char **sp_run_files_profiles(const SpRunFiles *files)
{
    for (SpFileKind kind = SP_FILE_PROFILE; kind <= SP_FILE_REDUCED; kind++) {
        if (files->paths[kind])
            return files->paths[kind];
    }
    return NULL;
}

bool sp_run_files_any(const SpRunFiles *files)
{
    return sp_run_files_profiles(files) || files->paths[SP_FILE_STATS] ||
           files->paths[SP_FILE_CONFIG];
}

void sp_run_files_clear(SpRunFiles *files)
{
    for (SpFileKind kind = 0; kind < SP_FILE_KINDS; kind++)
        g_strfreev(files->paths[kind]);
    *files = (SpRunFiles){0};
}

char *sp_cpu_of_file(const char *path)
{
    const char *slash = strrchr(path, '/');
    SpSpan name = sp_without_compression(sp_span_of(slash ? slash + 1 : path));
    if (is_dat_name(name))
        return g_strndup(name.data + strlen(PROFILE_PREFIX),
                         name.length - strlen(PROFILE_PREFIX PROFILE_SUFFIX));
    if (name.length > strlen(FTRACE_PREFIX) && sp_span_starts_with(name, FTRACE_PREFIX))
        return g_strndup(name.data + strlen(FTRACE_PREFIX), name.length - strlen(FTRACE_PREFIX));
    return NULL;
}
