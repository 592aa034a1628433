// Text in bounded buffers, and the runtime's one-line messages. Usable anywhere but in a hook.
#ifndef MCX_MESSAGE_H
#define MCX_MESSAGE_H

#include "libmcount/base/common.h"

// `bytes` always holds a NUL-terminated string.
struct mcx_text {
    char *bytes;
    size_t capacity;
    size_t length;
    bool overflowed;
};

struct mcx_text mcx_text_in(char *bytes, size_t capacity);
void mcx_text_add_bytes(struct mcx_text *text, const char *bytes, size_t size);
void mcx_text_add(struct mcx_text *text, const char *string);
void mcx_text_add_number(struct mcx_text *text, uint64_t number);

// Describes an errno value without strerror, which may allocate.
const char *mcx_error_text(int error);

// Notes which file standard error is. Messages go to no other file that gets its descriptor.
void mcx_message_start(void);

// Prints "mcountx: " and the parts, up to a NULL, as one line.
void mcx_say_parts(const char *const *parts);
#define MCX_SAY(...) mcx_say_parts((const char *const[]){__VA_ARGS__, NULL})

// Keeps the SIGPIPE or SIGXFSZ of the runtime's failed writes from the program.
struct mcx_quiet {
    uint64_t mask;
    uint64_t pending;
};

struct mcx_quiet mcx_quiet_begin(void);
void mcx_quiet_end(struct mcx_quiet quiet);

#endif
