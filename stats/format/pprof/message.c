#include "stats/format/pprof/message.h"

#include <inttypes.h>

#include "stats/format/limits.h"

#define MAX_DECODED_MIB 512
#define MAX_INLINED 1024
#define MALLOC_OVERHEAD 24
#define DAMAGED "; the file is damaged or cut short"

#define WIRE_TYPE_BITS 3
#define LAST_TABLE_FIELD 6 /* fields 1 to 6 are messages or strings */
#define LAST_FIELD 15

static bool take_varint(SpSpan *rest, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; rest->length && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)rest->data[0];
        *rest = sp_span_skip(*rest, 1);
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

bool sp_pprof_is_encoded(SpSpan head)
{
    SpSpan rest = head;
    uint64_t tag;
    uint64_t value;
    unsigned n_fields = 0;
    bool has_table = false;
    while (take_varint(&rest, &tag) && take_varint(&rest, &value)) {
        uint64_t field = tag >> WIRE_TYPE_BITS;
        uint64_t type = tag & ((1U << WIRE_TYPE_BITS) - 1);
        bool has_length = type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
        bool is_number = type == PROTOBUF_C_WIRE_TYPE_VARINT && field > LAST_TABLE_FIELD;
        if (field == 0 || field > LAST_FIELD || !(has_length || is_number))
            return false;
        if (has_length && value > rest.length)
            break;
        rest = sp_span_skip(rest, has_length ? value : 0);
        n_fields++;
        has_table |= field > 1 && field <= LAST_TABLE_FIELD; /* a Perfetto trace is all field 1 */
    }
    return n_fields > 1 && has_table && sp_span_is_binary(head);
}

SpSpan sp_pprof_text(const SpPprof *pprof, int64_t index)
{
    if (index < 0 || (uint64_t)index >= pprof->fields->n_strings)
        return sp_span_of("");
    ProtobufCBinaryData bytes = pprof->fields->strings[index];
    SpSpan text = {(const char *)bytes.data, bytes.len};
    return bytes.len ? sp_span_take(&text, '\0') : sp_span_of("");
}

static bool check_text(const SpPprof *pprof, int64_t index, GError **error)
{
    if (index >= 0 && (uint64_t)index < pprof->fields->n_strings)
        return true;
    return sp_fail(error, "string %" PRId64 " is not in the string table" DAMAGED, index);
}

static bool define(SpIntMap *ids, const char *kind, uint64_t id, size_t index, GError **error)
{
    if (sp_int_map_add(ids, id, (uint32_t)index) == index)
        return true;
    return sp_fail(error,
                   "%s %" PRIu64 " is defined twice; if this is several profiles joined together, "
                   "give them as separate files",
                   kind, id);
}

static bool check_id(const SpIntMap *ids, const char *kind, uint64_t id, GError **error)
{
    if (sp_int_map_find(ids, id) != SP_NO_INDEX)
        return true;
    return sp_fail(error, "%s %" PRIu64 " is used but not defined" DAMAGED, kind, id);
}

static bool index_code(SpPprof *pprof, GError **error)
{
    const Sp__Pprof__Profile *fields = pprof->fields;
    for (size_t i = 0; i < fields->n_mappings; i++)
        sp_int_map_add(&pprof->mappings, fields->mappings[i]->id, (uint32_t)i);
    for (size_t i = 0; i < fields->n_functions; i++) {
        const Sp__Pprof__Function *function = fields->functions[i];
        if (!define(&pprof->functions, "function", function->id, i, error) ||
            !check_text(pprof, function->name, error) || !check_text(pprof, function->file, error))
            return false;
    }
    for (size_t i = 0; i < fields->n_locations; i++) {
        const Sp__Pprof__Location *location = fields->locations[i];
        if (!define(&pprof->locations, "location", location->id, i, error) ||
            !sp_within_limit(location->n_lines, MAX_INLINED, "functions inlined in one place",
                             error))
            return false;
        for (size_t j = 0; j < location->n_lines; j++) {
            uint64_t id = location->lines[j]->function_id;
            if (id && !check_id(&pprof->functions, "function", id, error))
                return false;
        }
    }
    return true;
}

static bool check_samples(const SpPprof *pprof, GError **error)
{
    const Sp__Pprof__Profile *fields = pprof->fields;
    if (fields->n_metrics > SP_MAX_METRICS)
        return sp_fail(error, "more than the limit of %d sample types", SP_MAX_METRICS);
    for (size_t i = 0; i < fields->n_metrics; i++) {
        if (!check_text(pprof, fields->metrics[i]->name, error) ||
            !check_text(pprof, fields->metrics[i]->unit, error))
            return false;
    }
    for (size_t i = 0; i < fields->n_samples; i++) {
        const Sp__Pprof__Sample *sample = fields->samples[i];
        if (sample->n_costs != fields->n_metrics || sample->n_costs == 0)
            return sp_fail(error, "sample %zu has %zu values for %zu sample types" DAMAGED, i + 1,
                           sample->n_costs, fields->n_metrics);
        for (size_t j = 0; j < sample->n_location_ids; j++) {
            if (!check_id(&pprof->locations, "location", sample->location_ids[j], error))
                return false;
        }
    }
    return true;
}

/* Two bytes of a file can ask for a whole message, so decoding has a budget. */
static void *allocate(void *n_spent, size_t size)
{
    *(size_t *)n_spent += size + MALLOC_OVERHEAD;
    return *(size_t *)n_spent >> 20 < MAX_DECODED_MIB ? malloc(size) : NULL;
}

static void release(void *n_spent G_GNUC_UNUSED, void *memory)
{
    free(memory);
}

bool sp_pprof_decode(SpPprof *pprof, SpSpan bytes, GError **error)
{
    size_t n_spent = 0;
    ProtobufCAllocator allocator = {allocate, release, &n_spent};
    pprof->fields =
        sp__pprof__profile__unpack(&allocator, bytes.length, (const uint8_t *)bytes.data);
    if (n_spent >> 20 >= MAX_DECODED_MIB)
        return sp_fail(error, "decoding this takes more than the limit of %d MiB", MAX_DECODED_MIB);
    if (!pprof->fields)
        return sp_fail(error, "not a valid pprof message" DAMAGED);
    return index_code(pprof, error) && check_samples(pprof, error);
}

void sp_pprof_clear(SpPprof *pprof)
{
    if (pprof->fields)
        sp__pprof__profile__free_unpacked(pprof->fields, NULL);
    sp_int_map_clear(&pprof->mappings);
    sp_int_map_clear(&pprof->locations);
    sp_int_map_clear(&pprof->functions);
}
