// The trampolines' size and number, for C and assembly.
#ifndef MCX_TRAMPOLINE_LAYOUT_H
#define MCX_TRAMPOLINE_LAYOUT_H

#define MCX_TRAMPOLINE_SIZE 16
#define MCX_TRAMPOLINE_COUNT 131072

// The last trampolines are for signal handlers, so that a port can describe them apart. The first
// of these is never used.
#define MCX_HANDLER_TRAMPOLINES 1024

#endif
