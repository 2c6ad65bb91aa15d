#include "stats/format/stats_txt/skim.h"

SpLineShape sp_line_shape(SpSpan name)
{
    SpLineShape shape = {.used = UINT64_MAX};
    memset(shape.head, ' ', sizeof shape.head);
    memcpy(shape.head, name.data, name.length < SP_SKIM_HEAD ? name.length : SP_SKIM_HEAD);
    if (name.length < SP_SKIM_HEAD)
        shape.used >>= SP_SKIM_HEAD - 1 - name.length;
    return shape;
}

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi")))

AVX2 static inline __m256i load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

AVX2 static inline uint64_t to_bits(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
                                                     << 32;
}

AVX2 static inline __m256i are_stops(__m256i bytes)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')) |
           _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('|')) |
           _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256());
}

/* Where the first LF, '|' or NUL is among 64 bytes; 64 if there is none. */
AVX2 static inline size_t find_stop(const char *at)
{
    return _tzcnt_u64(to_bits(are_stops(load(at)), are_stops(load(at + 32))));
}

/* Lines are from 100 to 200 bytes long, in no order, so a loop would mispredict its end. */
AVX2 static bool skim_avx2(const char *at, const SpLineShape *shape)
{
    uint64_t same = to_bits(_mm256_cmpeq_epi8(load(at), load(shape->head)),
                            _mm256_cmpeq_epi8(load(at + 32), load(shape->head + 32)));
    size_t length = find_stop(at);
    length += find_stop(at + 64) & -(length >> 6);
    length += find_stop(at + 128) & -(length >> 7);
    if (length == 192)
        length += find_stop(at + 192);
    return !(shape->used & ~same) && length == shape->length && length < SP_SKIM_REACH &&
           at[length] == '\n';
}

SpSkimFunc sp_vector_skim(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? skim_avx2 : NULL;
}

#else

SpSkimFunc sp_vector_skim(void)
{
    return NULL;
}

#endif
