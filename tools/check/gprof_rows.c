#include "tools/check/gprof_rows.h"

#include <elf.h>

#include "gmon/gprof_symbols.h"
#include "tools/common/table.h"

static struct gprof_rows list_symbols(struct mcx_elf_symbols table)
{
    TABLE(struct gprof_row) all = {0};
    struct mcx_gprof_memory memory = {0};
    for (struct mcx_elf_symbol symbol; mcx_elf_next_symbol(&table, &symbol);) {
        unsigned rank = mcx_gprof_rank(&table, &symbol, &memory);
        if (rank > 0)
            TABLE_APPEND(all, symbol.name, symbol.address, 0, rank);
    }
    TABLE_SORT(all, row, row->address, DOWN(row->rank));
    struct gprof_rows rows = {all.rows, 0};
    EACH (row, all)
        if (rows.count == 0 || row->address != rows.items[rows.count - 1].address)
            rows.items[rows.count++] = *row;
    return rows;
}

static size_t rows_up_to(const struct gprof_rows *rows, uint64_t address)
{
    size_t low = 0;
    for (size_t high = rows->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rows->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct gprof_row *gprof_row_at(const struct gprof_rows *rows, uint64_t address)
{
    size_t count = rows_up_to(rows, address);
    return count ? &rows->items[count - 1] : NULL;
}

// gprof halves every address, divides a bin among the rows that it overlaps, and gives the last
// row nothing.
static void add_bin(const struct gprof_rows *rows, struct mcx_gmon_bin bin)
{
    const uint64_t low = bin.low / 2, high = bin.high / 2;
    const size_t first = rows_up_to(rows, bin.low | 1);
    for (size_t i = first - (first > 0); i + 1 < rows->count && rows->items[i].address / 2 < high;
         i++) {
        uint64_t start = rows->items[i].address / 2, end = rows->items[i + 1].address / 2;
        start = start > low ? start : low;
        end = end < high ? end : high;
        if (end > start)
            rows->items[i].ticks +=
                (double)bin.ticks * (double)(end - start) / (double)(high - low);
    }
}

struct gprof_rows gprof_rows_of(const struct mcx_elf *elf, const struct mcx_gmon *gmon)
{
    struct mcx_elf_symbols table;
    if (!mcx_elf_symbols(elf, SHT_SYMTAB, &table))
        return (struct gprof_rows){0};
    struct gprof_rows rows = list_symbols(table);
    EACH_IN (histogram, gmon->histograms, gmon->histogram_count) {
        for (uint32_t index = 0; index < histogram->bin_count; index++) {
            struct mcx_gmon_bin bin = mcx_gmon_bin_at(histogram, index);
            if (bin.ticks)
                add_bin(&rows, bin);
        }
    }
    return rows;
}
