// Writes the profile. Usable anywhere but in a hook, signal handlers included.
#ifndef MCX_DUMP_H
#define MCX_DUMP_H

// While the program runs on. Returns 0 or an errno value.
int mcx_dump(void);

// As the program ends, by `signal` if that is not 0. Does nothing after the first time.
void mcx_dump_last(int signal);

#endif
