#include "tools/common/json.h"

#include <inttypes.h>
#include <math.h>

#include "tools/common/terminal.h"

// Write errors stay in the stream, for finish_output to find.
static void put(struct json *json, const char *text)
{
    (void)fputs(text, json->out);
}

static void put_quoted(struct json *json, const char *text)
{
    const char *plain = text;
    put(json, "\"");
    while (*text) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        bool quoted = length && (code == '"' || code == '\\');
        if (length && !quoted && code != '<' && !utf8_is_control(code)) {
            text += length;
            continue;
        }
        (void)fwrite(plain, 1, (size_t)(text - plain), json->out);
        if (quoted)
            (void)fprintf(json->out, "\\%c", *text);
        else
            (void)fprintf(json->out, "\\u%04" PRIx32, length ? code : 0xfffd);
        plain = text += length ? length : 1;
    }
    put(json, plain);
    put(json, "\"");
}

static void new_line(struct json *json, unsigned depth)
{
    (void)fprintf(json->out, "\n%*s", (int)(2 * depth), "");
}

static void start_member(struct json *json, const char *key)
{
    if (json->has_member)
        put(json, ",");
    if (json->depth > 0 && json->depth <= json->indent_depth)
        new_line(json, json->depth);
    else if (json->has_member && json->indent_depth)
        put(json, " ");
    if (key) {
        put_quoted(json, key);
        put(json, json->indent_depth ? ": " : ":");
    }
    json->has_member = true;
}

static void begin(struct json *json, const char *key, const char *bracket)
{
    start_member(json, key);
    put(json, bracket);
    json->depth++;
    json->has_member = false;
}

static void end(struct json *json, const char *bracket)
{
    if (json->has_member && json->depth <= json->indent_depth)
        new_line(json, json->depth - 1);
    put(json, bracket);
    json->has_member = --json->depth > 0;
    if (json->depth == 0)
        put(json, "\n");
}

void json_begin_object(struct json *json, const char *key)
{
    begin(json, key, "{");
}

void json_end_object(struct json *json)
{
    end(json, "}");
}

void json_begin_array(struct json *json, const char *key)
{
    begin(json, key, "[");
}

void json_end_array(struct json *json)
{
    end(json, "]");
}

bool json_next_row(struct json *json, const char *key, size_t index, size_t count)
{
    if (index == 0)
        json_begin_array(json, key);
    else
        json_end_object(json);
    if (index < count)
        json_begin_object(json, NULL);
    else
        json_end_array(json);
    return index < count;
}

void json_strings(struct json *json, const char *key, const char *const *texts, size_t count)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_string(json, NULL, texts[i]);
    json_end_array(json);
}

void json_string(struct json *json, const char *key, const char *text)
{
    start_member(json, key);
    if (text)
        put_quoted(json, text);
    else
        put(json, "null");
}

void json_uint(struct json *json, const char *key, uint64_t value)
{
    start_member(json, key);
    (void)fprintf(json->out, "%" PRIu64, value);
}

void json_uint_if(struct json *json, const char *key, bool known, uint64_t value)
{
    if (known)
        json_uint(json, key, value);
    else
        json_null(json, key);
}

void json_int(struct json *json, const char *key, int64_t value)
{
    start_member(json, key);
    (void)fprintf(json->out, "%" PRId64, value);
}

void json_double(struct json *json, const char *key, double value)
{
    start_member(json, key);
    if (isfinite(value))
        (void)fprintf(json->out, "%.12g", value);
    else
        put(json, "null");
}

void json_bool(struct json *json, const char *key, bool value)
{
    start_member(json, key);
    put(json, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    json_string(json, key, NULL);
}
