// The library of sample.c, built with -finstrument-functions. It never changes either.
void part(void);

__attribute__((noinline)) static void part_tiny(void)
{
    __asm__ volatile("");
}

void part(void)
{
    for (int i = 0; i < 200000; i++)
        part_tiny();
    for (volatile long turn = 0; turn < 20000000; turn++)
        ;
}
