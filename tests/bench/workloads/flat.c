// about: 2,000 small functions of which none is hot, on many call paths, as in a server
// flags: -O2
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 2000, WORDS = 4096, REQUESTS = 400, DEPTH = 9 };

typedef uint32_t step(uint32_t value, int depth);

static step *const steps[FUNCTIONS];
static uint32_t words[WORDS];

// Each function does a little work of its own length, and calls two of its four callees.
#define BODY(number)                                                                               \
    for (int turn = 0; turn < 4 + (number) % 13; turn++)                                           \
        value = value * 1664525 + words[value >> 20] + (number);                                   \
    if (depth > 0)                                                                                 \
        value += steps[((number)*7 + (value >> 31)) % FUNCTIONS](value, depth - 1);                \
    if (depth > 1)                                                                                 \
        value ^= steps[((number)*11 + (depth & 1)) % FUNCTIONS](value, depth - 2);                 \
    return words[value % WORDS] = value;

// clang-format off
#define TEN(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7) m(p##8) m(p##9)
#define HUNDRED(m, p) TEN(m, p##0) TEN(m, p##1) TEN(m, p##2) TEN(m, p##3) TEN(m, p##4) \
    TEN(m, p##5) TEN(m, p##6) TEN(m, p##7) TEN(m, p##8) TEN(m, p##9)
#define THOUSAND(m, p) HUNDRED(m, p##0) HUNDRED(m, p##1) HUNDRED(m, p##2) HUNDRED(m, p##3) \
    HUNDRED(m, p##4) HUNDRED(m, p##5) HUNDRED(m, p##6) HUNDRED(m, p##7) HUNDRED(m, p##8) \
    HUNDRED(m, p##9)
#define EACH(m) THOUSAND(m, 1) THOUSAND(m, 2)
#define DEFINE(number) static uint32_t step##number(uint32_t value, int depth) { BODY(number) }
#define ADDRESS(number) step##number,
EACH(DEFINE)
static step *const steps[FUNCTIONS] = {EACH(ADDRESS)};
// clang-format on

int main(int argc, char **argv)
{
    uint32_t value = 1;
    for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1; rounds > 0; rounds--)
        for (uint32_t request = 0; request < REQUESTS; request++)
            value += steps[request % 16](value + request, DEPTH);
    printf("%u\n", value);
}
