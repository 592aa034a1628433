// Works under a seccomp filter that kills it for any system call but a few. Its arguments say how
// to install the filter, and which calls that allows.
#include "../programs/scenario.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ALLOW(name) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), RETURN(SECCOMP_RET_ALLOW)

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void work(void)
{
    spin(3000000);
    for (int i = 0; i < HOT; i++)
        tiny();
}

int main(int argc, char **argv)
{
    // The first part is what the program needs, and the rest what glibc's profiler does.
    enum { OWN_PART = 5 };
    struct sock_filter code[] = {
        LOAD(nr), ALLOW(exit_group), ALLOW(write), ALLOW(writev), ALLOW(openat), ALLOW(close),
        ALLOW(brk), ALLOW(munmap), ALLOW(rt_sigaction), ALLOW(rt_sigreturn), ALLOW(setitimer),
        // Only one option of prctl is allowed, which takes arithmetic to tell.
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 6), LOAD(args[0]), BPF_STMT(BPF_ST, 3),
        BPF_STMT(BPF_LDX | BPF_MEM, 3), BPF_STMT(BPF_ALU | BPF_ADD | BPF_X, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 2 * PR_GET_DUMPABLE, 0, 1), RETURN(SECCOMP_RET_ALLOW),
        RETURN(SECCOMP_RET_TRAP)};
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    CHECK(argc >= 3);
    if (strcmp(argv[2], "least") == 0) {
        code[OWN_PART] = code[filter.len - 1];
        filter.len = OWN_PART + 1;
    }
    work();
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return 77;
    // This one is turned down, as it has no end.
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, code}) != 0);
    if (strcmp(argv[1], "prctl") == 0 ? prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)
                                      : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter))
        return 77;
    for (int i = 0; i < 49; i++)
        work();
    CHECK(write(STDOUT_FILENO, "done\n", 5) == 5);
    if (argc > 3)
        __builtin_trap();
    _exit(0);
}
