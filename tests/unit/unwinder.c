// The runtime's unwinder agrees with libgcc's. tests/fuzz/unwinder.c shows that it never faults.
#include "libmcount/code/cfi.h"
#include "libmcount/code/modules.h"
#include "tests/unit/support.h"

#include <alloca.h>
#include <execinfo.h>
#include <sys/mman.h>

#define KEEP __attribute__((noinline))

enum { MOST_FRAMES = 128 };

static uint64_t seed = 1;
static void descend(int depth);

static bool step(struct mcx_unwinder *unwinder)
{
    const uintptr_t pc = unwinder->registers.pc - 1;
    const struct mcx_module *module = mcx_module_at(pc);
    struct mcx_fde fde;
    return module && mcx_fde_find(&module->unwind, pc, &fde) && mcx_cfi_step(unwinder, &fde, pc);
}

static KEEP void compare_walks(void)
{
    void *expected[MOST_FRAMES];
    const int count = backtrace(expected, MOST_FRAMES);
    struct mcx_unwinder unwinder = mcx_unwinder_at(&MCX_CALLER_REGISTERS());
    assert_in_range(count, 5, MOST_FRAMES - 1);
    for (int i = 1; i < count; i++) {
        assert_ptr_equal(unwinder.registers.pc, expected[i]);
        assert_int_equal(step(&unwinder), i < count - 1);
        if (i < count - 1 && unwinder.slot)
            assert_ptr_equal(mcx_arch_plain_address(*(uintptr_t *)unwinder.slot), expected[i + 1]);
    }
}

static KEEP void with_large_frame(int depth)
{
    volatile char bytes[70000];
    bytes[0] = 0;
    descend(depth + bytes[0]);
    bytes[1] = 0;
}

static KEEP void with_realigned_frame(int depth)
{
    _Alignas(256) volatile char aligned[8] = {0};
    volatile char *grown = alloca(1 + random_below(&seed, 500));
    descend(depth + (*grown = aligned[0]));
    aligned[1] = *grown;
}

static int compare_by_descending(const void *depth, const void *other)
{
    (void)other;
    descend(*(const int *)depth);
    return 0;
}

static KEEP void through_libc(int depth)
{
    int pair[2] = {depth, depth};
    qsort(pair, 2, sizeof *pair, compare_by_descending);
}

static KEEP void descend(int depth)
{
    static void (*const kinds[])(int) = {with_large_frame, with_realigned_frame, through_libc};
    if (depth == 0)
        compare_walks();
    else
        kinds[random_below(&seed, MCX_COUNT_OF(kinds))](depth - 1);
    __asm__ volatile("");
}

TEST(every_kind_of_frame_is_walked_as_libgcc_does)
{
    if (!MCX_ARCH_HAS_PG)
        skip();
    for (int round = 0; round < 200; round++)
        descend(round % 12);
}

// A copy of this program's own table, between pages that cannot be read.
struct copy {
    struct mcx_contents contents;
    struct mcx_fde_index index;
    uint8_t *bytes;
    size_t size;
};

static void make_copy(struct copy *copy)
{
    enum { GUARD = MCX_ARCH_PAGE_SIZE };
    const struct mcx_fde_index *real = &mcx_executable->unwind;
    uintptr_t end = 0;
    for (size_t i = 0; i < real->count; i++)
        end = (uintptr_t)mcx_max(end, real->base + (uintptr_t)real->places[i].entry);
    copy->size = (end - real->base + GUARD) / GUARD * GUARD;
    uint8_t *pages =
        mmap(NULL, copy->size + 2 * (size_t)GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    copy->bytes = pages + GUARD;
    assert_int_equal(mprotect(copy->bytes, copy->size, PROT_READ | PROT_WRITE), 0);
    memcpy(copy->bytes, (const void *)real->base, end - real->base);

    const uintptr_t start = (uintptr_t)copy->bytes;
    copy->contents = (struct mcx_contents){.range = {start, start + copy->size}};
    copy->index = (struct mcx_fde_index){.contents = &copy->contents};
    assert_true(mcx_contents_identify(&copy->contents, (struct mcx_range){start, start + 64}));
    mcx_fde_index_from_header(&copy->index, start, 12 + 8 * real->count);
    assert_int_equal(copy->index.count, real->count);
}

static uintptr_t start_in(const struct copy *copy, size_t entry)
{
    return copy->index.base + (uintptr_t)(intptr_t)mcx_executable->unwind.places[entry].start;
}

TEST(a_library_that_has_gone_is_not_touched)
{
    struct copy copy;
    struct mcx_fde fde;
    make_copy(&copy);
    assert_true(mcx_fde_find(&copy.index, start_in(&copy, 1), &fde));
    assert_ptr_equal(fde.start, start_in(&copy, 1));
    assert_true(mcx_contents_are_loaded(&copy.contents));

    assert_int_equal(mprotect(copy.bytes, copy.size, PROT_NONE), 0);
    assert_false(mcx_contents_are_loaded(&copy.contents));
    for (size_t i = 0; i < copy.index.count; i++)
        if (mcx_fde_find(&copy.index, start_in(&copy, i), &fde))
            assert_ptr_equal(fde.start, start_in(&copy, i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_frame_is_walked_as_libgcc_does),
        cmocka_unit_test(a_library_that_has_gone_is_not_touched),
    };
    mcx_modules_start();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
