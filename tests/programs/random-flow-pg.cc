// Every arc is exact, and every function has its time, however control moves.
// only: -pg auto exact
enum { INLINING = false, THROWING = true };

#include "random-flow.h"
