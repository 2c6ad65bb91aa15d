#include "stats/format/elf/functions.h"

#include <gelf.h>
#include <stdio.h>

#include "util/int_map.h"
#include "util/span.h"

typedef struct {
    SpElfFunction function;
    bool has_size; /* if not, `function.end` starts as the end of its section */
    bool is_label; /* of no type, as assembly code leaves them */
    unsigned binding;
    uint32_t enclosing; /* the range that this one starts inside, or SP_NO_INDEX */
} Range;

static bool read_code_section(Elf_Scn *section, GElf_Shdr *header)
{
    return section && gelf_getshdr(section, header) && header->sh_flags & SHF_EXECINSTR;
}

static void remember_address(SpElfFunctions *functions, const char *name, uint64_t address)
{
    void *known;
    if (!g_hash_table_lookup_extended(functions->addresses, name, NULL, &known))
        g_hash_table_insert(functions->addresses, (char *)name,
                            g_memdup2(&address, sizeof address));
    else if (known && *(const uint64_t *)known != address)
        g_hash_table_insert(functions->addresses, (char *)name, NULL);
}

static void add_symbol(SpElfFunctions *functions, Elf *elf, const GElf_Sym *symbol,
                       const char *name, uint64_t address_mask)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
        return;
    /* $x and $d only mark code and data, and .L names are the assembler's own. */
    if (!name || !*name || *name == '$' || g_str_has_prefix(name, ".L"))
        return;
    GElf_Shdr section;
    if (!read_code_section(elf_getscn(elf, symbol->st_shndx), &section))
        return;

    uint64_t start = symbol->st_value & address_mask;
    uint64_t end = symbol->st_size ? start + symbol->st_size : section.sh_addr + section.sh_size;
    gssize unversioned = (gssize)strcspn(name + 1, "@") + 1;
    Range range = {
        .function = {g_string_chunk_insert_len(functions->names, name, unversioned), start, end},
        .has_size = symbol->st_size != 0,
        .is_label = type == STT_NOTYPE,
        .binding = GELF_ST_BIND(symbol->st_info),
    };
    if (start < section.sh_addr || start >= end)
        return;
    g_array_append_val(functions->ranges, range);
    remember_address(functions, range.function.name, symbol->st_value);
}

static void add_table(SpElfFunctions *functions, Elf *elf, Elf_Scn *table, size_t strings)
{
    GElf_Ehdr header;
    bool marks_thumb = gelf_getehdr(elf, &header) && header.e_machine == EM_ARM;
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
        add_symbol(functions, elf, &symbol, elf_strptr(elf, strings, symbol.st_name),
                   marks_thumb ? ~UINT64_C(1) : UINT64_MAX);
}

static void add_sections(SpElfFunctions *functions, Elf *elf)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            add_table(functions, elf, section, header.sh_link);

        const char *name = elf_strptr(elf, names, header.sh_name);
        bool is_plt = name && (g_str_has_prefix(name, ".plt") || g_str_equal(name, ".iplt"));
        if (is_plt && header.sh_flags & SHF_EXECINSTR && header.sh_size) {
            Range range = {
                .function = {SP_PLT_SYMBOL, header.sh_addr, header.sh_addr + header.sh_size},
                .has_size = true,
                .binding = STB_GLOBAL,
            };
            g_array_append_val(functions->ranges, range);
        }
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* By address, with the best name for each address first. */
static int compare_ranges(const void *first, const void *second)
{
    const Range *a = first;
    const Range *b = second;
    const char *a_name = a->function.name;
    const char *b_name = b->function.name;
    const int keys[] = {
        ORDER(a->function.start, b->function.start),
        ORDER(b->has_size, a->has_size),
        ORDER(a->is_label, b->is_label),
        ORDER(a->binding == STB_LOCAL, b->binding == STB_LOCAL),
        ORDER(strspn(a_name, "_"), strspn(b_name, "_")),
        ORDER(a->binding == STB_WEAK, b->binding == STB_WEAK),
        ORDER(strlen(a_name), strlen(b_name)),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i])
            return keys[i];
    }
    return strcmp(a_name, b_name);
}

/* The innermost range, from `index` outwards, that holds `address`. */
static uint32_t holder(const Range *ranges, uint32_t index, uint64_t address)
{
    while (index != SP_NO_INDEX && address >= ranges[index].function.end)
        index = ranges[index].enclosing;
    return index;
}

/* Drops other names for an address, and labels inside functions. */
static void settle_bounds(GArray *array)
{
    Range *ranges = (Range *)array->data;
    uint32_t last = SP_NO_INDEX;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        Range range = ranges[i];
        if (kept && ranges[last].function.start == range.function.start)
            continue;
        if (kept && !ranges[last].has_size)
            ranges[last].function.end = MIN(ranges[last].function.end, range.function.start);
        range.enclosing = holder(ranges, last, range.function.start);
        if (range.enclosing != SP_NO_INDEX && !range.has_size)
            continue;
        last = kept++;
        ranges[last] = range;
    }
    g_array_set_size(array, kept);
}

void sp_elf_functions_load(SpElfFunctions *functions, Elf *elf)
{
    functions->ranges = g_array_new(false, false, sizeof(Range));
    functions->addresses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    functions->names = g_string_chunk_new(BUFSIZ);
    add_sections(functions, elf);
    g_array_sort(functions->ranges, compare_ranges);
    settle_bounds(functions->ranges);
}

void sp_elf_functions_clear(SpElfFunctions *functions)
{
    g_clear_pointer(&functions->ranges, g_array_unref);
    g_clear_pointer(&functions->addresses, g_hash_table_unref);
    g_clear_pointer(&functions->names, g_string_chunk_free);
}

const SpElfFunction *sp_elf_functions_find(const SpElfFunctions *functions, uint64_t address)
{
    const Range *ranges = (const Range *)functions->ranges->data;
    uint32_t low = 0;
    for (uint32_t high = functions->ranges->len; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ranges[middle].function.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t index = low ? holder(ranges, low - 1, address) : SP_NO_INDEX;
    return index == SP_NO_INDEX ? NULL : &ranges[index].function;
}

bool sp_elf_functions_address(const SpElfFunctions *functions, const char *name, uint64_t *address)
{
    const uint64_t *known = g_hash_table_lookup(functions->addresses, name);
    if (known)
        *address = *known;
    return known != NULL;
}
