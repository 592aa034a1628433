// What a tool is pointed at: a program, its gmon.out, and the companion file that belongs to it.
#ifndef MCX_TOOLS_INPUT_H
#define MCX_TOOLS_INPUT_H

#include "gmon/gmon_reader.h"
#include "gmon/profile.h"
#include "tools/common/binary.h"

enum companion_state {
    COMPANION_MATCHES,
    COMPANION_ABSENT,
    COMPANION_OTHER_RUN,  // left from another run
    COMPANION_ONE_OF_SUM, // gmon.out holds this run and others
    COMPANION_UNREADABLE,
};

struct input {
    bool head_only;
    bool has_program;
    struct binary program;
    struct mcx_error program_error; // unless has_program

    const char *gmon_path;
    struct file gmon_file;
    struct mcx_gmon gmon;

    enum companion_state companion_state;
    struct mcx_error companion_error; // unless COMPANION_MATCHES: why it is not used
    const char *companion_path;
    struct mcx_profile companion; // empty unless COMPANION_MATCHES
    size_t module;                // the companion's module that this gmon.out is for

    // A kill can come between the renames of a profile's files. The companion goes first and holds
    // everything, so then it counts as matching, and `gmon` is made from it.
    const char *mismatch;   // what was wrong with gmon.out, or NULL
    char *made_gmon;        // the bytes that stand in for it
    const char *stale_path; // a library's file that is not from the companion's write, or NULL

    const char *newer_path; // a later checkpoint of the same run, or NULL
};

// Fails, leaving nothing to close, only if gmon.out can be neither read nor made from its
// companion. The program may be NULL.
// A library's file, such as gmon.out.libfoo.so, finds the companion of the run's gmon.out.
bool input_open(struct input *input, const char *program, const char *gmon,
                struct mcx_error *error);
void input_close(struct input *input);

// Reads the gmon.out that the input's companion implies. Returns its bytes, for the caller to free.
char *gmon_from_companion(struct mcx_gmon *gmon, const struct input *input);

// With `head_only` these are quicker, and the companion has only its run, strings and modules.
bool input_open_part(struct input *input, const char *program, const char *gmon, bool head_only,
                     struct mcx_error *error);
bool read_companion(struct mcx_profile *profile, const char *path, bool head_only,
                    struct mcx_error *error);

// Reads the head of the companion of `gmon`. Fails if there is none, or `gmon` is another run's.
bool read_own_head(struct mcx_profile *head, const char *gmon);

#endif
