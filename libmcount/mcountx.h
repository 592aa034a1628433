/* mcountx: optional calls for a program that is linked with -lmcountx. See mcountx(3).
 *
 * Profiling needs none of them. With MCOUNTX_DISABLE defined they all compile to nothing, and the
 * program links without the library.
 */
#ifndef MCOUNTX_H
#define MCOUNTX_H

#ifdef MCOUNTX_DISABLE

#define MCOUNTX_REGION_BEGIN(name) ((void)sizeof(name))
#define MCOUNTX_REGION_END() ((void)0)
#define MCOUNTX_REGION(name) ((void)sizeof(name))

#define MCOUNTX_NOTHING_                                                                           \
    static __inline__ __attribute__((__always_inline__, __no_instrument_function__, __unused__))
MCOUNTX_NOTHING_ int mcountx_dump(void)
{
    return 0;
}
MCOUNTX_NOTHING_ void mcountx_reset(void)
{
}
MCOUNTX_NOTHING_ void mcountx_pause(void)
{
}
MCOUNTX_NOTHING_ void mcountx_resume(void)
{
}
MCOUNTX_NOTHING_ void mcountx_region_begin(const char *name)
{
    (void)name;
}
MCOUNTX_NOTHING_ void mcountx_region_end(void)
{
}

#else

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the profile so far. Returns 0, or -1 with errno set. */
int mcountx_dump(void);

/* Forgets the profile so far, in every thread. */
void mcountx_reset(void);

/* Stop and restart recording, in every thread. They do not nest. */
void mcountx_pause(void);
void mcountx_resume(void);

/* Regions nest within a thread. The name is copied. */
void mcountx_region_begin(const char *name);
void mcountx_region_end(void);

#ifdef __cplusplus
}
#endif

#define MCOUNTX_REGION_BEGIN(name) mcountx_region_begin(name)
#define MCOUNTX_REGION_END() mcountx_region_end()

/* A region that ends with the enclosing block. */
#define MCOUNTX_REGION(name)                                                                       \
    const int MCOUNTX_JOIN_(mcountx_scope_, __COUNTER__)                                           \
        __attribute__((__cleanup__(mcountx_leave_scope_), __unused__)) =                           \
            (mcountx_region_begin(name), 0)

/* Names that end in an underscore are private. */
#define MCOUNTX_JOIN_(a, b) MCOUNTX_PASTE_(a, b)
#define MCOUNTX_PASTE_(a, b) a##b

static __inline__ __attribute__((__no_instrument_function__, __unused__)) void
mcountx_leave_scope_(const int *scope)
{
    (void)scope;
    mcountx_region_end();
}

#endif
#endif
