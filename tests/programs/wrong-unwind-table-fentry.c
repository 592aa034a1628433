// The same as wrong-unwind-table.c, where the hook comes before the caller has made its frame.
// needs: native x86_64 sampler
// only: -pg auto
// flags: -mfentry -fno-omit-frame-pointer
// shares: keeper=30-70 loser=30-70 gone=0-10
#include "scenario.h"

// Their tables say nothing of their frames. One leaves the frame pointer alone, and has a stale
// return address in its frame. The other takes the register for its own use.
void keeps_pointer(long turns, void *stale);
void saves_pointer(long turns);
__asm__(".text\nkeeps_pointer:\n.cfi_startproc\npush %rsi\npush $0\n"
        "1: dec %rdi\njns 1b\nadd $16, %rsp\nret\n.cfi_endproc\n"
        "saves_pointer:\n.cfi_startproc\npush %rbp\npush $0\nmov %rdi, %rbp\n"
        "1: dec %rbp\njns 1b\npop %rax\npop %rbp\nret\n.cfi_endproc\n");

static void *stale;

KEEP void note_caller(void)
{
    stale = __builtin_return_address(0);
}

KEEP void gone(void)
{
    note_caller();
    EFFECT();
}

KEEP void keeper(long turns)
{
    volatile long frame[5] = {turns};
    keeps_pointer(frame[0], stale);
    EFFECT();
}

KEEP void loser(long turns)
{
    volatile long frame[9] = {turns};
    saves_pointer(frame[0]);
    EFFECT();
}

int main(void)
{
    gone();
    for (int i = 0; i < 10 * HOT; i++) {
        keeper(0);
        loser(0);
    }
    for (int i = 0; i < stretched(200000); i++) {
        keeper(1000);
        loser(1000);
    }
    EFFECT();
}
