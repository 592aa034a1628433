// Finds a running program by the profiles that its processes write, and keeps up with them. It
// reads only companions, each of which is whole, and never touches a process.
#ifndef MCX_REPORT_FOLLOW_H
#define MCX_REPORT_FOLLOW_H

#include "tools/common/life.h"
#include "tools/report/load/load.h"

struct followed {
    const char *name;          // of its gmon.out
    struct mcx_profile latest; // its newest profile
    struct mcx_profile base;   // where its present period began: zeros if that is `latest`
    bool has_base;             // if not, the period began with the process
    bool has_news;             // since the period began
    enum life life;

    uint64_t news_ns;             // when `latest` was first seen, on the monotonic clock
    uint64_t saved_cpu_ns;        // the process's CPU clock then
    uint64_t cpu_ns, cpu_read_ns; // the same of late, and when it was read
    bool idle;                    // it has hardly used the CPU of late
};

struct follower {
    const char *program; // these three narrow the search, unless NULL or 0
    const char *gmon;
    uint64_t pid;
    uint64_t began_ns; // since the epoch
    TABLE(struct companion_file) files;

    TABLE(struct followed) processes; // none until the run is found
    size_t others;                    // how many more runs would have done
};

// Ends the tool if `pid` is not 0 and no process has it.
void follower_start(struct follower *follower, const struct load_request *request, uint64_t pid);

// Looks once, and returns whether any process has written. Ends the tool if `pid` has gone and left
// no profile.
bool follower_poll(struct follower *follower);

// Whether any process may write again, or none has been found yet.
bool follower_goes_on(const struct follower *follower);

// Begins a new period at the process's latest profile. One that has been idle since is first
// brought up to `now_ns`, unless that is 0.
void followed_begin_period(struct followed *process, uint64_t now_ns);

// What is being looked for, as in "app" or "process 12".
const char *follower_subject(const struct follower *follower);

#endif
