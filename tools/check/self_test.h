// Tests this machine: its counter, and the real runtime on work whose length is known.
#ifndef MCX_CHECK_SELF_TEST_H
#define MCX_CHECK_SELF_TEST_H

#include "tools/check/findings.h"
#include "tools/check/probe.h"

void self_test(struct findings *findings, const char *launcher);

// counter.c. `in_use` says whether the runtime chose the counter.
void judge_counter(struct findings *findings, const struct probe *probe, bool in_use);

#endif
