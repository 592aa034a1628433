#include "gmon/portion.h"

#include <stdbool.h>

// Long multiplication by the numerator's bits, with the product kept as quotient and remainder.
uint64_t mcx_scale_wide(uint64_t amount, uint64_t numerator, uint64_t denominator)
{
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
    uint64_t part = weight == dealer->weight ? dealer->amount
                                             : mcx_scale(dealer->amount, weight, dealer->weight);
    dealer->amount -= part;
    dealer->weight -= weight;
    return part;
}
