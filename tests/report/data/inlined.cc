// Everything but `outlined` is inlined into main. Of the 0.8 s, the 0.4 s template takes half.
#include "spin.h"

#define INLINE inline __attribute__((always_inline))

__attribute__((noinline)) void outlined()
{
    FOR_SECONDS(0.2) SPIN(200000);
}

namespace shapes
{
template <typename T> struct Grid {
    INLINE static void relax()
    {
        FOR_SECONDS(0.4) SPIN(200000); // the hottest line
    }
};

INLINE void sweep()
{
    Grid<float>::relax(); // the call to it
    FOR_SECONDS(0.2) SPIN(200000);
    outlined();
}
} // namespace shapes

int main()
{
    shapes::sweep();
}
