/* A program that does almost nothing, so that a profiler's start-up and exit are all that shows. */
// flags: -O0
#include <stdio.h>

static int square(int number)
{
    return number * number;
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 100; i++)
        sum += square(i);
    return printf("%d\n", sum) < 0;
}
