#include "stats/profile/plain_name.h"
#include "tests/unit/support.h"

START_TEST(spellings_of_one_function_agree)
{
    static const char *const cases[][2] = {
        {"msort_with_tmp.part.0'2", "msort_with_tmp"},
        {"walk.isra.0.cold", "walk"},
        {"Cache::access(Packet*, int) const", "Cache::access"},
        {"Cache::access(int) [clone .cold]", "Cache::access"},
        {"void std::sort<int*>(int*, int*)", "std::sort<int*>"},
        {"Less::operator()(int, int) const", "Less::operator()"},
        {"puts@@GLIBC_2.2.5", "puts"},
        {"__GI___libc_malloc", "malloc"},
        {"__memmove_avx_unaligned_erms", "memcpy"},
        {"__memcpy_sve", "memcpy"},
        {"__strlen_sse2", "strlen"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = sp_plain_function_name(cases[i][0]);
        ck_assert_str_eq(plain, cases[i][1]);
    }
}
END_TEST

START_TEST(other_names_stay)
{
    static const char *const names[] = {
        "",
        "fib",
        "(below main)",
        "Less::operator()",
        "(anonymous namespace)::f",
        "dot_sse",
        "__strtol",
        "a.coldstart",
        "f'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *plain = sp_plain_function_name(names[i]);
        ck_assert_str_eq(plain, names[i]);
    }
}
END_TEST

SP_SUITE(plain_name, spellings_of_one_function_agree, other_names_stay)
