// Numbers that a port's C and assembly share.
#ifndef MCX_CONSTANTS_H
#define MCX_CONSTANTS_H

#define MCX_WORD __SIZEOF_POINTER__

// A frame pointer this far above the stack pointer may be no such thing, and is not followed.
#define MCX_LARGEST_FRAME 0x100000

// How many edges a port's own -finstrument-functions hooks keep at hand, for each thread.
#define MCX_HINTS 4096

// How the hooked function called: through mcount, after its prologue, or __fentry__, before it.
#define MCX_HOOK_MCOUNT 0
#define MCX_HOOK_FENTRY 1
#define MCX_HOOK_INSTRUMENT 2

#endif
