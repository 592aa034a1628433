#include "libmcount/life/openmp.h"

#include <stdarg.h>

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/track/team.h"
#include "libmcount/track/unwind.h"

// Every argument and result is an integer or a pointer, and is passed on as a word.
typedef uintptr_t word;

// What a member asks of the OpenMP runtime that started it.
static struct queries {
    int (*member)(void);
    int (*team)(void);
    // libomp's way to call a function with any number of arguments.
    int (*invoke)(word code, int thread, int member, int count, void **arguments, void **frame);
} gomp, kmp;

// These are internal, so they are found only where an OpenMP runtime is linked into this module.
extern const char static_gomp[] __asm__("gomp_team_start")
    __attribute__((weak, visibility("default")));
extern const char static_kmp[] __asm__("__kmp_runtime_initialize")
    __attribute__((weak, visibility("default")));

enum { CACHE_LINE = 64 };

// Members get this in place of the region's data. All that they read fits in one cache line.
struct parcel {
    union {
        word reductions; // libgomp looks for these in the data's first word
        int count;       // of arguments, for libomp
    };
    word code;
    word data;
    struct mcx_launch launch;
};

static MCX_FRAMED void run_gomp_member(const struct parcel *parcel)
{
    struct mcx_stay stay = {.slot = MCX_FRAMED_SLOT()};
    __builtin_prefetch((const void *)parcel->data);
    mcx_team_join(&stay, &parcel->launch, (uint32_t)gomp.team(), (uint32_t)gomp.member());
    ((void (*)(word))parcel->code)(parcel->data);
    mcx_team_leave(&stay, &parcel->launch);
}

static MCX_FRAMED void run_kmp_member(const int *thread, const int *member,
                                      const struct parcel *parcel)
{
    struct mcx_stay stay = {.slot = MCX_FRAMED_SLOT()};
    void *frame;
    mcx_team_join(&stay, &parcel->launch, (uint32_t)kmp.team(), (uint32_t)kmp.member());
    kmp.invoke(parcel->code, *thread, *member, parcel->count, (void **)parcel->data, &frame);
    mcx_team_leave(&stay, &parcel->launch);
}

// A task's data is laid out by the compiler and the OpenMP runtime together, and has no room for
// its function. So each function gets a runner of its own.
enum { RUNNERS = 256 };

static word task_code[RUNNERS];

static MCX_FRAMED word run_task(word first, word second, unsigned runner)
{
    struct mcx_stay stay = {.slot = MCX_FRAMED_SLOT()};
    mcx_team_take_task(&stay);
    const word result = ((word(*)(word, word))task_code[runner])(first, second);
    mcx_team_resume(&stay);
    return result;
}

// clang-format off
#define FOUR(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3)
#define SIXTEEN(DO, n) FOUR(DO, n##0) FOUR(DO, n##1) FOUR(DO, n##2) FOUR(DO, n##3)
#define SIXTY_FOUR(DO, n) SIXTEEN(DO, n##0) SIXTEEN(DO, n##1) SIXTEEN(DO, n##2) SIXTEEN(DO, n##3)
#define EACH_RUNNER(DO) SIXTY_FOUR(DO, 00) SIXTY_FOUR(DO, 01) SIXTY_FOUR(DO, 02) SIXTY_FOUR(DO, 03)

// The name has the number in base 4, which C reads as octal.
#define NUMBER(n) (((n) & 3) | ((n) >> 1 & 12) | ((n) >> 2 & 48) | ((n) >> 3 & 192))
#define RUNNER(n) static MCX_FRAMED word runner_##n(word a, word b) { return run_task(a, b, NUMBER(n)); }
#define RUNNER_CASE(n) case NUMBER(n): return (word)runner_##n;
EACH_RUNNER(RUNNER)

// A table of addresses would have to be relocated in every program.
static word runner_at(unsigned number)
{
    switch (number) {
    EACH_RUNNER(RUNNER_CASE)
    default: return 0;
    }
}
// clang-format on

