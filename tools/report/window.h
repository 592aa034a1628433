// The profiles that --window, --since, --pid or --save asks for, made in memory.
#ifndef MCX_REPORT_WINDOW_H
#define MCX_REPORT_WINDOW_H

#include "tools/report/options.h"
#include "tools/report/save.h"

bool needs_taking(const struct options *options);

// Also saves them, if that was asked for. Ends the tool on failure.
void take_profiles(struct taken *taken, const struct options *options);

#endif
