// A thread's state, from its first hook to its end.
//
// Each part has one owner: the file that has its name. The parts are constant to all other code,
// and an owner writes through MCX_OWN, which .ci/lint allows nowhere else. x86-64's instrument.inc
// stands in for the owner of `stack`. An owner acts for the calling thread, or for one
// that has ended, unless it says otherwise. Any thread may read.
#ifndef MCX_THREAD_H
#define MCX_THREAD_H

#include "libmcount/records/records.h"

#define MCX_OWN(thread, part) ((struct mcx_##part *)&(thread)->part)

struct mcx_clock {
    uint64_t last;        // the timer, when time was last charged
    uint64_t fast_limit;  // a gap this long takes the slow path
    uint64_t gap_limit;   // a gap this long is checked against the CPU clock
    uint64_t excluded;    // ticks that belong to no call
    uint64_t waited;      // the part of those that was spent off the CPU
    uint64_t overhead;    // ticks in the slow paths
    uint64_t checked_at;  // by the timer
    uint64_t checked_cpu; // the CPU clock at that moment
    uint64_t cpu_ns;      // up to that moment
    uint64_t check_cost;  // about the least that reading the CPU clock has lately taken
    uint32_t blockings;   // for mcx_has_blocked
    bool held;            // every gap takes the slow path
} MCX_ALIGNED;

#define MCX_NOT_TIMED UINT64_MAX

// Added to the start of a call that others have reached by a jump, and so end with. To a fast path
// it then looks too long to end there.
#define MCX_ENDS_OTHERS (UINT64_C(1) << 63)

// The slot of a frame that stands for a resumed call's callers. No fast path gets past it, and to
// find it on top is as good as seeing a jump.
#define MCX_UNKNOWN_CALLER 1

// An entry of the shadow stack. It serves accounting only: the program never depends on it.
struct mcx_frame {
    uint64_t start; // by the timer, or MCX_NOT_TIMED
    uintptr_t slot; // the address of the real frame's return address
    struct mcx_path *path;
    struct mcx_path *timed_path; // `path` if the call is timed, else its caller's timed path
    struct mcx_frame *caller;
    struct mcx_frame *next;      // the one to use after this
    const struct mcx_site *site; // these two are for instrumented calls, and track/team.h
    uintptr_t from;
    uintptr_t instrumented; // a copy of its statistics', unless it is a timed -pg call
    size_t depth;

    // waiting.c's: the thread's waiting when the call began, if `noted_start` is still its start.
    uint64_t noted_start;
    uint64_t waited_before;
} MCX_ALIGNED;

struct mcx_stack {
    struct mcx_frame *top;
    struct mcx_frame *free;
    uint64_t since_jump; // ticks whose owner is not known yet
    uint64_t last_gap;   // what has been charged since the last hook, up to the running slow path
    uint64_t resumed_at; // the timer, when the runtime's signal handler last returned
    uint64_t doubtful;   // ticks charged to a frame that proved to have been left
    bool jumped;         // control has left the top frame without returning
    bool by_longjmp;
    struct mcx_frame root;
} MCX_ALIGNED;

struct mcx_budget {
    int64_t spent;              // in ticks, less what has been earned
    uint64_t paid_until;        // the thread's own time, up to which it has been
    uint64_t trials_paid_until; // the same, for those that were made in debt
    bool unwound;               // in the slow path that is running
} MCX_ALIGNED;

enum { MCX_LONGEST_BACKTRACE = 48 };

struct mcx_recovery {
    unsigned unchecked_jumps;
    // The lists are too large for the program's stack. A signal handler's hooks get another one.
    unsigned backtraces_in_use;
    struct mcx_function *backtraces[3][MCX_LONGEST_BACKTRACE];
};

struct mcx_unwind_cache {
    struct mcx_cached_unwind *entries; // NULL until the thread has waited
    unsigned taken;
};

// A call that is no longer on the shadow stack, but has not ended.
struct mcx_open_call {
    struct mcx_path *path;
    uint64_t start;
    uint64_t waited_before;
    size_t depth; // of the frame that it will end with
} MCX_ALIGNED;

struct mcx_extremes {
    // The recording, as it was when the thread last looked.
    uint32_t changes;
    uint32_t resets;
    bool paused;

    uint32_t tail_caller_count;
    struct mcx_open_call tail_callers[16];
};

// One of the longest calls, or runs of a region.
struct mcx_slow_call {
    struct mcx_path *path; // one of these two is set
    struct mcx_region *region;
    uint64_t start; // by the timer
    uint64_t ticks;
    uint64_t waited;
    const char *cause; // libc's function that had most of that waiting, or NULL
    uint32_t flags;    // as in the profile
    uint32_t rank;     // only while some are being dropped
} MCX_ALIGNED;

