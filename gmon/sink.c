#include "gmon/sink.h"

#include "gmon/pace.h"

// To copy more would touch more of the buffer's pages than a write of its own costs.
enum { WORTH_A_WRITE = 8192 };

static void write_out(struct mcx_sink *sink, const uint8_t *bytes, size_t size)
{
    if (size && !sink->error)
        sink->error = sink->write(sink->target, bytes, size);
    mcx_steps((long)size / 64);
}

int mcx_sink_flush(struct mcx_sink *sink)
{
    write_out(sink, sink->buffer, sink->used);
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
    const uint8_t *from = bytes;
    const size_t word = sizeof(uint64_t);
    if (size > sink->capacity - sink->used || size >= WORTH_A_WRITE)
        mcx_sink_flush(sink);
    for (size_t piece; size > sink->capacity || size >= WORTH_A_WRITE;
         size -= piece, from += piece) {
        piece = size < sink->capacity ? size : sink->capacity;
        write_out(sink, from, piece);
    }
    for (; size >= word; size -= word, from += word, sink->used += word)
        __builtin_memcpy(sink->buffer + sink->used, from, word);
    while (size-- > 0)
        put(sink, *from++);
}

void mcx_sink_uint(struct mcx_sink *sink, uint64_t value, unsigned size, bool big_endian)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !big_endian &&
        sink->capacity - sink->used >= sizeof value) {
        __builtin_memcpy(sink->buffer + sink->used, &value, sizeof value);
        sink->used += size;
        return;
    }
    for (unsigned i = 0; i < size; i++)
        put(sink, (uint8_t)(value >> 8 * (big_endian ? size - 1 - i : i)));
}
