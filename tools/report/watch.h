// --watch: shows each period between two writes of a run's processes, until it ends.
#ifndef MCX_REPORT_WATCH_H
#define MCX_REPORT_WATCH_H

#include "tools/report/options.h"

void watch(const struct options *options);

#endif
