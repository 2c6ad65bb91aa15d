#include "stats/format/elf/debug_sections.h"

#include <dwarf.h>
#include <gelf.h>
#include <string.h>
#include <zstd.h>

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
#define FAR_AWAY 0xf0          /* the top byte of an address that no program's lines reach */

/* libelf knows zstd only from 0.189 on, and only if it was built with it. */
static void unpack_zstd(Elf *elf, Elf_Scn *section, GPtrArray *buffers)
{
    GElf_Chdr packing;
    GElf_Shdr header;
    if (!gelf_getchdr(section, &packing) || packing.ch_type != COMPRESSED_WITH_ZSTD ||
        elf_compress(section, 0, 0) > 0 || !gelf_getshdr(section, &header))
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t skipped = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    g_autofree void *plain = g_try_malloc(packing.ch_size);
    if (!plain || ZSTD_decompress(plain, packing.ch_size, (const char *)data->d_buf + skipped,
                                  data->d_size - skipped) != packing.ch_size)
        return;
    data->d_buf = plain;
    data->d_size = header.sh_size = packing.ch_size;
    data->d_type = ELF_T_BYTE;
    header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    gelf_update_shdr(section, &header);
    g_ptr_array_add(buffers, g_steal_pointer(&plain));
}

/* The lines of a dropped function start at address 0, and those of a long one reach into real code.
 * libdw sorts all of a unit's lines together, so this first moves them out of the way. */
static void move_dropped_lines(Elf *elf, Elf_Data *lines)
{
    size_t width = gelf_fsize(elf, ELF_T_ADDR, 1, EV_CURRENT);
    const unsigned char set_to_zero[11] = {0, (unsigned char)(width + 1), DW_LNE_set_address};
    size_t length = 3 + width;
    size_t top_byte = elf_getident(elf, NULL)[EI_DATA] == ELFDATA2LSB ? length - 1 : 3;
    unsigned char *end = (unsigned char *)lines->d_buf + lines->d_size;
    for (unsigned char *at = lines->d_buf;
         (at = memmem(at, (size_t)(end - at), set_to_zero, length)); at += length)
        at[top_byte] = FAR_AWAY;
}

static Elf_Data *find_line_table(Elf *elf)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (g_strcmp0(name, ".debug_line") == 0 || g_strcmp0(name, ".zdebug_line") == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

Dwarf *sp_open_dwarf(Elf *elf, bool has_code_at_zero, GPtrArray *buffers)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        unpack_zstd(elf, section, buffers);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Elf_Data *lines = dwarf && !has_code_at_zero ? find_line_table(elf) : NULL;
    if (lines && lines->d_buf)
        move_dropped_lines(elf, lines);
    return dwarf;
}
