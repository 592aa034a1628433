// Buffered output for the writers, which leave the system calls to their caller. Usable anywhere.
#ifndef MCX_GMON_SINK_H
#define MCX_GMON_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mcx_sink {
    // Writes all `size` bytes. Returns 0 or an errno value.
    int (*write)(void *target, const uint8_t *bytes, size_t size);
    void *target;
    uint8_t *buffer;
    size_t capacity;
    size_t used;
    int error; // the first; nothing is written after it
};

void mcx_sink_bytes(struct mcx_sink *sink, const void *bytes, size_t size);
void mcx_sink_uint(struct mcx_sink *sink, uint64_t value, unsigned size, bool big_endian);

// Returns 0 or the first error.
int mcx_sink_flush(struct mcx_sink *sink);

#endif
