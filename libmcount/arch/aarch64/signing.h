// aarch64: the values of a function's `signing`, for C and assembly.
#ifndef MCX_SIGNING_H
#define MCX_SIGNING_H

// The modifier is the stack pointer on entry.
#define MCX_SIGNING_NONE 0
#define MCX_SIGNING_KEY_A 1
#define MCX_SIGNING_KEY_B 2

// The function may sign, in a way that the port cannot repeat.
#define MCX_SIGNING_UNKNOWN 3

// The stubs' unwind table takes any bit above these to be part of a signature.
#define MCX_ADDRESS_BITS 48

#endif
