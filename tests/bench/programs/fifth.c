// flags: -O2
// fifth ROUNDS STEPS PERCENT [TENTH]: `fifth` has that much of the time, and does PERCENT more
// work. `small` has a tenth, and does TENTH percent more. STEPS sets the length of a call, and so
// whether calls are timed or their times come from samples.
#include "../workloads/known.h"

enum { STEPS_A_ROUND = 100000 };

#define PART(name)                                                                                 \
    uint64_t name(uint64_t value, long steps);                                                     \
    MEASURED uint64_t name(uint64_t value, long steps)                                             \
    {                                                                                              \
        return work(value, steps);                                                                 \
    }

PART(fifth)
PART(large)
PART(medium)
PART(small)
PART(least)

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        return 2;
    long steps = strtol(argv[2], NULL, 10);
    long percent = strtol(argv[3], NULL, 10);
    long tenth = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
    uint64_t value = 1;
    for (long turns = rounds_from(argc, argv) * (STEPS_A_ROUND / steps); turns > 0; turns--) {
        value = fifth(value, steps + steps * percent / 100);
        value = large(value, 2 * steps);
        value = medium(value, steps * 5 / 4);
        value = small(value, steps * (100 + tenth) / 200);
        value = least(value, steps / 4);
    }
    return print_result(value);
}
