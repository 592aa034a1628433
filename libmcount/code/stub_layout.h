// The stubs' size and number, for C and assembly.
#ifndef MCX_STUB_LAYOUT_H
#define MCX_STUB_LAYOUT_H

#define MCX_STUB_SIZE 16
#define MCX_STUB_COUNT 131072

// The last stubs are for signal handlers, so that a port can describe them apart. The first of
// these is never used.
#define MCX_HANDLER_STUBS 1024

#endif
