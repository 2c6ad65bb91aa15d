#include "stats/format/elf/symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <pthread.h>
#include <unistd.h>

#include "stats/format/elf/debug_sections.h"
#include "stats/format/elf/functions.h"
#include "util/guard.h"
#include "util/intern.h"
#include "util/number.h"

#define PAGE_MASK (~UINT64_C(0xfff))

/* Addresses that one compilation unit has code at. */
typedef struct {
    uint64_t start;
    uint64_t end;
    Dwarf_Die unit;
} UnitRange;

typedef struct {
    int fd;
    Elf *elf;
    uint64_t bias;
    SpElfFunctions functions;

    Dwarf *dwarf;
    GPtrArray *unpacked; /* the sections that `dwarf` reads */
    GArray *units;       /* by address; NULL until a line is asked for */
} File;

struct SpElfSymbols {
    GPtrArray *files;
    SpStrings paths;
};

static void file_free(void *data)
{
    File *file = data;
    sp_elf_functions_clear(&file->functions);
    g_clear_pointer(&file->units, g_array_unref);
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    g_clear_pointer(&file->unpacked, g_ptr_array_unref);
    close(file->fd);
    g_free(file);
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

static SpElfSymbols *symbols_new(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);

    SpElfSymbols *symbols = g_new0(SpElfSymbols, 1);
    symbols->files = g_ptr_array_new_with_free_func(file_free);
    return symbols;
}

void sp_elf_symbols_free(SpElfSymbols *symbols)
{
    if (!symbols)
        return;
    g_ptr_array_unref(symbols->files);
    sp_strings_clear(&symbols->paths);
    g_free(symbols);
}

static bool add_file(SpElfSymbols *symbols, const char *path, GError **error)
{
    sp_guard_file(path);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return sp_fail_at(error, path, 0, "%s", g_strerror(errno));
    File *file = g_new(File, 1);
    *file = (File){.fd = fd, .elf = elf_begin(fd, ELF_C_READ, NULL)};
    if (elf_kind(file->elf) != ELF_K_ELF) {
        file_free(file);
        return sp_fail_at(error, path, 0, "not an ELF file; give the program that was run");
    }
    sp_elf_functions_load(&file->functions, file->elf);
    g_ptr_array_add(symbols->files, file);
    return true;
}

size_t sp_elf_path_length(const char *binary)
{
    const char *at = strrchr(binary, '@');
    bool has_base = at && g_ascii_strncasecmp(at, "@0x", 3) == 0 && !strchr(at, '/');
    return has_base ? (size_t)(at - binary) : strlen(binary);
}

static uint64_t first_page(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr & PAGE_MASK;
    }
    return 0;
}

static bool add_binary(SpElfSymbols *symbols, const char *binary, GError **error)
{
    size_t length = sp_elf_path_length(binary);
    g_autofree char *path = g_strndup(binary, length);
    uint64_t base = 0;
    if (binary[length] && !sp_parse_hex(sp_span_of(binary + length + 1), &base))
        return sp_fail_at(error, path, 0, "'%s' is not a load address; write it as in %s@0x400000",
                          binary + length + 1, path);
    if (!add_file(symbols, path, error))
        return false;
    File *file = symbols->files->pdata[symbols->files->len - 1];
    if (binary[length])
        file->bias = base - first_page(file->elf);
    return true;
}

SpElfSymbols *sp_elf_symbols_open(char *const *binaries, GError **error)
{
    g_autoptr(SpElfSymbols) symbols = symbols_new();
    for (; *binaries; binaries++) {
        if (!add_binary(symbols, *binaries, error))
            return NULL;
    }
    return g_steal_pointer(&symbols);
}

/* The first file with a function at `address`. */
static File *find_file(const SpElfSymbols *symbols, uint64_t address, SpElfFunction *function)
{
    for (guint i = 0; i < symbols->files->len; i++) {
        File *file = symbols->files->pdata[i];
        const SpElfFunction *found = sp_elf_functions_find(&file->functions, address - file->bias);
        if (found) {
            *function =
                (SpElfFunction){found->name, found->start + file->bias, found->end + file->bias};
            return file;
        }
    }
    return NULL;
}

bool sp_elf_symbols_find(const SpElfSymbols *symbols, uint64_t address, SpElfFunction *function)
{
    return find_file(symbols, address, function) != NULL;
}

bool sp_elf_symbols_address(const SpElfSymbols *symbols, const char *name, uint64_t *address)
{
    for (guint i = 0; i < symbols->files->len; i++) {
        const File *file = symbols->files->pdata[i];
        if (sp_elf_functions_address(&file->functions, name, address)) {
            *address += file->bias;
            return true;
        }
    }
    return false;
}

static int compare_units(const void *first, const void *second)
{
    const UnitRange *a = first;
    const UnitRange *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* libdw's own lookup needs .debug_aranges, which clang leaves out. */
static void index_units(File *file)
{
    file->units = g_array_new(false, false, sizeof(UnitRange));
    file->unpacked = g_ptr_array_new_with_free_func(g_free);
    bool has_code_at_zero = sp_elf_functions_find(&file->functions, 0) != NULL;
    file->dwarf = sp_open_dwarf(file->elf, has_code_at_zero, file->unpacked);
    UnitRange range;
    Dwarf_CU *unit = NULL;
    while (file->dwarf &&
           dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0) {
        Dwarf_Addr base;
        ptrdiff_t next = 0;
        while ((next = dwarf_ranges(&range.unit, next, &base, &range.start, &range.end)) > 0) {
            bool was_dropped = range.start == 0 && !has_code_at_zero;
            if (!was_dropped && range.start < range.end)
                g_array_append_val(file->units, range);
        }
    }
    g_array_sort(file->units, compare_units);
}

static int locate_unit(const void *key, const void *element)
{
    uint64_t address = *(const uint64_t *)key;
    const UnitRange *range = element;
    return (address >= range->end) - (address < range->start);
}

static const char *full_path(SpElfSymbols *symbols, Dwarf_Die *unit, const char *name)
{
    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    bool is_relative = !g_path_is_absolute(name) && directory && g_path_is_absolute(directory);
    g_autofree char *path = is_relative ? g_canonicalize_filename(name, directory) : NULL;
    return sp_strings_keep(&symbols->paths, sp_span_of(path ? path : name));
}

bool sp_elf_symbols_line(SpElfSymbols *symbols, uint64_t address, SpElfLine *line)
{
    SpElfFunction function;
    File *file = find_file(symbols, address, &function);
    if (!file)
        return false;
    if (!file->units)
        index_units(file);
    if (file->units->len == 0)
        return false;

    address -= file->bias;
    UnitRange *range =
        bsearch(&address, file->units->data, file->units->len, sizeof *range, locate_unit);
    Dwarf_Line *found = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
    const char *name = found ? dwarf_linesrc(found, NULL, NULL) : NULL;
    int number;
    if (!name || dwarf_lineno(found, &number) != 0 || number <= 0)
        return false;
    *line = (SpElfLine){full_path(symbols, &range->unit, name), (uint32_t)number};
    return true;
}
