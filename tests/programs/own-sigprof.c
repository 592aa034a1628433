// SIGPROF, SIGURG, SIGVTALRM and the interval timers are the program's, untouched and usable.
// calls: on_profile=5 on_urgent=1
#include "scenario.h"

#include <sys/time.h>

static volatile sig_atomic_t ticks, urgent;

KEEP void on_profile(int number)
{
    ticks += number == SIGPROF;
}

KEEP void on_urgent(int number)
{
    urgent += number == SIGURG;
}

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void get_hot(void)
{
    FOR_MS (15)
        for (int i = 0; i < HOT; i++)
            tiny();
}

KEEP void show_signal_state(void)
{
    struct sigaction action;
    struct itimerval timer;
    sigset_t blocked;
    CHECK(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0);
    for (int number = 1; number < NSIG; number++)
        if (sigaction(number, NULL, &action) == 0)
            printf("%d%d ", action.sa_handler == SIG_DFL, sigismember(&blocked, number));
    for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
        CHECK(getitimer(which, &timer) == 0 && !timerisset(&timer.it_value));
    putchar('\n');
}

int main(void)
{
    const struct itimerval once = {.it_value = {0, 2000}};
    show_signal_state();
    get_hot();
    show_signal_state();
    handle(SIGPROF, on_profile, 0);
    handle(SIGURG, on_urgent, 0);
    for (int i = 0; i < 5; i++) {
        CHECK(setitimer(ITIMER_PROF, &once, NULL) == 0);
        while (ticks == i)
            tiny();
    }
    CHECK(raise(SIGURG) == 0);
    get_hot();
    printf("%d %d\n", ticks, urgent);
}
