// The tools' handling of other people's text: JSON, terminals, filters and C++ names.
#include "tests/unit/support.h"

#include <math.h>

#include "tools/common/demangle.h"
#include "tools/common/filter.h"
#include "tools/common/json.h"
#include "tools/common/terminal.h"

static void assert_owned(char *text, const char *expected)
{
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

static char *as_json(const char *text)
{
    char *result;
    size_t size;
    struct json json = {.out = open_memstream(&result, &size)};
    json_string(&json, NULL, text);
    fclose(json.out);
    return result;
}

TEST(json_strings_stay_valid)
{
    assert_owned(as_json("a\"b\\c\n\x7f"), "\"a\\\"b\\\\c\\u000a\\u007f\"");
    assert_owned(as_json("</script>"), "\"\\u003c/script>\"");
    assert_owned(as_json("\xc3\xa9\xf0\x9f\x99\x82"), "\"\xc3\xa9\xf0\x9f\x99\x82\"");
    assert_owned(as_json("\xe2\x80\xa8"), "\"\\u2028\"");
    assert_owned(as_json("cut\xe2\x82"), "\"cut\\ufffd\\ufffd\"");
    assert_owned(as_json("\xc0\xa2"), "\"\\ufffd\\ufffd\"");                       // overlong
    assert_owned(as_json("\xed\xa0\x80"), "\"\\ufffd\\ufffd\\ufffd\"");            // a surrogate
    assert_owned(as_json("\xf4\x90\x80\x80"), "\"\\ufffd\\ufffd\\ufffd\\ufffd\""); // too high
}

TEST(json_nests)
{
    char *result;
    size_t size;
    struct json json = {.out = open_memstream(&result, &size), .indent_depth = 1};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "a");
    json_uint(&json, NULL, UINT64_MAX);
    json_int(&json, NULL, -1);
    json_double(&json, NULL, 0.25);
    json_double(&json, NULL, INFINITY);
    json_begin_object(&json, NULL);
    json_end_object(&json);
    json_end_array(&json);
    json_bool(&json, "b", true);
    json_end_object(&json);
    fclose(json.out);
    assert_owned(result,
                 "{\n  \"a\": [18446744073709551615, -1, 0.25, null, {}],\n  \"b\": true\n}\n");
}

TEST(terminals_get_no_controls)
{
    assert_owned(terminal_safe("caf\xc3\xa9"), "caf\xc3\xa9");
    assert_owned(terminal_safe("\033[2J\r\n"), "\\x1b[2J\\x0d\\x0a");
    assert_owned(terminal_safe("\xc2\x9b\x9b"), "\\xc2\\x9b\\x9b");
}

TEST(a_filter_takes_more_than_a_pipe_holds)
{
    enum { SIZE = 1 << 20 };
    struct mcx_error error;
    char *input = memset(xcalloc(SIZE + 1, 1), 'x', SIZE);
    assert_owned(filter_run((const char *[]){"cat", NULL}, input, &error), input);
    assert_owned(filter_run((const char *[]){"echo", "$HOME;", NULL}, input, &error), "$HOME;\n");
    assert_null(filter_run((const char *[]){"false", NULL}, input, &error));
    assert_contains(error.message, "false failed");
    assert_null(filter_run((const char *[]){"/nonexistent", NULL}, "", &error));
    assert_contains(error.message, "/nonexistent");
    free(input);
}

TEST(only_mangled_names_change)
{
    const char *raw[] = {"f", "_Zbroken", "_ZN1a1bEi", "_Z1fv\nx", "_Z1gv.isra.0"};
    const char *expected[] = {"f", "_Zbroken", "a::b(int)", "_Z1fv\nx", "g() [clone .isra.0]"};
    char *readable[5];
    demangle_all(raw, readable, 5);
    for (size_t i = 0; i < 5; i++)
        assert_owned(readable[i], expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_strings_stay_valid),
        cmocka_unit_test(json_nests),
        cmocka_unit_test(terminals_get_no_controls),
        cmocka_unit_test(a_filter_takes_more_than_a_pipe_holds),
        cmocka_unit_test(only_mangled_names_change),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
