#include "libmcount/base/sort.h"

#include "gmon/pace.h"

typedef uint64_t __attribute__((may_alias, aligned(4))) word;

struct job {
    size_t words; // per element
    mcx_order *order;
};

static word *copy_words(word *to, const word *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
    return to + count;
}

static void merge(const struct job *job, word *to, const word *left, const word *middle,
                  const word *end)
{
    for (const word *right = middle; left < middle || right < end; mcx_steps(1)) {
        bool take_left = right == end || (left < middle && job->order(left, right) <= 0);
        const word **taken = take_left ? &left : &right;
        to = copy_words(to, *taken, job->words);
        *taken += job->words;
    }
}

static bool is_sorted(const char *elements, size_t count, size_t size, mcx_order *order)
{
    for (size_t i = 1; i < count; i++, mcx_steps(1))
        if (order(elements + (i - 1) * size, elements + i * size) > 0)
            return false;
    return true;
}

void mcx_sort_with(void *scratch, void *elements, size_t count, size_t size, mcx_order *order)
{
    if (is_sorted(elements, count, size, order))
        return;
    const struct job job = {size / sizeof(word), order};
    const size_t total = count * job.words;
    word *from = elements;
    word *to = scratch;
    for (size_t run = job.words; run < total; run *= 2) {
        for (size_t start = 0; start < total; start += 2 * run)
            merge(&job, to + start, from + start, from + mcx_min(start + run, total),
                  from + mcx_min(start + 2 * run, total));
        word *merged = to;
        to = from;
        from = merged;
    }
    if (from != elements)
        copy_words(elements, from, total);
}

bool mcx_sort(struct mcx_arena *arena, void *elements, size_t count, size_t size, mcx_order *order)
{
    void *scratch = mcx_arena_take_array(arena, count, size);
    if (scratch)
        mcx_sort_with(scratch, elements, count, size, order);
    return scratch;
}

int mcx_by_first_field(const void *a, const void *b)
{
    return mcx_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}
