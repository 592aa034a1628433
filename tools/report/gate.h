// --against: runs two builds in turns, until it can say whether the later has become slower.
#ifndef MCX_REPORT_GATE_H
#define MCX_REPORT_GATE_H

#include "tools/report/options.h"

// Prints what it found. Returns false only for a regression, and ends the tool if a run fails.
bool gate(struct options *options);

#endif
