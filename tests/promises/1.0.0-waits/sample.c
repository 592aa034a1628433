// The program whose profiles are kept in this folder. It has waits, percentiles and slow calls.
#include <mcountx.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define SPIN(turns) for (volatile long turn = 0; turn < (turns); turn++)

void part(void);

KEEP static void tiny(void)
{
    SPIN(100);
}

KEEP static void request(int number)
{
    MCOUNTX_REGION("request");
    SPIN(number == 3 ? 20000000 : 200000);
    usleep(1000);
}

int main(void)
{
    for (int i = 0; i < 300000; i++)
        tiny();
    for (int i = 0; i < 6; i++)
        request(i);
    part();
    if (fork() == 0)
        request(3);
    wait(NULL);
    return 0;
}
