#include "stats/trace/operation_memo.h"

#include <glib.h>

#include "util/hash.h"

#define N_SETS 8192
#define N_WAYS 4
#define ENTRY_SIZE 128

/* The text is kept in place, since following a pointer to it would be one more wait for memory. */
typedef struct {
    SpOperation operation;
    bool is_micro_op;
    uint8_t length;
    uint8_t disassembly_length;
    char text[ENTRY_SIZE - sizeof(SpOperation) - 4];
} Entry;

struct SpOperationMemo {
    uint16_t tags[N_SETS][N_WAYS]; /* a part of each entry's hash; 0 marks a free one */
    uint16_t places[N_SETS][N_WAYS];
    uint32_t n_added;
    Entry entries[N_SETS * N_WAYS]; /* used in order, so that a small trace touches few pages */
};

SpOperationMemo *sp_operation_memo_new(void)
{
    return g_new0(SpOperationMemo, 1);
}

static void recall(const Entry *entry, SpSpan text, SpExecLine *line)
{
    SpOperation place = line->operation;
    line->disassembly = (SpSpan){text.data, entry->disassembly_length};
    line->operation = entry->operation;
    if (entry->is_micro_op) {
        line->operation.part = place.part;
        line->operation.number = place.number;
    }
}

void sp_operation_memo_parse(SpOperationMemo *memo, SpSpan text, SpExecLine *line)
{
    bool is_micro_op = line->operation.part >= SP_PART_FIRST_MICRO;
    uint64_t hash = sp_hash_span(text) + is_micro_op;
    uint16_t tag = (uint16_t)(hash >> 48 | 1);
    uint16_t *tags = memo->tags[hash % N_SETS];
    uint16_t *places = memo->places[hash % N_SETS];
    unsigned victim = memo->n_added % N_WAYS;
    for (unsigned way = 0; way < N_WAYS; way++) {
        const Entry *entry = &memo->entries[places[way]];
        if (tags[way] == tag && entry->is_micro_op == is_micro_op &&
            sp_span_equal(text, (SpSpan){entry->text, entry->length})) {
            recall(entry, text, line);
            return;
        }
        victim = tags[way] ? victim : way;
    }

    sp_exec_parse_operation(text, line);
    if (text.length == 0 || text.length > sizeof memo->entries->text)
        return;
    tags[victim] = tag;
    places[victim] = (uint16_t)(memo->n_added++ % G_N_ELEMENTS(memo->entries));
    Entry *entry = &memo->entries[places[victim]];
    *entry = (Entry){line->operation, is_micro_op, (uint8_t)text.length,
                     (uint8_t)line->disassembly.length, ""};
    memcpy(entry->text, text.data, text.length);
}
