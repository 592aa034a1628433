// Lets the runtime cut a long piece of work into slices: each loop whose length grows with the
// profile counts its steps here. Usable anywhere.
#ifndef MCX_GMON_PACE_H
#define MCX_GMON_PACE_H

extern struct mcx_pace {
    void (*look)(void); // NULL, or what to call once the steps have run out
    long steps;
} mcx_pace __attribute__((visibility("hidden")));

// How many items ahead a loop asks for memory that it will read out of order.
enum { MCX_AHEAD = 12 };

// A step is up to about 100 ns of work.
static inline void mcx_steps(long count)
{
    void (*look)(void) = mcx_pace.look;
    if (__builtin_expect(look != 0, 0) && (mcx_pace.steps -= count) < 0)
        look();
}

#endif
