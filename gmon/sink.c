#include "gmon/sink.h"

int mcx_sink_flush(struct mcx_sink *sink)
{
    if (sink->used && !sink->error)
        sink->error = sink->write(sink->target, sink->buffer, sink->used);
    sink->used = 0;
    return sink->error;
}

static void put(struct mcx_sink *sink, uint8_t byte)
{
    if (sink->used == sink->capacity)
        mcx_sink_flush(sink);
    sink->buffer[sink->used++] = byte;
}

void mcx_sink_bytes(struct mcx_sink *sink, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put(sink, ((const uint8_t *)bytes)[i]);
}

void mcx_sink_uint(struct mcx_sink *sink, uint64_t value, unsigned size, bool big_endian)
{
    for (unsigned i = 0; i < size; i++)
        put(sink, (uint8_t)(value >> 8 * (big_endian ? size - 1 - i : i)));
}
