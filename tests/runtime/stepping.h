// How single-step.c asks stepper.c for interruptions: a breakpoint, with the request in eax.
#ifndef MCX_TESTS_STEPPING_H
#define MCX_TESTS_STEPPING_H

enum request {
    // A number from 0 up asks for one SIGUSR1, after that many instructions. Until then the
    // time-stamp counter seems to run on from edx:ecx as if nobody were stepping.
    AT_EVERY_STEP = -1,
    HANDLER_DONE = -2,
    STOP_STEPPING = -3
};

#endif
