// Writes the profile. Usable anywhere but on a hook's own stack, signal handlers included.
#ifndef MCX_DUMP_H
#define MCX_DUMP_H

enum mcx_occasion {
    MCX_ON_REQUEST,
    MCX_FOR_CHECKPOINT, // one slice of it, unless another thread is writing
    MCX_BEFORE_EXEC,    // which may fail
    MCX_NEAR_END,       // the end itself may not be seen
    MCX_AT_END,         // nothing is written after this
};

// Once the program is known to be profiled: says so in the profile that it is going to replace.
void mcx_dump_announce(void);

// `signal` is the one that is ending the program, or 0. Returns 0 or an errno value.
int mcx_dump(enum mcx_occasion occasion, int signal);

#endif
