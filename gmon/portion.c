#include "gmon/portion.h"

#include <stdbool.h>

uint64_t mcx_scale(uint64_t amount, uint64_t numerator, uint64_t denominator)
{
    uint64_t product;
    if (denominator == 0)
        return 0;
    if (!__builtin_mul_overflow(amount, numerator, &product))
        return product / denominator;

    // Long multiplication by the numerator's bits, with the product kept as quotient and remainder.
    uint64_t whole = amount / denominator;
    uint64_t part = amount % denominator;
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int bit = 63; bit >= 0; bit--) {
        bool carry = remainder >= denominator - remainder;
        quotient = 2 * quotient + carry;
        remainder += carry ? remainder - denominator : remainder;
        if (numerator >> bit & 1) {
            carry = remainder >= denominator - part;
            quotient += whole + carry;
            remainder += carry ? part - denominator : part;
        }
    }
    return quotient;
}

uint64_t mcx_deal(struct mcx_dealer *dealer, uint64_t weight)
{
    weight = weight < dealer->weight ? weight : dealer->weight;
    if (!weight)
        return 0;
    uint64_t part = mcx_scale(dealer->amount, weight, dealer->weight);
    dealer->amount -= part;
    dealer->weight -= weight;
    return part;
}
