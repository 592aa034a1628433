// No registers, stack or unwind table make a walk fault, even while another thread unmaps what they
// point at. Usage: unwinder [SECONDS SEED]. With no arguments, it runs the same rounds every time.
#include "libmcount/code/modules.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/track/creation.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/unwind.h"
#include "tests/unit/support.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = MCX_ARCH_PAGE_SIZE, STACK_SIZE = 2 * PAGE, WORDS = STACK_SIZE / MCX_WORD };
enum { ROUNDS = 150, WALKS = 400, MOST_DAMAGE = 60, LONGEST_BACKTRACE = 16 };

static uint64_t seed = 1;
static time_t deadline;
static uintptr_t *stack; // between pages that cannot be read
static char *flickering; // a page that comes and goes
static uintptr_t trampoline;
static bool finished;

static void *between_guards(size_t size)
{
    char *pages =
        mmap(NULL, size + 2 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + PAGE, size, PROT_READ | PROT_WRITE), 0);
    return pages + PAGE;
}

static void *flicker(void *unused)
{
    for (unsigned turn = 0; !MCX_LOAD(finished); turn++) {
        mprotect(flickering, PAGE, turn % 2 ? PROT_READ : PROT_NONE);
        if (turn % 9 == 0)
            usleep(100);
    }
    return unused;
}

static void note_trampoline(int signal)
{
    (void)signal;
    trampoline = mcx_arch_plain_address((uintptr_t)__builtin_return_address(0));
}

static uintptr_t function_start(const struct mcx_module *module)
{
    const struct mcx_fde_index *index = &module->unwind;
    return index->base +
           (uintptr_t)(intptr_t)index->places[random_below(&seed, index->count)].start;
}

static uintptr_t random_word(void)
{
    switch (random_below(&seed, 16)) {
    case 0:
        return (uintptr_t)random_size(&seed, 64);
    case 1:
        return -(uintptr_t)random_size(&seed, 16);
    case 2:
        return (uintptr_t)flickering + MCX_WORD * random_below(&seed, 64);
    case 3:
        return trampoline;
    case 4:
        return MCX_ARCH_HAS_PG ? (uintptr_t)mcx_trampolines + random_size(&seed, 20) : 0;
    case 5:
    case 6:
    case 7:
        return (uintptr_t)stack + MCX_WORD * (random_below(&seed, WORDS + 64) - 32);
    case 8:
    case 9:
        return function_start(mcx_module_at((uintptr_t)stdin)) + (uintptr_t)random_size(&seed, 8);
    default:
        return function_start(mcx_executable) + (uintptr_t)random_size(&seed, 8);
    }
}

// This program's own unwind table and its index, made writable.
static struct mcx_range open_tables(void)
{
    const struct mcx_fde_index *index = &mcx_executable->unwind;
    struct mcx_range tables = {index->base, (uintptr_t)(index->places + index->count)};
    for (size_t i = 0; i < index->count; i++) {
        const uintptr_t entry = index->base + (uintptr_t)(intptr_t)index->places[i].entry;
        tables = (struct mcx_range){(uintptr_t)mcx_min(tables.start, entry),
                                    (uintptr_t)mcx_max(tables.end, entry)};
    }
    const uintptr_t first = tables.start & -(uintptr_t)getpagesize();
    assert_int_equal(
        mprotect((void *)first, tables.end - first, PROT_READ | PROT_WRITE | PROT_EXEC), 0);
    return tables;
}

// Returns how many functions it has met.
static unsigned walk_once(const struct mcx_thread *thread)
{
    struct mcx_function *functions[LONGEST_BACKTRACE];
    uintptr_t return_addresses[LONGEST_BACKTRACE];
    struct mcx_backtrace backtrace = {.functions = functions,
                                      .capacity = LONGEST_BACKTRACE,
                                      .return_addresses = return_addresses};
    struct mcx_sighting sighting = {.where = MCX_IN_PROGRAM};
    struct mcx_registers registers = {random_word(), random_word(), random_word(), random_word()};
    // A thread's own stack is not unmapped under it.
    if (random_below(&seed, 8) || registers.sp - (uintptr_t)flickering < PAGE)
        registers.sp = (uintptr_t)&stack[random_below(&seed, WORDS)];
    const enum mcx_unwind_start start = (enum mcx_unwind_start)random_below(&seed, 3);
    mcx_unwind(thread, &registers, start, &backtrace, start == MCX_FROM_SAMPLE ? &sighting : NULL);
    assert_in_range(backtrace.count, 0, LONGEST_BACKTRACE);
    return backtrace.count;
}

// The damage is undone by doing it again.
static void damage(struct mcx_range tables, uint64_t choice)
{
    for (size_t left = random_below(&choice, MOST_DAMAGE); left > 0; left--) {
        uint8_t *byte = (uint8_t *)tables.start + random_below(&choice, tables.end - tables.start);
        *byte ^= (uint8_t)random_size(&choice, 8);
    }
}

TEST(no_walk_faults)
{
    if (!MCX_ARCH_HAS_PG)
        skip();
    struct mcx_thread *thread = mcx_thread_new();
    const struct mcx_range tables = open_tables();
    stack = between_guards(STACK_SIZE);
    flickering = between_guards(PAGE);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_trampoline}, NULL);
    assert_int_equal(raise(SIGUSR1), 0);
    for (int i = 0; i < 200; i++) {
        struct mcx_function *function = mcx_function_for(function_start(mcx_executable), false);
        assert_non_null(function);
        mcx_trampoline_for(function_start(mcx_executable) + 5, function);
    }
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, flicker, NULL), 0);

    uint64_t rounds = 0, met = 0;
    for (; rounds < ROUNDS || time(NULL) < deadline; rounds++) {
        for (size_t i = 0; i < WORDS; i++)
            stack[i] = random_word();
        MCX_OWN(thread, stack)->jumped = rounds % 2;
        const uint64_t choice = random_bits(&seed);
        damage(tables, choice);
        for (int i = 0; i < WALKS; i++)
            met += walk_once(thread);
        damage(tables, choice);
    }
    MCX_STORE(finished, true);
    assert_int_equal(pthread_join(other, NULL), 0);
    print_message("%ju walks met %ju functions\n", (uintmax_t)rounds * WALKS, (uintmax_t)met);
    assert_true(met > rounds * WALKS / 20);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_walk_faults)};
    if (count == 3) {
        deadline = time(NULL) + strtol(arguments[1], NULL, 10);
        seed = strtoull(arguments[2], NULL, 10);
    }
    print_message("seed %ju\n", (uintmax_t)seed);
    mcx_modules_start();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
