// Chooses the profiles that a request means, and sorts them into runs.
#ifndef MCX_REPORT_SOURCES_H
#define MCX_REPORT_SOURCES_H

#include "tools/report/load/load.h"

// A suite leaves too many profiles to hold at once, so each is read again when it is needed.
struct source {
    const char *file;
    const char *companion;      // to read it from, or NULL if `profile` is whole
    struct mcx_profile profile; // else empty between uses
    bool borrowed;              // from the request
    bool requested;             // it matches --process
    struct mcx_run run;
    const char *program;
    const char *build_id;
    const char *title;
    const char *newer; // a later checkpoint of its process, or NULL
    unsigned likeness; // of its closest module to the file that the request names
    size_t number;     // of its run
};

struct sources {
    TABLE(struct source) list; // MPI ranks come last, in order
};

// There is at least one. The model takes notes, and the number of runs. `named` is the request's
// program, or is empty.
struct sources sources_find(struct model *model, const struct load_request *request,
                            const struct binary *named);

void source_free(struct source *source);

#endif
