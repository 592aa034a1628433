// Fills every register, passes through the entry hook and a return, and looks at them all again.
// Only the flags may change: under -fipa-ra, a caller keeps values even in r11.
#include "../programs/scenario.h"

struct registers {
    uint64_t general[14];
    uint64_t vector[16][4];
    double x87[2];
};

struct registers wanted, at_entry, at_return;
void call_probe(void);

#ifdef __AVX__
#define VECTOR "vmovdqu", "ymm"
#else
#define VECTOR "movdqu", "xmm"
#endif
#define ASSEMBLE(...) ASSEMBLE_WITH(__VA_ARGS__)

#ifdef __x86_64__
#define GENERAL "rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15"
#define KEPT "rbx, r12, r13, r14, r15"
#define KEPT_BACKWARDS "r15, r14, r13, r12, rbx"
#define VECTORS "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
#define STACK(name) "%r" name
#define HERE "(%rip)"
#else
#define GENERAL "eax, ebx, ecx, edx, esi, edi"
#define KEPT "ebx, esi, edi"
#define KEPT_BACKWARDS "edi, esi, ebx"
#define VECTORS "0, 1, 2, 3, 4, 5, 6, 7"
#define STACK(name) "%e" name
#define HERE ""
#endif

// clang-format off
#define OPEN_FRAME "push " STACK("bp") "\n mov " STACK("sp") ", " STACK("bp") "\n"
#ifdef FENTRY
#define PROLOGUE "call __fentry__\n" OPEN_FRAME
#else
#define PROLOGUE OPEN_FRAME "call mcount\n"
#endif

#define ASSEMBLE_WITH(move, vector)                                                                \
    __asm__(".macro transfer load, block\n"                                                        \
            ".set at, 0\n"                                                                         \
            ".irp r, " GENERAL "\n"                                                                \
            ".if \\load\n mov \\block+at" HERE ", %\\r\n"                                          \
            ".else\n mov %\\r, \\block+at" HERE "\n .endif\n"                                      \
            ".set at, at + 8\n"                                                                    \
            ".endr\n"                                                                              \
            ".set at, 14 * 8\n"                                                                    \
            ".irp n, " VECTORS "\n"                                                                \
            ".if \\load\n " move " \\block+at" HERE ", %" vector "\\n\n"                           \
            ".else\n " move " %" vector "\\n, \\block+at" HERE "\n .endif\n"                       \
            ".set at, at + 32\n"                                                                   \
            ".endr\n"                                                                              \
            ".set at, 14 * 8 + 16 * 32\n"                                                          \
            ".endm\n")

ASSEMBLE(VECTOR);

__asm__(".text\n .globl probe, call_probe\n .type probe, @function\n"
        "probe:\n" PROLOGUE "transfer 0, at_entry\n"
        "fldl wanted+at" HERE "\n fldl wanted+at+8" HERE "\n"
        "pop " STACK("bp") "\n ret\n .size probe, . - probe\n"
        ".type call_probe, @function\n"
        "call_probe:\n"
        ".irp r, " KEPT "\n push %\\r\n .endr\n"
        "transfer 1, wanted\n call probe\n transfer 0, at_return\n"
        "fstpl at_return+at+8" HERE "\n fstpl at_return+at" HERE "\n"
        ".irp r, " KEPT_BACKWARDS "\n pop %\\r\n .endr\n"
        "ret\n .size call_probe, . - call_probe\n");
// clang-format on

static void *routine(void *unused)
{
    uint64_t seed = 1;
    for (int i = 0; i < HOT; i++) {
        for (int r = 0; r < 14; r++)
            wanted.general[r] = seed = seed * 6364136223846793005U + 1;
        for (int r = 0; r < 64; r++)
            wanted.vector[r / 4][r % 4] = seed = seed * 6364136223846793005U + 1;
        wanted.x87[0] = i;
        wanted.x87[1] = -i - 1;
        at_entry = at_return = wanted;
        call_probe();
        CHECK(memcmp(at_entry.general, wanted.general, sizeof wanted.general) == 0);
        CHECK(memcmp(at_entry.vector, wanted.vector, sizeof wanted.vector) == 0);
        CHECK(memcmp(at_return.general, wanted.general, sizeof wanted.general) == 0);
        CHECK(memcmp(at_return.vector, wanted.vector, sizeof wanted.vector) == 0);
        CHECK(at_return.x87[0] == i && at_return.x87[1] == -i - 1);
        // A long gap makes the hooks read the CPU clock.
        if (i % 100 == 0)
            spin(100000);
    }
    return unused;
}

int main(void)
{
    routine(NULL);
    join_thread(start_thread(routine, NULL));
}
