#include <inttypes.h>

#include "tools/common/file.h"
#include "tools/report/model/model.h"

void add_seat_times(struct seat_times *sum, const struct seat_times *times)
{
    sum->runs += times->runs;
    sum->work_ns += times->work_ns;
    sum->barrier_ns += times->barrier_ns;
    sum->lock_ns += times->lock_ns;
    sum->longest_ns += times->longest_ns;
}

static const char *place_of(const struct parallel_region *region)
{
    if (region->file && region->line)
        return internf("%s:%" PRIu64, file_base_name(region->file), region->line);
    return internf("%s+0x%" PRIx64, file_base_name(region->module), region->address);
}

void name_parallel_regions(struct model *model, bool rename)
{
    struct function *functions = model->functions.rows;
    SCOPED_TABLE(size_t) seen = {0}; // one macro may hold several regions
    EACH (region, model->parallel_regions) {
        const struct function *holder =
            &functions[region->holder == NO_ROW ? model->outside_function : region->holder];
        region->name = internf("%s (parallel at %s)", holder->name, place_of(region));
        size_t row = TABLE_ENSURE(seen, KEY((uintptr_t)region->name), 0);
        if (++seen.rows[row] > 1)
            region->name = internf("%s#%zu", region->name, seen.rows[row]);
        if (rename && region->function != NO_ROW)
            functions[region->function].name = region->name;
    }
}
