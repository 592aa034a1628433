#include "tools/common/gprof_file.h"

#include <stdlib.h>
#include <string.h>

#include "gmon/gprof_view.h"
#include "tools/common/accuracy.h"
#include "tools/common/table.h"

// `blocks` is a table of all that the view has allocated.
static void *allocate(void *blocks, size_t count, size_t size)
{
    void *block = xcalloc(count, size);
    table_append(blocks, &block, sizeof block);
    return block;
}

static int write_to_stream(void *stream, const uint8_t *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
    return 0;
}

struct mcx_sink stream_sink(FILE *out, uint8_t *buffer, size_t size)
{
    return (struct mcx_sink){
        .write = write_to_stream, .target = out, .buffer = buffer, .capacity = size};
}

static const char *module_name(const struct mcx_profile *profile, size_t module)
{
    return file_base_name(profile->strings + profile->modules[module].file);
}

const char *gprof_file_suffix(const struct mcx_profile *profile, size_t module)
{
    const char *name = module_name(profile, module);
    size_t number = 1;
    for (size_t i = 1; i < module; i++)
        number += profile->modules[i].flags & MCX_MODULE_PROFILED &&
                  strcmp(module_name(profile, i), name) == 0;
    if (module == 0)
        return intern("");
    return number > 1 ? internf(".%s-%zu", name, number) : internf(".%s", name);
}

static uint64_t address_of(const struct symbols *symbols, const char *name)
{
    EACH_IN (it, symbols->items, symbols->count)
        if (strcmp(it->name, name) == 0)
            return it->address;
    return 0;
}

static uint64_t outside_address(const struct symbols *symbols)
{
    uint64_t address = address_of(symbols, MCX_OUTSIDE_SYMBOL);
    if (!address)
        address = address_of(symbols, "_start");
    return address || symbols->count == 0 ? address : symbols->items[0].address;
}

// `binary` is empty if the module's file is not to be had.
static void put_records(struct mcx_gmon_writer *writer, const struct mcx_profile *profile,
                        size_t module, const struct binary *binary)
{
    SCOPED struct mcx_carrier *carriers =
        carriers_of(profile, module, binary->path ? binary_names(binary) : NULL);
    SCOPED_TABLE(void *) blocks = {0};
    struct mcx_gprof_view view;
    mcx_gprof_view_open(&view, profile, carriers, allocate, &blocks);
    mcx_gprof_view_write(&view, writer, module,
                         (struct mcx_extra_rows){address_of(&binary->symbols, MCX_OVERHEAD_SYMBOL),
                                                 outside_address(&binary->symbols)});
    EACH (block, blocks)
        free(*block);
}

bool gprof_file_write(FILE *out, const struct mcx_profile *profile, size_t module,
                      const struct binary *named)
{
    struct binary recorded = {0};
    struct mcx_error ignored;
    const struct binary *binary = is_module_file(named, profile, module) ? named : &recorded;
    if (binary != named)
        binary_open(&recorded, profile->strings + profile->modules[module].file, &ignored);
    bool found = is_module_file(binary, profile, module);

    uint8_t buffer[BUFSIZ];
    struct mcx_sink sink = stream_sink(out, buffer, sizeof buffer);
    struct mcx_gmon_writer writer = {.sink = &sink,
                                     .metric = &mcx_metrics[profile->run.metric],
                                     .word = binary->path ? binary->elf.word : sizeof(void *),
                                     .big_endian = binary->path
                                                       ? binary->elf.file.big_endian
                                                       : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
    put_records(&writer, profile, module, found ? binary : &(struct binary){0});
    mcx_sink_flush(&sink);
    binary_close(&recorded);
    return found;
}
