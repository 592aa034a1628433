// A thread's part in OpenMP teams. Frames that stand for no call put its work under the path that
// started the region, and its waiting under made-up functions.
//
// Each pair of calls is made by one MCX_FRAMED function, around a call of its own.
#ifndef MCX_TEAM_H
#define MCX_TEAM_H

#include "libmcount/records/seats.h"
#include "libmcount/track/thread.h"

// What the second call of a pair needs. The caller sets `slot`, to MCX_FRAMED_SLOT().
struct mcx_stay {
    uintptr_t slot;
    struct mcx_thread *thread; // NULL if there is nothing to undo
    struct mcx_seat *seat;     // or NULL
    enum mcx_seat_counter phase;
};

// One run of a region. Members read it, up to `stay`.
struct mcx_launch {
    struct mcx_parallel *parallel; // NULL if the run is not recorded
    uint64_t started_at;
    uint64_t previous_end;
    uint32_t run;
    struct mcx_stay stay; // its seat is that in the region around this one
};

// In the leader, around the whole run. `code` is the function that the compiler made of the region.
void mcx_team_start(struct mcx_launch *launch, uintptr_t code, const struct mcx_registers *caller);
void mcx_team_end(const struct mcx_launch *launch);

// In every member, around that function.
void mcx_team_join(struct mcx_stay *stay, const struct mcx_launch *launch, uint32_t team,
                   uint32_t member);
void mcx_team_leave(const struct mcx_stay *stay, const struct mcx_launch *launch);

// Around a call that may wait, and around a task, which a waiting thread may be given.
void mcx_team_wait(struct mcx_stay *stay, enum mcx_made_up kind);
void mcx_team_take_task(struct mcx_stay *stay);
void mcx_team_resume(const struct mcx_stay *stay);

// As the thread ends, which a worker may do long after its last region.
void mcx_team_quit(struct mcx_thread *thread);

// Any thread may ask. Counter c of seat s has the number s * MCX_SEAT_COUNTERS + c.
uint32_t mcx_team_seats(const struct mcx_thread *thread);
uint64_t mcx_team_counter(const struct mcx_thread *thread, uint32_t number);

#endif
