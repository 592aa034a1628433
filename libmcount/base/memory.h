// Compilers call these two to clear or copy a struct. libc's use vector registers, and a program
// may have replaced them, so the Makefile puts this header before each of the runtime's source
// files.
#ifndef MCX_MEMORY_H
#define MCX_MEMORY_H

#include <stddef.h>

void *mcx_memset(void *to, int byte, size_t size);
void *mcx_memcpy(void *to, const void *from, size_t size);

__asm__(".set memset, mcx_memset\n"
        ".set memcpy, mcx_memcpy\n");

#endif
