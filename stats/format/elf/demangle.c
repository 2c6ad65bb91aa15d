#include "stats/format/elf/demangle.h"

#include "stats/profile/merge.h"

/* From libstdc++, whose header is C++ only. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

/* The demangler also takes types, and would turn a function named `i` into `int`. */
static bool is_mangled(const char *name)
{
    return name[0] == '_' && name[1] == 'Z';
}

char *sp_demangle(const char *name)
{
    if (!is_mangled(name))
        return NULL;
    const char *version = name + strcspn(name, "@"); /* as in _Znwm@plt */
    g_autofree char *mangled = g_strndup(name, (size_t)(version - name));
    int status;
    g_autofree char *plain = __cxa_demangle(mangled, NULL, NULL, &status);
    return plain ? g_strconcat(plain, version, NULL) : NULL;
}

bool sp_demangle_profile(SpProfile **profile, GError **error)
{
    const SpSymbols *symbols = &(*profile)->symbols;
    SpSymbolId id = 0;
    while (id < sp_symbols_count(symbols) && !is_mangled(sp_symbols_name(symbols, id)))
        id++;
    if (id == sp_symbols_count(symbols))
        return true;

    SpProfile *renamed = sp_profile_merge((const SpProfile *const *)profile, 1, sp_demangle, error);
    if (!renamed)
        return false;
    sp_profile_free(*profile);
    *profile = renamed;
    return true;
}
