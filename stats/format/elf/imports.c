#include "stats/format/elf/imports.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

static char *find_in_section(Elf *elf, Elf_Scn *section, uint64_t address)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
        return NULL;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        if (symbol.st_shndx == SHN_UNDEF && symbol.st_value == address)
            return g_strdup(elf_strptr(elf, header.sh_link, symbol.st_name));
    }
    return NULL;
}

char *sp_elf_import_at(const char *path, uint64_t address)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    char *name = NULL;
    for (Elf_Scn *section = NULL; !name && (section = elf_nextscn(elf, section));)
        name = find_in_section(elf, section, address);
    elf_end(elf);
    close(fd);
    return name;
}
