#include "libmcount/output/neighbours.h"

#include "gmon/cursor.h"
#include "gmon/text.h"
#include "libmcount/base/sys.h"
#include "libmcount/output/naming.h"

// As getdents64 gives them.
struct entry {
    uint64_t inode;
    int64_t offset;
    uint16_t size;
    uint8_t type;
    char name[];
};

static char from[PATH_MAX], to[PATH_MAX], new_name[PATH_MAX];

void mcx_each_neighbour(const char *name, mcx_neighbour_visitor *visit, const void *argument)
{
    static char entries[4096] __attribute__((aligned(8)));
    struct mcx_text directory = mcx_text_in(from, sizeof from);
    mcx_text_add_bytes(&directory, name, (size_t)(mcx_base_name(name) - name));
    mcx_text_add(&directory, ".");
    const int descriptor = mcx_sys_open(from, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return;
    for (long size; (size = MCX_SYS(getdents64, descriptor, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct entry *entry = (const struct entry *)(entries + at);
            at += entry->size;
            const char *suffix = mcx_after(entry->name, mcx_base_name(name));
            if (suffix && suffix[0] == '.')
                visit(name, suffix, argument);
        }
    }
    MCX_SYS(close, descriptor);
}

static bool move(const char *name, const char *suffix)
{
    return mcx_sys_rename(mcx_join(from, name, suffix), mcx_join(to, new_name, suffix)) == 0;
}

static bool is_of_run(const char *file, uint64_t id)
{
    char bytes[21] = {0};
    const int descriptor = mcx_sys_open(file, O_RDONLY | O_NONBLOCK);
    const long size = descriptor < 0 ? 0 : MCX_SYS(read, descriptor, bytes, sizeof bytes);
    if (descriptor >= 0)
        MCX_SYS(close, descriptor);
    struct mcx_cursor stored = mcx_cursor_over(bytes + 12, 8, false);
    return size == sizeof bytes && mcx_same_bytes(bytes + 8, MCX_GMON_MARK, 4) &&
           mcx_cursor_uint(&stored, 8) >> MCX_RUN_WRITE_BITS == id >> MCX_RUN_WRITE_BITS;
}

// Libraries' files are known by the run's id in their headers.
static void move_if_library(const char *name, const char *suffix, const void *run)
{
    if (!mcx_after(suffix, MCX_CHECKPOINT_SUFFIX) &&
        !mcx_after(mcx_join(from, name, suffix), new_name) &&
        is_of_run(from, ((const struct mcx_run *)run)->id))
        move(name, suffix);
}

bool mcx_move_aside(const char *name, const struct mcx_run *run)
{
    struct mcx_file_status status;
    unsigned choice = 0;
    do {
        struct mcx_text text = mcx_text_in(new_name, sizeof new_name);
        mcx_text_add(&text, name);
        mcx_name_process(&text, run->pid, choice++);
    } while (mcx_sys_status(AT_FDCWD, mcx_join(to, new_name, MCX_COMPANION_SUFFIX), &status) &&
             to[0] && choice < 1000);
    mcx_each_neighbour(name, move_if_library, run);
    if (is_of_run(name, run->id))
        move(name, "");
    return move(name, MCX_COMPANION_SUFFIX);
}
