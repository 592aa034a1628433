#include "libmcount/records/counter_table.h"

// A table starts with 256 counters. Each growth makes the arcs in use anew, so it grows fourfold
// until its memory costs more.
enum { FIRST_SHIFT = 19, LARGEST_SPARSE = 4096, LARGE = 16384, LEFT_BITS = 16 };

// Probes never wrap round. They may run on into this many more counters, whose last stays empty.
enum { OVERFLOW = 62 };

const union mcx_no_counters mcx_no_counters = {.table.shift = MCX_NO_COUNTERS_SHIFT};

static size_t size_for(unsigned shift)
{
    return (UINT32_MAX >> shift) / MCX_COUNTER_SIZE + 1;
}

static struct mcx_counter *first_probe(struct mcx_counter_table *table, struct mcx_key key)
{
    const uint32_t hash = (uint32_t)key.first * MCX_COUNTER_PC_FACTOR +
                          (uint32_t)key.second * MCX_COUNTER_FROM_FACTOR;
    return &table->counters[(table->shift + (hash >> table->shift)) / MCX_COUNTER_SIZE];
}

struct mcx_counter *mcx_counter_find(struct mcx_counter_table *table, struct mcx_key key)
{
    for (struct mcx_counter *counter = first_probe(table, key); counter->key.first; counter++)
        if (mcx_same_key(counter->key, key))
            return counter;
    return NULL;
}

static struct mcx_counter *claim(struct mcx_counter_table *table, struct mcx_key key)
{
    const struct mcx_counter *last = &table->counters[size_for(table->shift) + OVERFLOW - 1];
    for (struct mcx_counter *counter = first_probe(table, key); counter < last; counter++) {
        if (!counter->key.first && MCX_SWAP_IF(counter->key.first, 0, MCX_RETIRED)) {
            counter->key.second = key.second;
            table->used++;
            return counter;
        }
    }
    return NULL;
}

static bool grow(struct mcx_counter_table **place, struct mcx_arena *arena)
{
    struct mcx_counter_table *old = *place;
    const unsigned doublings = size_for(old->shift) < LARGE ? 2 : 1;
    const unsigned shift = (unsigned)mcx_min(mcx_excess(old->shift, doublings), FIRST_SHIFT);
    const size_t size = size_for(shift);
    struct mcx_counter_table *table =
        mcx_arena_take_to_fill(arena, 1, sizeof *table + (size + OVERFLOW) * MCX_COUNTER_SIZE);
    if (!table)
        return false;
    table->shift = shift;
    MCX_SWAP_IF(*place, old, table);
    return true;
}

struct mcx_counter *mcx_counter_new(struct mcx_counter_table **table, struct mcx_arena *arena,
                                    struct mcx_key key)
{
    const size_t size = size_for((*table)->shift);
    const bool has_room = (*table)->used < size / (size <= LARGEST_SPARSE ? 4 : 2);
    struct mcx_counter *counter = has_room ? claim(*table, key) : NULL;
    // Where memory has run out, a crowded table is better than none.
    return counter || !(grow(table, arena) || *table != MCX_NO_COUNTERS) ? counter
                                                                         : claim(*table, key);
}

static uint64_t calls_in(uint64_t word)
{
    return (word >> LEFT_BITS) - (uint64_t)(int64_t)(int16_t)word;
}

uint64_t mcx_counter_calls(const struct mcx_counter *counter)
{
    return calls_in(mcx_load_64(&counter->word));
}

void mcx_counter_allow(struct mcx_counter *counter, unsigned calls, unsigned left)
{
    uint64_t word, wanted;
    do {
        word = mcx_load_64(&counter->word);
        wanted = (calls_in(word) + calls + left) << LEFT_BITS | left;
    } while (wanted != word && !MCX_SWAP_IF(counter->word, word, wanted));
    // Well before its count would wrap round, the arc goes on in a new record.
    if (wanted > INT64_MAX)
        counter->key.first = MCX_RETIRED;
}
