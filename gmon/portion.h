// Divides whole numbers exactly, with no floating point. Usable anywhere.
#ifndef MCX_GMON_PORTION_H
#define MCX_GMON_PORTION_H

#include <stdint.h>

uint64_t mcx_scale_wide(uint64_t amount, uint64_t numerator, uint64_t denominator);

// amount * numerator / denominator, rounded down, with no overflow on the way. 0 if the
// denominator is.
static inline uint64_t mcx_scale(uint64_t amount, uint64_t numerator, uint64_t denominator)
{
    uint64_t product;
    if (denominator == 0)
        return 0;
    return __builtin_mul_overflow(amount, numerator, &product)
               ? mcx_scale_wide(amount, numerator, denominator)
               : product / denominator;
}

// Deals an amount out in proportion to weights, so that the parts add up exactly.
struct mcx_dealer {
    uint64_t amount; // what is left
    uint64_t weight; // of the parts that are still to come
};

uint64_t mcx_deal(struct mcx_dealer *dealer, uint64_t weight);

#endif
