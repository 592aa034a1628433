#include "libmcount/track/creation.h"

#include "gmon/text.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/regions.h"
#include "libmcount/track/stack.h"

struct mcx_thread *mcx_thread_new(void)
{
    struct mcx_arena arena = {NULL, NULL};
    struct mcx_thread *thread = MCX_NEW(&arena, mcx_thread);
    if (!thread)
        return NULL;
    if (mcx_records_create(&thread->records, arena) && mcx_stack_create(thread))
        return thread;
    mcx_thread_free(thread);
    return NULL;
}

void mcx_thread_free(struct mcx_thread *thread)
{
    mcx_arena_release(thread->records.arena);
}

// Recursion that is not folded at once puts a function on a path more than once.
enum { LONGEST_PATH = 8 * MCX_DEEPEST_PATH };

// The heir's path for `path`, given that for `known`, which is usually just above it.
static struct mcx_path *copy_path(struct mcx_records *records, const struct mcx_path **scratch,
                                  const struct mcx_path *path, const struct mcx_path *known,
                                  struct mcx_path *known_copy)
{
    size_t count = 0;
    for (; path && path != known && path->number && count < LONGEST_PATH; path = path->parent)
        scratch[count++] = path;
    struct mcx_path *copy = path == known ? known_copy : records->root;
    while (copy && count > 0)
        copy = mcx_path_to(records, copy, scratch[--count]->stats->function);
    return copy;
}

static void copy_frames(struct mcx_thread *heir, const struct mcx_thread *parent,
                        struct mcx_arena *arena)
{
    const struct mcx_frame **frames;
    const struct mcx_path **scratch;
    size_t count = 0;
    if (!MCX_NEW_ARRAY(arena, frames, parent->stack.top->depth + 1) ||
        !MCX_NEW_ARRAY(arena, scratch, LONGEST_PATH))
        return;
    for (const struct mcx_frame *frame = parent->stack.top; frame; frame = mcx_stack_below(frame))
        frames[count++] = frame;
    for (; count > 1; count--) {
        const struct mcx_frame *frame = frames[count - 2];
        struct mcx_path *path = copy_path(&heir->records, scratch, frame->path,
                                          frames[count - 1]->path, heir->stack.top->path);
        if (!path || !mcx_stack_push(heir, frame->slot, path, frame->start != MCX_NOT_TIMED,
                                     frame->site, frame->from))
            return;
    }
    if (parent->stack.jumped)
        mcx_stack_jump(heir, parent->stack.by_longjmp);
}

static void copy_regions(struct mcx_thread *heir, const struct mcx_thread *parent)
{
    const struct mcx_region *innermost = parent->regions.open;
    for (uint32_t depth = 1; innermost && depth <= innermost->depth; depth++) {
        const struct mcx_region *region = innermost;
        while (region->depth > depth)
            region = region->parent;
        mcx_region_open(heir, region->name, mcx_length(region->name));
    }
    mcx_regions_open_unrecorded(heir, parent->regions.unrecorded);
}

struct mcx_thread *mcx_thread_new_heir(const struct mcx_thread *parent)
{
    struct mcx_arena scratch = {NULL, NULL};
    struct mcx_thread *heir = mcx_thread_new();
    if (!heir)
        return NULL;
    mcx_clock_open(heir);
    copy_frames(heir, parent, &scratch);
    copy_regions(heir, parent);
    mcx_arena_release(scratch);
    return heir;
}
