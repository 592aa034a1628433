#include "tools/common/accuracy.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <string.h>

enum { SMALL_PERCENT = 5, SMALL_NS = 10000000 };

// No CPU makes this many calls, or has this many events, in a nanosecond. The slack is for what
// happens before a run's clocks start.
static const double MOST_PER_NS = 64;
static const double SLACK_NS = 60e9;

// glibc rounds the end of its histogram up, to a multiple of at most this.
enum { HISTOGRAM_ROUNDING = 16 };

bool records_corrections(const struct mcx_run *run)
{
    return run->metric == MCX_METRIC_CPU &&
           (run->stretched_ns || run->padded_ns || run->startup_ns);
}

bool is_significant(uint64_t ns, uint64_t total_ns)
{
    return ns > SMALL_NS && ns > total_ns / 100 * SMALL_PERCENT;
}

bool has_unredirected_functions(const struct mcx_profile *profile)
{
    if (!(profile->run.flags & MCX_RUN_UNREDIRECTED))
        return false;
    EACH_IN (function, profile->functions, profile->function_count)
        if (!(function->flags & (MCX_FUNCTION_INSTRUMENT | MCX_FUNCTION_MADE_UP)))
            return true;
    return false;
}

bool is_possible(const struct mcx_profile *profile, struct mcx_error *error)
{
    const struct mcx_run *run = &profile->run;
    double calls = 0;
    double cost = (double)run->overhead + (double)run->outside;
    double threads = 1;
    EACH_IN (arc, profile->arcs, profile->arc_count)
        calls += (double)arc->calls;
    EACH_IN (path, profile->paths, profile->path_count)
        cost += (double)path->self;
    EACH_IN (thread, profile->threads, profile->thread_count)
        threads += (double)thread->threads;
    double cpu_ns = (double)run->cpu_ns + SLACK_NS;
    double most = run->metric == MCX_METRIC_CPU ? 2 * cpu_ns : MOST_PER_NS * cpu_ns;
    if (run->metric == MCX_METRIC_WALL)
        most = threads * ((double)run->wall_ns + SLACK_NS);
    return run->cpu_ns == 0 || (calls <= MOST_PER_NS * cpu_ns && cost <= most) ||
           mcx_fail(error,
                    "damaged companion file: %.3g calls and a cost of %.3g are impossible in %.3f "
                    "s of CPU time",
                    calls, cost, (double)run->cpu_ns / 1e9);
}

// `gprof -s` drops our mark but keeps our rates, and our bins, which are narrower than glibc's.
bool is_ours(const struct mcx_gmon *gmon)
{
    const struct mcx_gmon_histogram *first = gmon->histograms;
    for (size_t i = 0; gmon->histogram_count && i < MCX_METRICS; i++)
        if (first->high - first->low == 2 && first->rate == mcx_metrics[i].rate &&
            strcmp(first->unit, mcx_metrics[i].unit) == 0)
            return true;
    return gmon->run_id;
}

bool module_fits(const struct mcx_profile *profile, size_t module, const struct binary *binary,
                 struct mcx_error *why)
{
    const char *id = profile->strings + profile->modules[module].build_id;
    if (*id)
        return strcmp(id, binary->build_id) == 0 ||
               mcx_fail(why, "the profile is of build id %.12s, and the program has %.12s", id,
                        *binary->build_id ? binary->build_id : "none");
    size_t moved = 0;
    for (size_t i = 0; !binary->symbols.stripped && i < profile->function_count; i++) {
        const struct mcx_function_row *function = &profile->functions[i];
        if (function->module != module || !profile->strings[function->name] ||
            function->flags & MCX_FUNCTION_MADE_UP)
            continue;
        const struct symbol *symbol = symbols_find(&binary->symbols, function->address);
        moved += !symbol || symbol->address != function->address;
    }
    return !moved ||
           mcx_fail(why, "%zu of the profile's functions start where none of the program's does",
                    moved);
}

bool is_module_file(const struct binary *binary, const struct mcx_profile *profile, size_t module)
{
    const struct mcx_module_row *row = &profile->modules[module];
    struct mcx_error ignored;
    return binary->path && module_fits(profile, module, binary, &ignored) &&
           (profile->strings[row->build_id] || module == 0 ||
            strcmp(file_base_name(binary->path), file_base_name(profile->strings + row->file)) ==
                0);
}

bool gmon_fits(const struct mcx_gmon *gmon, const struct binary *binary, struct mcx_error *why)
{
    if (binary->symbols.stripped)
        return true;
    uint64_t end = is_ours(gmon) ? 0 : binary->symbols.text_end;
    if (end && gmon->histogram_count && gmon->histograms->high - end >= HISTOGRAM_ROUNDING)
        return mcx_fail(why,
                        "the profiled code ends at %#" PRIx64 ", and the program's at %#" PRIx64,
                        gmon->histograms->high, end);
    size_t stray = 0;
    EACH_IN (arc, gmon->arcs, gmon->arc_count)
        // glibc also records calls into profiled libraries, which lie beyond the program.
        stray += arc->calls && (is_ours(gmon) || arc->to <= end) &&
                 !symbols_find(&binary->symbols, arc->to);
    return !stray || mcx_fail(why, "%zu of %zu arcs lead to no function of the program", stray,
                              gmon->arc_count);
}
