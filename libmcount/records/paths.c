#include "libmcount/records/paths.h"

#include "libmcount/base/losses.h"

// A function with no more paths than this has them found by its list, which costs no memory.
enum { LISTED_PATHS = 16, MOST_NUMBERS = 1 << 26 };

static struct mcx_key key_of(const struct mcx_function *function)
{
    return MCX_KEY(function, function->instrumented ? function->code.start : 0);
}

struct mcx_stats *mcx_stats_of(const struct mcx_records *records,
                               const struct mcx_function *function)
{
    return mcx_table_find(records->stats.table, key_of(function));
}

struct mcx_stats *mcx_stats_for(struct mcx_records *records, struct mcx_function *function)
{
    struct mcx_stats *stats = mcx_stats_of(records, function);
    if (stats)
        return stats;
    stats = MCX_NEW_RECORD(records, stats, mcx_stats, MCX_DENSE, NULL);
    if (!stats)
        return NULL;
    stats->instrumented = key_of(function).second;
    MCX_STORE(stats->function, function);
    mcx_table_add(records->stats.table, &stats->key);
    return stats;
}

static struct mcx_path *listed(const struct mcx_records *records, uint32_t number)
{
    return number ? mcx_path_numbered(records, number) : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `path` is a name being declared
#define EACH_PATH(path, records, stats)                                                            \
    for (struct mcx_path *path = listed(records, (stats)->newest_path); path;                      \
         (path) = listed(records, (path)->sibling))
// NOLINTEND(bugprone-macro-parentheses)

static struct mcx_path *find_path(const struct mcx_records *records, const struct mcx_path *parent,
                                  const struct mcx_stats *stats)
{
    if (stats->path_count > LISTED_PATHS)
        return mcx_table_find(records->paths.table, MCX_KEY(stats, parent));
    EACH_PATH (path, records, stats)
        if (path->parent == parent)
            return path;
    return NULL;
}

static void index_path(struct mcx_records *records, struct mcx_path *path)
{
    if (mcx_table_reserve(&records->paths.table, &records->arena, MCX_DENSE))
        mcx_table_add(records->paths.table, &path->key);
}

static struct mcx_path *add_path(struct mcx_records *records, struct mcx_path *parent,
                                 struct mcx_stats *stats, bool on_path)
{
    uint32_t number;
    MCX_CHECK(mcx_records_are_own(records));
    struct mcx_path *path = records->paths.pool.count < MOST_NUMBERS
                                ? MCX_ADD(records->paths.pool, &records->arena, mcx_path, &number)
                                : NULL;
    if (!path)
        return NULL;
    path->parent = parent;
    path->number = number % MOST_NUMBERS;
    path->sibling = stats->newest_path % MOST_NUMBERS;
    path->distinct = ((parent ? parent->distinct : 0U) + !on_path) & 0x7ffU;
    MCX_STORE(path->stats, stats);
    MCX_STORE(stats->newest_path, number);
    if (!stats->first_path)
        stats->first_path = number;

    const uint32_t count = ++stats->path_count;
    if (count > LISTED_PATHS + 1)
        index_path(records, path);
    else if (count > LISTED_PATHS)
        EACH_PATH (older, records, stats)
            index_path(records, older);
    return path;
}

// Recursion goes back to an earlier path to the same function, but only if that leaves out no
// function that is on the stack: otherwise its inclusive time would be short.
static struct mcx_path *fold(const struct mcx_records *records, struct mcx_path *parent,
                             const struct mcx_stats *stats, bool *on_path)
{
    bool crowded = records->paths.pool.count > MCX_MOST_PATHS / 2;
    for (struct mcx_path *path = parent; path; path = path->parent) {
        if (path->stats == stats) {
            *on_path = true;
            return crowded || path->distinct == parent->distinct ? path : NULL;
        }
    }
    return NULL;
}

struct mcx_path *mcx_path_to(struct mcx_records *records, struct mcx_path *parent,
                             struct mcx_function *function)
{
    struct mcx_stats *stats = mcx_stats_for(records, function);
    if (!stats)
        return NULL;
    bool on_path = false;
    struct mcx_path *path = find_path(records, parent, stats);
    if (!path && stats->path_count)
        path = fold(records, parent, stats, &on_path);
    if (path)
        return path;
    if (parent->distinct < MCX_DEEPEST_PATH &&
        (records->paths.pool.count < MCX_MOST_PATHS || !stats->path_count))
        return add_path(records, parent, stats, on_path);

    mcx_lose(MCX_LOSS_PATHS);
    path = find_path(records, NULL, stats);
    return path ? path : add_path(records, NULL, stats, false);
}

uint64_t mcx_stats_ticks(const struct mcx_records *records, const struct mcx_stats *stats)
{
    uint64_t ticks = 0;
    EACH_PATH (path, records, stats)
        ticks += path->ticks;
    return ticks;
}
