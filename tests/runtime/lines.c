// One function whose time is split about 1 to 3 between two lines, the second in libc.
#include "../programs/scenario.h"

#define SPIN(turns)                                                                                \
    for (long left = (turns); left > 0; left--)                                                    \
    __asm__ volatile("" : "+r"(left))

KEEP void two_lines(void)
{
    static volatile double large = 1e300;
    char text[400];
    int64_t own = 0, library = 0;
    // Rounds of uneven length, so that they cannot keep step with the sampler.
    for (int round = 0; own + library < stretched(800) * INT64_C(1000000); round++) {
        const int64_t start = thread_ns();
        SPIN(200000 + round % 17 * 30000); // the line of its own
        const int64_t middle = thread_ns();
        while (thread_ns() - middle < 3 * (middle - start))
            for (int i = 0; i < 20; i++)
                snprintf(text, sizeof text, "%f", large); // the line in libc
        own += middle - start;
        library += thread_ns() - middle;
    }
    state_truth("two_lines", own + library);
}

int main(void)
{
    two_lines();
}
