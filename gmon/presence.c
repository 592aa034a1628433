#include "gmon/presence.h"

#include "gmon/text.h"

#define SILENCE_NS UINT64_C(15000000000)

// A process's name, in brackets, may hold anything. The numbers after it are short.
enum { STAT_SIZE = 512 };

static bool read_stat(mcx_text_reader *read, uint32_t pid, char text[STAT_SIZE])
{
    char path[] = "/proc/0123456789/stat";
    char *start = path + sizeof "/proc/0123456789" - 1;
    // Under qemu-user, /proc/self/stat is made up, and differs from what other processes read.
    if (!pid)
        return read("/proc/self/./stat", text, STAT_SIZE);
    for (; pid; pid /= 10)
        *--start = (char)('0' + pid % 10);
    start -= sizeof "/proc/" - 1;
    mcx_copy(start, "/proc/", sizeof "/proc/" - 1);
    return read(start, text, STAT_SIZE);
}

// Fields are numbered as in proc(5), and `rest` starts in the second.
static const char *field(const char *rest, unsigned number)
{
    for (; number > 2 && *rest; rest++)
        number -= *rest == ' ';
    return rest;
}

struct mcx_process mcx_process_look_up(mcx_text_reader *read, uint32_t pid)
{
    enum { STATE = 3, PARENT = 4, THREADS = 20, START = 22 };
    char text[STAT_SIZE];
    if (!read_stat(read, pid, text))
        return (struct mcx_process){0, 0};
    const char *rest = text;
    for (const char *at = text; *at; at++)
        rest = *at == ')' ? at : rest;
    // A process whose first thread has left shows as a zombie while its others run.
    if (*field(rest, STATE) == 'Z' && mcx_decimal(field(rest, THREADS)) <= 1)
        return (struct mcx_process){0, 0};
    return (struct mcx_process){mcx_decimal(text) << 32 | (uint32_t)mcx_decimal(field(rest, START)),
                                (uint32_t)mcx_decimal(field(rest, PARENT))};
}

uint64_t mcx_machine_key(mcx_text_reader *read)
{
    char boot[40] = "";
    uint64_t key = mcx_process_look_up(read, 1).key;
    read("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
    for (const char *at = boot; *at; at++)
        key = key * 131 + (uint8_t)*at;
    return key << 1 | 1;
}

enum mcx_presence mcx_presence_of(const struct mcx_run *run, mcx_text_reader *read, uint64_t now_ns)
{
    if (run->process &&
        mcx_process_look_up(read, mcx_process_pid(run->process)).key == run->process)
        return MCX_PRESENT;
    // Only files from earlier releases name no machine.
    if (!run->machine || (run->process && run->machine == mcx_machine_key(read)))
        return MCX_GONE;
    return now_ns - run->written_at_ns + SILENCE_NS < 2 * SILENCE_NS ? MCX_ELSEWHERE : MCX_SILENT;
}
