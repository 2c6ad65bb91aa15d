/* This uses simdjson's On Demand interface, as that hands over numbers as they were written. */
#include "util/json_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace json = simdjson::ondemand;

struct SpJsonParser {
    json::parser simd;
    std::vector<char> source; /* the text in brackets, and simdjson's padding */
    std::vector<char> texts;  /* no longer than the source, so it never moves during a parse */
    std::vector<SpJson> nodes;
};

namespace
{

bool skip_digits(std::string_view &text)
{
    size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9')
        count++;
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

    const char *keep(std::string_view text)
    {
        char *copy = static_cast<char *>(memcpy(spare, text.data(), text.size()));
        copy[text.size()] = '\0';
        spare += text.size() + 1;
        return copy;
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
            if (std::move(result).get(item) || !add(item, nullptr, depth + 1))
                return false;
            nodes[index].length++;
        }
        return true;
    }

    /* Few keys have an escape, and the others are copied more quickly than simdjson unescapes. */
    const char *keep_key(json::field &field)
    {
        const char *start = field.key().raw();
        size_t length = 0;
        for (; start[length] != '"' && start[length] != '\\'; length++)
            spare[length] = start[length];
        if (start[length] == '"') {
            spare[length] = '\0';
            return std::exchange(spare, spare + length + 1);
        }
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

    bool fill_scalar(json::value &value, std::string_view token, SpJson &node)
    {
        const char *place = token.data();
        if (token[0] == '"') {
            node.kind = SP_JSON_STRING;
            if (value.get_string().get(token))
                return fail(SP_JSON_INVALID, place);
        } else {
            while (token.size() > 1 && (token.back() == ' ' || token.back() == '\n' ||
                                        token.back() == '\t' || token.back() == '\r'))
                token.remove_suffix(1);
            if (is_number(token))
                node.kind = SP_JSON_NUMBER;
            else if (token == "true" || token == "false")
                node.kind = SP_JSON_BOOL;
            else if (token != "null")
                return fail(SP_JSON_INVALID, place);
        }
        node.text = keep(token);
        node.length = static_cast<uint32_t>(token.size());
        return true;
    }

    bool add(json::value &value, const char *key, unsigned depth)
    {
        std::string_view token = value.raw_json_token();
        size_t index = nodes.size();
        if (token.empty() || token.data() >= source_end)
            return false;
        if (index > SP_JSON_MAX_VALUES)
            return fail(SP_JSON_TOO_MANY, token.data());
        SpJson &node = nodes.emplace_back();
        node = {key, nullptr, 0, 1, line_of(token.data()), SP_JSON_NULL};
        if (token[0] != '[' && token[0] != '{')
            return fill_scalar(value, token, node);

        if (depth > SP_JSON_MAX_DEPTH)
            return fail(SP_JSON_TOO_DEEP, token.data());
        bool is_array = token[0] == '[';
        node.kind = is_array ? SP_JSON_ARRAY : SP_JSON_OBJECT;
        bool added = is_array ? add_items(value, index, depth) : add_members(value, index, depth);
        nodes[index].n_nodes = static_cast<uint32_t>(nodes.size() - index);
        return added;
    }
};

SpJsonParse parse(SpJsonParser &parser, std::string_view text, uint32_t line)
{
    size_t length = text.size() + 2;
    if (parser.texts.size() < length) {
        parser.source.resize(length + simdjson::SIMDJSON_PADDING);
        parser.texts.resize(length);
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
