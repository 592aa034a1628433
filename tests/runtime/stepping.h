// How single-step.c asks stepper.c for interruptions: a breakpoint, with the request in eax.
#ifndef MCX_TESTS_STEPPING_H
#define MCX_TESTS_STEPPING_H

enum request {
    // A number from 0 up asks for SIGUSR1 after that many instructions, and then after each PERIOD.
    AT_EVERY_STEP = -1,
    CONTINUE = -2
};

enum { PERIOD = 20 };

#endif
