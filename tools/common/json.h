// Writes JSON that stays valid whatever bytes it is given, and is safe inside an HTML <script>.
//
// Every call takes the member's key, which is NULL inside an array and for the outermost value.
#ifndef MCX_TOOLS_JSON_H
#define MCX_TOOLS_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Start one as `struct json json = {.out = stdout, .indent_depth = 2}`.
struct json {
    FILE *out;
    unsigned indent_depth; // containers down to this depth put each member on its own line
    unsigned depth;
    bool has_member;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

// This loop writes an array with one object for each row, and its body writes the object's members.
// The body must not break out of it.
#define JSON_ROWS(json, key, row, rows, count)                                                     \
    for (__typeof__(*(rows)) *(row) = (rows);                                                      \
         json_next_row(json, key, (size_t)((row) - (rows)), count); (row)++)
bool json_next_row(struct json *json, const char *key, size_t index, size_t count);
void json_strings(struct json *json, const char *key, const char *const *texts, size_t count);

// Invalid UTF-8 becomes U+FFFD, and NULL becomes null.
void json_string(struct json *json, const char *key, const char *text);
void json_uint(struct json *json, const char *key, uint64_t value);
// Null unless it is `known`.
void json_uint_if(struct json *json, const char *key, bool known, uint64_t value);
void json_int(struct json *json, const char *key, int64_t value);
// Infinities and NaN become null.
void json_double(struct json *json, const char *key, double value);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

#endif
