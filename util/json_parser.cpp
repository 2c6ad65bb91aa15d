/* This uses simdjson's On Demand interface, as that hands over numbers as they were written. */
#include "util/json_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "util/scan.h"

namespace json = simdjson::ondemand;

struct SpJsonParser {
    json::parser simd;
    std::vector<char> source; /* the text in brackets, and simdjson's padding */
    std::vector<char> texts;  /* no longer than the source, so it never moves during a parse */
    std::vector<SpJson> nodes;
};

namespace
{

/* Like everything here that reads 16 bytes at a time, this relies on the padding. */
SpBytes16 load(const char *text)
{
    SpBytes16 bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

bool skip_digits(std::string_view &text)
{
    size_t count = 0;
    for (unsigned run = 16; run == 16; count += run)
        run = sp_leading_zero_bytes((SpBytes16)(load(text.data() + count) - '0' > 9));
    text.remove_prefix(count);
    return count > 0;
}

bool skip(std::string_view &text, char wanted)
{
    bool is_next = !text.empty() && text[0] == wanted;
    text.remove_prefix(is_next);
    return is_next;
}

bool is_number(std::string_view text)
{
    skip(text, '-');
    if (!skip_digits(text))
        return text == "NaN" || text == "Infinity";
    if (skip(text, '.') && !skip_digits(text))
        return false;
    if (skip(text, 'e') || skip(text, 'E')) {
        if (!skip(text, '-'))
            skip(text, '+');
        return skip_digits(text) && text.empty();
    }
    return text.empty();
}

/* Each method that can fail returns false, and leaves the cause in `status`. */
struct Builder {
    std::vector<SpJson> &nodes;
    char *spare;
    const char *source_end;
    const char *line_end; /* of the line numbered `line` */
    uint32_t line;
    SpJsonStatus status = SP_JSON_INVALID;
    const char *fault = nullptr;

    uint32_t line_of(const char *place)
    {
        for (; line_end < place; line++) {
            const void *next =
                memchr(line_end + 1, '\n', static_cast<size_t>(source_end - line_end - 1));
            line_end = next ? static_cast<const char *>(next) : source_end;
        }
        return line;
    }

    /* Ends the text that has been copied to `spare`. */
    const char *keep(size_t length)
    {
        spare[length] = '\0';
        return std::exchange(spare, spare + length + 1);
    }

    const char *keep(std::string_view text)
    {
        for (size_t at = 0; at < text.size(); at += 16)
            memcpy(spare + at, text.data() + at, 16);
        return keep(text.size());
    }

    /* Copies a string up to its closing quote or first escape. Few have an escape, and this is
     * much quicker than simdjson's unescaping. */
    size_t copy_plain(const char *text)
    {
        size_t length = 0;
        for (unsigned run = 16; run == 16; length += run) {
            SpBytes16 bytes = load(text + length);
            memcpy(spare + length, &bytes, sizeof bytes);
            run = sp_leading_zero_bytes((SpBytes16)((bytes == '"') | (bytes == '\\')));
        }
        return length;
    }

    bool fail(SpJsonStatus cause, const char *place)
    {
        status = cause;
        fault = place;
        return false;
    }

    bool add_items(json::value &value, size_t index, unsigned depth)
    {
        json::array array;
        if (value.get_array().get(array))
            return false;
        for (auto result : array) {
            json::value item;
            if (result.get(item) || !add(item, nullptr, depth + 1))
                return false;
            nodes[index].length++;
        }
        return true;
    }

    const char *keep_key(json::field &field)
    {
        const char *start = field.key().raw();
        size_t length = copy_plain(start);
        if (start[length] == '"')
            return keep(length);
        std::string_view key;
        return field.unescaped_key().get(key) ? nullptr : keep(key);
    }

    bool add_members(json::value &value, size_t index, unsigned depth)
    {
        json::object object;
        if (value.get_object().get(object))
            return false;
        for (auto result : object) {
            json::field field;
            if (std::move(result).get(field))
                return false;
            const char *key = keep_key(field);
            if (!key || !add(field.value(), key, depth + 1))
                return false;
            nodes[index].length++;
        }
        return true;
    }

    bool fill_string(json::value &value, const char *start, SpJson &node)
    {
        std::string_view text{start, copy_plain(start)};
        bool is_plain = start[text.size()] == '"';
        if (is_plain ? value.get_raw_json_string().error() : value.get_string().get(text))
            return fail(SP_JSON_INVALID, start);
        node.kind = SP_JSON_STRING;
        node.text = is_plain ? keep(text.size()) : keep(text);
        node.length = static_cast<uint32_t>(text.size());
        return true;
    }

    bool fill_word(std::string_view word, SpJson &node)
    {
        while (word.size() > 1 && sp_is_blank(word.back()))
            word.remove_suffix(1);
        if (is_number(word))
            node.kind = SP_JSON_NUMBER;
        else if (word == "true" || word == "false")
            node.kind = SP_JSON_BOOL;
        else if (word != "null")
            return fail(SP_JSON_INVALID, word.data());
        node.text = keep(word);
        node.length = static_cast<uint32_t>(word.size());
        return true;
    }

    [[gnu::noinline]] bool fill_container(json::value &value, const char *start, unsigned depth)
    {
        if (depth > SP_JSON_MAX_DEPTH)
            return fail(SP_JSON_TOO_DEEP, start);
        size_t index = nodes.size() - 1;
        bool is_array = *start == '[';
        nodes[index].kind = is_array ? SP_JSON_ARRAY : SP_JSON_OBJECT;
        bool added = is_array ? add_items(value, index, depth) : add_members(value, index, depth);
        nodes[index].n_nodes = static_cast<uint32_t>(nodes.size() - index);
        return added;
    }

    [[gnu::always_inline]] bool add(json::value &value, const char *key, unsigned depth)
    {
        std::string_view token = value.raw_json_token();
        if (token.empty() || token.data() >= source_end)
            return false;
        if (nodes.size() > SP_JSON_MAX_VALUES)
            return fail(SP_JSON_TOO_MANY, token.data());
        SpJson &node = nodes.emplace_back();
        node = {key, nullptr, 0, 1, line_of(token.data()), SP_JSON_NULL};
        if (token[0] == '"')
            return fill_string(value, token.data() + 1, node);
        if (token[0] == '[' || token[0] == '{')
            return fill_container(value, token.data(), depth);
        return fill_word(token, node);
    }
};

SpJsonParse parse(SpJsonParser &parser, std::string_view text, uint32_t line)
{
    size_t length = text.size() + 2;
    if (parser.source.size() < length + simdjson::SIMDJSON_PADDING) {
        parser.source.resize(length + simdjson::SIMDJSON_PADDING);
        parser.texts.resize(length + simdjson::SIMDJSON_PADDING);
    }
    char *source = parser.source.data();
    source[0] = '[';
    *std::copy(text.begin(), text.end(), source + 1) = ']';
    source[length] = '\0';
    parser.nodes.clear();

    json::document document;
    json::value root;
    auto refusal = parser.simd.iterate(source, length, parser.source.size()).get(document);
    if (refusal || document.get_value().get(root))
        return {refusal == simdjson::MEMALLOC ? SP_JSON_NO_MEMORY : SP_JSON_INVALID, nullptr, 0};

    /* The opening bracket stands for the end of the line before the text. */
    Builder builder{parser.nodes, parser.texts.data(), source + length, source, line - 1};
    bool added = builder.add(root, nullptr, 0);
    const char *place = source + length;
    bool is_at_end = document.current_location().get(place) != simdjson::SUCCESS;
    if (added && is_at_end)
        return {SP_JSON_PARSED, parser.nodes.data(), 0};
    ptrdiff_t fault = (builder.fault ? builder.fault : place) - (source + 1);
    return {builder.status, nullptr,
            std::min(static_cast<size_t>(std::max<ptrdiff_t>(fault, 0)), text.size())};
}

} // namespace

SpJsonParser *sp_json_parser_new(void)
{
    return new SpJsonParser;
}

void sp_json_parser_free(SpJsonParser *parser)
{
    delete parser;
}

SpJsonParse sp_json_parse(SpJsonParser *parser, const char *text, size_t length, uint32_t line)
{
    try {
        return parse(*parser, {text, length}, line);
    } catch (const std::bad_alloc &) {
        return {SP_JSON_NO_MEMORY, nullptr, 0};
    }
}
