// What the hooks' assembly knows of the records. records.c ties each number to its struct.
#ifndef MCX_LAYOUT_H
#define MCX_LAYOUT_H

#define MCX_WORD __SIZEOF_POINTER__

// Odd, and small enough to be an instruction's operand.
#define MCX_KEY_FACTOR 0x7feb352d
#define MCX_HASH_FACTOR 0x61c88647

#define MCX_STUB_SIZE 16
#define MCX_STUB_COUNT 131072

// The last stubs are for signal handlers, so that a port can describe them apart. The first of
// these is never used.
#define MCX_HANDLER_STUBS 1024

// A frame pointer this far above the stack pointer may be no such thing, and is not followed.
#define MCX_LARGEST_FRAME 0x100000

// How the hooked function called: through mcount, after its prologue, or __fentry__, before it.
#define MCX_HOOK_MCOUNT 0
#define MCX_HOOK_FENTRY 1
#define MCX_HOOK_INSTRUMENT 2

#define MCX_GATE_CELLS MCX_WORD

// Anchors in programs know these, and MCX_KEY_FACTOR: see anchor.h before changing one.
#define MCX_CELLS 4096
#define MCX_CELL_BITS 4
#define MCX_CELL_COUNT 8
#define MCX_CELL_CALL_BITS 51
#define MCX_CELL_STEP ((3 << MCX_CELL_CALL_BITS) + 1)

#define MCX_TABLE_MASK 0
#define MCX_TABLE_THREAD MCX_WORD
#define MCX_TABLE_SLOTS (3 * MCX_WORD)

#define MCX_NODE_KEY 0

#define MCX_EDGE_COUNTED 8
#define MCX_EDGE_CREDIT 24
#define MCX_EDGE_THREAD (32 + MCX_WORD)
#define MCX_EDGE_RECENT (32 + 2 * MCX_WORD)

#define MCX_LINK_TIMED 8
#define MCX_LINK_PATH 24
#define MCX_LINK_CALLEE (24 + MCX_WORD)
#define MCX_LINK_BASE (24 + 2 * MCX_WORD)
#define MCX_LINK_STUB (24 + 3 * MCX_WORD)

#define MCX_CALLEE_FUEL 8
#define MCX_CALLEE_RETURN_GAP 12
#define MCX_CALLEE_SIGNING 16

#define MCX_PATH_TICKS 8
#define MCX_PATH_SLOWEST 24
#define MCX_PATH_CALLEE 32

#define MCX_FRAME_START 0
#define MCX_FRAME_SLOT 8
#define MCX_FRAME_PATH (8 + MCX_WORD)
#define MCX_FRAME_ACCOUNT (8 + 2 * MCX_WORD)
#define MCX_FRAME_CALLER (8 + 3 * MCX_WORD)
#define MCX_FRAME_NEXT (8 + 4 * MCX_WORD)

#define MCX_THREAD_LAST 0
#define MCX_THREAD_EXCLUDED 8
#define MCX_THREAD_FAST_LIMIT 16
#define MCX_THREAD_TOP 24
#define MCX_THREAD_FREE (24 + MCX_WORD)
#define MCX_THREAD_TABLE (24 + 2 * MCX_WORD)

#endif
