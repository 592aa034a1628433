#include "tools/report/load/places.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/text.h"
#include "tools/common/filter.h"
#include "tools/common/terminal.h"

// Batches are large, since addr2line reads the debug information afresh for each.
enum { BATCH = 20000, ADDRESS_SIZE = sizeof "0x0123456789abcdef" };

void places_want(struct places *places, uint64_t address)
{
    TABLE_ENSURE(places->wanted, KEY(address), .address = address);
}

// `position` is "file:line", perhaps with " (discriminator 2)"; unknown parts are question marks.
static void add_frame(struct places *places, const char *symbol, char *position)
{
    char *colon = strrchr(position, ':');
    uint64_t line = colon ? strtoull(colon + 1, NULL, 10) : 0;
    if (colon)
        *colon = '\0';
    bool known = *position && !mcx_same(position, "??");
    TABLE_APPEND(places->frames, intern(symbol), known ? intern(position) : NULL, known ? line : 0);
}

// Takes the next position off the answer. A file's name may hold line breaks.
static char *take_position(char **answer)
{
    char *position = *answer;
    for (char *line; (line = strsep(answer, "\n")) && *answer; (*answer)[-1] = '\n')
        if (fnmatch("*:@(+([0-9])|[?])?( [(]discriminator +([0-9])[)])", line, FNM_EXTMATCH) == 0)
            break;
    return position;
}

// Each address is echoed on a line of its own, and each of its frames is a symbol and a position.
static void parse_answer(struct places *places, char *answer)
{
    struct place *place = NULL;
    for (char *line; (line = strsep(&answer, "\n")) && answer;) {
        if (mcx_after(line, "0x")) {
            size_t row = table_find(&places->wanted.any, KEY(strtoull(line, NULL, 16)));
            place = row == NO_ROW ? NULL : &places->wanted.rows[row];
            if (place)
                *place = (struct place){place->address, places->frames.count, 0};
        } else if (place) {
            add_frame(places, line, take_position(&answer));
            place->count++;
        }
    }
}

static bool ask(struct places *places, const char *file, const char *tool, struct mcx_error *error)
{
    SCOPED char *question = xcalloc(BATCH + 1, ADDRESS_SIZE);
    SCOPED char *option = xformat("--exe=%s", file); // as a word of its own, @NAME names options
    bool answered = true;
    for (size_t done = places->asked; answered && done < places->wanted.count;) {
        progress_show("looking up lines in", file, done, places->wanted.count);
        char *end = question;
        for (size_t i = 0; i < BATCH && done < places->wanted.count; i++)
            end += snprintf(end, ADDRESS_SIZE + 1, "0x%" PRIx64 "\n",
                            places->wanted.rows[done++].address);
        const char *const argv[] = {tool, "-a", "-f", "-i", option, NULL};
        SCOPED char *answer = filter_run(argv, question, error);
        answered = answer != NULL;
        parse_answer(places, answer);
    }
    progress_clear();
    return answered;
}

bool places_have_lines(const struct places *places)
{
    EACH (frame, places->frames)
        if (frame->line)
            return true;
    return false;
}

bool places_look_up(struct places *places, const char *file, const char *tool,
                    struct mcx_error *error)
{
    if (tool)
        return ask(places, file, tool, error);
    // llvm-addr2line succeeds even where it cannot read the debug information.
    bool answered = ask(places, file, "llvm-addr2line", error);
    return places_have_lines(places) || ask(places, file, "addr2line", error) || answered;
}

size_t places_get(const struct places *places, uint64_t address, const struct source_frame **frames)
{
    size_t row = table_find(&places->wanted.any, KEY(address));
    if (row == NO_ROW || places->wanted.rows[row].count == 0)
        return 0;
    *frames = &places->frames.rows[places->wanted.rows[row].first];
    return places->wanted.rows[row].count;
}
