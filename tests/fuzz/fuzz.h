// What the libFuzzer targets share. `make fuzz` builds and runs them.
#ifndef MCX_TESTS_FUZZ_H
#define MCX_TESTS_FUZZ_H

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "tools/check/checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Whatever a reader accepts, the checks must survive, and explain each alarm.
static inline void check_everything(struct input *input)
{
    static struct symbol functions[] = {{"main", 0x1000, 0x200, false, false},
                                        {"step.isra.0", 0x1200, 0x200, true, true}};
    if (!input->has_program)
        input->program = (struct binary){.elf.word = 8, .symbols = {functions, 2, false}};
    input->companion_path = (char *)"gmon.out.mcx";
    struct findings findings = {0};
    check_profile(&findings, input, NULL, input->companion.run.id ? 0 : 1.5);
    for (size_t i = 0; i < findings.count; i++) {
        const struct finding *finding = &findings.items[i];
        assert(finding->severity < SEVERITY_WARNING || (finding->cause && finding->fix));
    }
    findings_free(&findings);
}

#endif