struct mcx_timeline {
    struct mcx_slow_call *calls; // NULL until there is one
    uint32_t count;
    uint32_t edits; // odd while they are being moved
    uint64_t period_end;
    uint64_t period_longest;
} MCX_ALIGNED;

enum { MCX_SPELLS = 32 };

struct mcx_waiting {
    uint64_t given;         // how much of the clock's `waited` has gone to paths
    const char *call;       // libc's function that the thread is in, or NULL
    struct mcx_path *path;  // that made the call, once that is known
    uint64_t called_at;     // by the timer
    uint64_t counted_call;  // the same, for the last that was seen to wait
    uint32_t blockings;     // for mcx_has_blocked
    uint64_t ready_ns;      // of the threads that have ended, less the present one's at its start
    uint64_t waited_before; // the clock's, at that start
    bool ready_unknown;
    bool held;

    // The latest spells of waiting, in a ring. Each is a run of waits with one cause.
    struct mcx_spell {
        uint64_t from; // `given` when it began
        const char *cause;
    } MCX_ALIGNED spells[MCX_SPELLS];
    uint32_t latest_spell;

    // While counted functions are timed again, to find which of them blocks.
    struct mcx_wait *doubted;
    uint64_t inquiry_start, inquiry_end; // by the thread's own time
    uint64_t inquiry_ticks;              // in all
} MCX_ALIGNED;

// Counted calls that samples have found running, outermost first.
struct mcx_stalls {
    struct mcx_stall {
        const void *counter; // an arc or an edge
        struct mcx_path *path;
        uint64_t calls; // the counter's, which has had no other while this holds
        uint64_t start;
        uint64_t waited_before;
    } MCX_ALIGNED calls[4];
    uint64_t last_sample;
} MCX_ALIGNED;

struct mcx_regions {
    struct mcx_region *open;
    size_t unrecorded; // open inside that
};

struct mcx_sampler {
    enum { MCX_SAMPLER_IDLE, MCX_SAMPLER_RUNNING, MCX_SAMPLER_REFUSED } state;
    bool user_code_only;
    int timer;
    uint64_t spent;     // the CPU clock, or the events, at the last sample
    uint64_t user_ns;   // the CPU clock in user code, at that moment
    uint64_t missed_ns; // for which no sample came, up to then
} MCX_ALIGNED;

enum { MCX_CORE_KINDS = 2 };

struct mcx_events {
    struct mcx_event_counter {
        uint64_t id; // the kernel's, or 0 if there is no counter
        int descriptor;
        void *page;
    } counters[MCX_CORE_KINDS];
    uint64_t charged;  // to paths or to the overhead
    uint64_t earlier;  // the part of that from counters that have been closed
    uint64_t overhead; // events in the slow paths
    int signal;
    bool running;
    bool muted;
    bool shared; // the counters have had to take turns with others
} MCX_ALIGNED;

struct mcx_altstack {
    void *memory;
};

struct mcx_team {
    struct mcx_seating *seating; // NULL until the thread meets a parallel region
    struct mcx_seat *seat;       // the innermost, or a worker's last
};

enum mcx_stage {
    MCX_THREAD_CLAIMED, // being handed to a new thread
    MCX_THREAD_RUNNING,
    MCX_THREAD_ENDING, // past its destructor: the state can be reused once the kernel forgets it
};

enum { MCX_THREAD_NAME_SIZE = 16 };

struct mcx_identity {
    enum mcx_stage stage;
    int tid;
    uint32_t number;
    uint32_t owners;                 // how many threads have used this state
    char name[MCX_THREAD_NAME_SIZE]; // when it ended
    bool kept;                       // it has ended, and no other thread is to use this state
    struct mcx_thread *older;
};

struct mcx_thread {
    const struct mcx_clock clock;
    const struct mcx_stack stack;
    struct mcx_records records;
    const struct mcx_budget budget;
    const struct mcx_recovery recovery;
    const struct mcx_unwind_cache unwind_cache;
    const struct mcx_extremes extremes;
    const struct mcx_timeline timeline;
    const struct mcx_waiting waiting;
    const struct mcx_stalls stalls;
    const struct mcx_regions regions;
    const struct mcx_sampler sampler;
    const struct mcx_events events;
    const struct mcx_altstack altstack;
    const struct mcx_identity identity;
    const struct mcx_team team;
};

#endif
