// Sorting and searching, since libc's qsort calls malloc. Usable anywhere.
#ifndef MCX_SORT_H
#define MCX_SORT_H

#include "libmcount/base/arena.h"

typedef int mcx_order(const void *a, const void *b);

// A stable sort of elements whose size is a multiple of eight. False if memory ran out.
bool mcx_sort(struct mcx_arena *arena, void *elements, size_t count, size_t size, mcx_order *order);

// The same, with room for as many elements again in `scratch`.
void mcx_sort_with(void *scratch, void *elements, size_t count, size_t size, mcx_order *order);

// The index of the first element that is not before `key`.
MCX_INLINE size_t mcx_search(const void *elements, size_t count, size_t size, const void *key,
                             mcx_order *order)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (order((const char *)elements + middle * size, key) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

// Orders elements by the uint64_t that they start with.
int mcx_by_first_field(const void *a, const void *b);

#endif
