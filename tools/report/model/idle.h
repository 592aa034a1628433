// Tells waiting for work, which delays nothing, from other waiting. mcountx-report(1) has the rule.
#ifndef MCX_REPORT_IDLE_H
#define MCX_REPORT_IDLE_H

#include "tools/report/model/model.h"

// Sets `idle` in the paths, waits and threads of pools and of helper processes. The costs must
// still be as recorded.
void find_idle(struct model *model);

// Whether it is a blocking call that an event loop rests in.
bool awaits_events(const char *call);

// Whether it is that, or one that a thread rests in until another has work for it.
bool awaits_work(const char *call);

#endif
