#include "libmcount/records/records.h"

// Its address tells threads apart, and stays the same in a forked child.
static __thread char identity __attribute__((tls_model("initial-exec")));

bool mcx_records_create(struct mcx_records *records, struct mcx_arena arena)
{
    static struct mcx_function no_function;
    records->arena = arena;
    records->edges.table = records->instrumented_edges = records->stats.table =
        records->paths.table = records->samples.table = records->regions.table =
            records->buckets.table = records->waits.table = MCX_NO_TABLE;
    records->counters = MCX_NO_COUNTERS;
    records->nobody.function = &no_function;
    mcx_records_adopt(records);
    records->root = MCX_ADD(records->paths.pool, &records->arena, mcx_path, NULL);
    if (records->root)
        records->root->stats = &records->nobody;
    return records->root;
}

void mcx_records_adopt(struct mcx_records *records)
{
    if (MCX_CHECKS)
        records->owner = (uintptr_t)&identity;
}

bool mcx_records_are_own(const struct mcx_records *records)
{
    return records->owner == (uintptr_t)&identity;
}

void mcx_records_drop_indexes(struct mcx_records *records)
{
    mcx_table_drop(&records->edges.table);
    mcx_table_drop(&records->instrumented_edges);
}

static uint64_t hash_of(const struct mcx_set *set, size_t size)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < set->pool.count; i++)
        hash =
            mcx_mix(hash, mcx_hash_bytes((const char *)mcx_pool_at(&set->pool, i, size) + MCX_WORD,
                                         size - MCX_WORD));
    return hash;
}

uint64_t mcx_records_fingerprint(const struct mcx_records *records)
{
    return hash_of(&records->edges, sizeof(struct mcx_edge)) +
           hash_of(&records->stats, sizeof(struct mcx_stats)) +
           hash_of(&records->paths, sizeof(struct mcx_path)) +
           hash_of(&records->samples, sizeof(struct mcx_sample)) +
           hash_of(&records->buckets, sizeof(struct mcx_bucket)) +
           hash_of(&records->waits, sizeof(struct mcx_wait)) +
           hash_of(&records->regions, sizeof(struct mcx_region));
}

void *mcx_record_new(struct mcx_records *records, struct mcx_pool *pool, struct mcx_table **table,
                     enum mcx_density density, size_t size, uint32_t *number)
{
    MCX_CHECK(mcx_records_are_own(records));
    return mcx_table_reserve(table, &records->arena, density)
               ? mcx_pool_add(pool, &records->arena, size, number)
               : NULL;
}
