#include "stats/profile/op_records.h"

void sp_op_records_add(SpOpRecords *records, SpOpRecord record)
{
    if (records->count == records->capacity) {
        records->capacity = MAX(records->capacity * 2, 256);
        records->items = g_renew(SpOpRecord, records->items, records->capacity);
    }
    records->items[records->count++] = record;
}

void sp_op_records_append(SpOpRecords *records, const SpOpRecords *from)
{
    g_autofree uint32_t *names = g_new(uint32_t, from->names.count);
    for (uint32_t id = 0; id < from->names.count; id++)
        names[id] = sp_strings_add_interned(&records->names, &from->names.items[id]);
    for (size_t i = 0; i < from->count; i++) {
        SpOpRecord record = from->items[i];
        record.device = names[record.device];
        record.node = names[record.node];
        record.op = names[record.op];
        record.file = names[record.file];
        sp_op_records_add(records, record);
    }
}

void sp_op_records_clear(SpOpRecords *records)
{
    g_free(records->items);
    sp_strings_clear(&records->names);
    *records = (SpOpRecords){0};
}