static word runner_for(word code)
{
    const unsigned first = (unsigned)mcx_mix(0, code);
    for (unsigned i = 0; i < RUNNERS; i++) {
        const unsigned number = (first + i) % RUNNERS;
        if (!MCX_LOAD(task_code[number]))
            MCX_SWAP_IF(task_code[number], 0, code);
        if (task_code[number] == code)
            return runner_at(number);
    }
    if (!mcx_lost(MCX_LOSS_PARALLEL))
        mcx_lose(MCX_LOSS_PARALLEL);
    return code;
}

// clang-format off
#define LIST_1(type) type a1
#define LIST_2(type) LIST_1(type), type a2
#define LIST_3(type) LIST_2(type), type a3
#define LIST_4(type) LIST_3(type), type a4
#define LIST_5(type) LIST_4(type), type a5
#define LIST_6(type) LIST_5(type), type a6
#define LIST_7(type) LIST_6(type), type a7
#define LIST_8(type) LIST_7(type), type a8
#define LIST_10(type) LIST_8(type), type a9, type a10
#define LIST_11(type) LIST_10(type), type a11
#define LIST_14(type) LIST_11(type), type a12, type a13, type a14

#define TARGET(name, ...) ((word (*)(__VA_ARGS__))mcx_targets[MCX_ENTRY_##name])
#define STAND_IN(name, n, before, after)                                                           \
    MCX_DEFINE_STANDIN(MCX_FRAMED word, name, (LIST_##n(word)))                                             \
    {                                                                                              \
        before;                                                                                    \
        const word result = TARGET(name, LIST_##n(word))(LIST_##n());                              \
        after;                                                                                     \
        return result;                                                                             \
    }

#define OPEN_PARCEL(its_code, its_data)                                                            \
    char room[sizeof(struct parcel) + CACHE_LINE];                                                 \
    struct parcel *parcel = (void *)(room + -(word)room % CACHE_LINE);                             \
    parcel->code = (its_code);                                                                     \
    parcel->data = (its_data);                                                                     \
    parcel->launch.stay.slot = MCX_FRAMED_SLOT();                                                  \
    mcx_team_start(&parcel->launch, parcel->code, &MCX_CALLER_REGISTERS())
#define SEND_PARCEL OPEN_PARCEL(a1, a2); a1 = (word)run_gomp_member; a2 = (word)parcel
#define WAIT(kind) struct mcx_stay stay = {.slot = MCX_FRAMED_SLOT()}; mcx_team_wait(&stay, kind)

#define START(name, n) STAND_IN(name, n, SEND_PARCEL, mcx_team_end(&parcel->launch))
#define START_REDUCING(name, n)                                                                    \
    STAND_IN(name, n, SEND_PARCEL; parcel->reductions = *(const word *)parcel->data,               \
             mcx_team_end(&parcel->launch))
#define BARRIER(name, n) STAND_IN(name, n, WAIT(MCX_AT_BARRIER), mcx_team_resume(&stay))
#define LOCK(name, n) STAND_IN(name, n, WAIT(MCX_AT_LOCK), mcx_team_resume(&stay))
#define TASK(name, n) STAND_IN(name, n, a1 = runner_for(a1), (void)0)
#define TASK_LOOP(name, n)                                                                         \
    STAND_IN(name, n, a1 = runner_for(a1); WAIT(MCX_AT_BARRIER), mcx_team_resume(&stay))
#define NEW_TASK(name, n) STAND_IN(name, n, a6 = runner_for(a6), (void)0)
#define FORK(name, n) // below

#define MCX_OPENMP(name, action, words) action(name, words)
#include "libmcount/life/standins.def"

MCX_DEFINE_STANDIN(MCX_FRAMED void, __kmpc_fork_call, (void *place, int count, word code, ...))
// clang-format on
{
    void **arguments = __builtin_alloca(((size_t)count + 1) * sizeof *arguments);
    va_list list;
    va_start(list, code);
    for (int i = 0; i < count; i++)
        arguments[i] = va_arg(list, void *);
    va_end(list);
    // libomp may come here from __kmpc_fork_call_if, whose stand-in has made the parcel.
    if (code == (word)run_kmp_member && count == 1) {
        TARGET(__kmpc_fork_call, void *, int, word, ...)(place, 1, code, arguments[0]);
        return;
    }
    OPEN_PARCEL(code, (word)arguments);
    parcel->count = count;
    TARGET(__kmpc_fork_call, void *, int, word, ...)(place, 1, (word)run_kmp_member, parcel);
    mcx_team_end(&parcel->launch);
}

MCX_DEFINE_STANDIN(MCX_FRAMED void, __kmpc_fork_call_if,
                   (void *place, int count, word code, int condition, void *argument))
{
    (void)count;
    OPEN_PARCEL(code, (word)&argument);
    parcel->count = argument != NULL;
    TARGET(__kmpc_fork_call_if, void *, int, word, int, void *)
    (place, 1, (word)run_kmp_member, condition, parcel);
    mcx_team_end(&parcel->launch);
}

static bool is_kmp_fork(enum mcx_standin entry)
{
    return entry == MCX_ENTRY___kmpc_fork_call || entry == MCX_ENTRY___kmpc_fork_call_if;
}

bool mcx_openmp_starts_region(enum mcx_standin entry)
{
    return (entry >= MCX_ENTRY_GOMP_parallel && entry <= MCX_ENTRY_GOMP_parallel_reductions) ||
           is_kmp_fork(entry);
}

bool mcx_openmp_may_hide_work(const char *name)
{
    // How the names begin of the entry points that neither start a team nor wait for one.
    static const char plain[][24] = {
        "aligned_alloc", "alloc",         "atomic_",       "begin",
        "cancel",        "critical_",     "dispatch_",     "dist_",
        "doacross_fini", "doacross_init", "doacross_post", "doacross_ull_post",
        "end",           "error",         "flush",         "for_static_",
        "free",          "global_",       "loop_",         "masked",
        "master",        "offload_",      "omp_reg_task",  "omp_target_",
        "omp_task_",     "omp_taskyield", "ordered_end",   "push_",
        "scope",         "sections",      "serialized_",   "single",
        "target",        "task_",         "taskgroup",     "taskloop",
        "taskred_",      "taskyield",     "teams",         "threadprivate",
        "warning"};
    const char *rest = mcx_after(name, *name == 'G' ? "GOMP_" : "__kmpc_");
    for (size_t i = 0; rest && i < MCX_COUNT_OF(plain); i++)
        if (mcx_after(rest, plain[i]))
            return false;
    return rest && !mcx_same(rest, "omp_task");
}

static word find(const struct mcx_object *runtime, const char *name)
{
    return mcx_dynamic_function(runtime->dynamic, runtime->bias, name);
}

bool mcx_openmp_accept(enum mcx_standin entry, const struct mcx_object *runtime)
{
    if (!mcx_openmp_starts_region(entry))
        return true;
    if (entry != MCX_ENTRY_GOMP_parallel && !is_kmp_fork(entry))
        return find(runtime, "GOMP_parallel") == mcx_targets[MCX_ENTRY_GOMP_parallel];
    struct queries *queries = entry == MCX_ENTRY_GOMP_parallel ? &gomp : &kmp;
    *queries = (struct queries){(int (*)(void))find(runtime, "omp_get_thread_num"),
                                (int (*)(void))find(runtime, "omp_get_num_threads"),
                                (__typeof__(kmp.invoke))find(runtime, "__kmp_invoke_microtask")};
    return queries->member && queries->team && (queries == &gomp || queries->invoke);
}

void mcx_openmp_start(void)
{
    if (static_gomp || static_kmp)
        mcx_lose(MCX_LOSS_PARALLEL);
}
