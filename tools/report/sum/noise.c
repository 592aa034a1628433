// A machine's speed drifts, and moves all of a run's costs together. So each function gets two
// t-tests: of its cost, and of its cost with each run's pace divided out, which is far steadier.
#include "tools/report/sum/noise.h"

#include <math.h>
#include <stdlib.h>

#include "tools/common/alloc.h"

// The chance of a false alarm, for each of the total, the costs, and the costs at an even pace.
// Functions share theirs by cost, so that thousands of small ones do not blunt the test.
#define FALSE_ALARMS 0.015

// A few runs say little about their own scatter, and one says nothing. So they are pooled with
// PRIOR_RUNS imagined ones, whose standard deviation is this much of the cost.
#define PRIOR_SCATTER 0.05
#define PRIOR_PACED_SCATTER 0.03
#define STEADY_FACTOR 0.1
// With one run a side nothing shows how steady the machine is, and a shared one is far from it.
#define UNSEEN_SCATTER 0.15
enum { PRIOR_RUNS = 4, MOST_FREEDOM = 200, HALVINGS = 50 };

// One interrupt or page fault can double a tiny cost. No change under this share of the total
// counts.
#define LEAST_NOISE 0.002

struct ratio {
    double value;
    double weight;
};

// For an even number of degrees of freedom, the distribution is a finite series in the sine of
// atan(t / sqrt(freedom)).
double critical_t(size_t freedom, double chance)
{
    size_t terms = (freedom < MOST_FREEDOM ? freedom : MOST_FREEDOM) / 2;
    double low = 0;
    double high = 1;
    for (int step = 0; step < HALVINGS; step++) {
        double sine = (low + high) / 2;
        double within = 0;
        double term = sine;
        for (size_t k = 1; k <= terms; k++) {
            within += term;
            term *= (1 - sine * sine) * (1 - 0.5 / (double)k);
        }
        *(within < 1 - chance ? &low : &high) = sine;
    }
    return low * sqrt(2 * (double)terms / (1 - low * low));
}

static size_t all_runs(const struct experiment *it)
{
    return it->runs[BEFORE] + it->runs[AFTER];
}

static double mean_of(const struct experiment *it, const double *costs, enum side side)
{
    const double *first = side == BEFORE ? costs : costs + it->runs[BEFORE];
    double sum = 0;
    for (size_t i = 0; i < it->runs[side]; i++)
        sum += first[i];
    return sum / (double)it->runs[side];
}

static double level_of(const struct experiment *it, const double *costs)
{
    return (mean_of(it, costs, BEFORE) + mean_of(it, costs, AFTER)) / 2;
}

static double change_of(const struct experiment *it, const double *costs)
{
    return mean_of(it, costs, AFTER) - mean_of(it, costs, BEFORE);
}

// Half the width of the confidence interval of the change.
static double margin_of(const struct experiment *it, const struct series *series, double scatter,
                        double chance)
{
    double means[SIDES] = {mean_of(it, series->costs, BEFORE), mean_of(it, series->costs, AFTER)};
    double squares = 0;
    for (size_t i = 0; i < all_runs(it); i++)
        squares += pow(series->costs[i] - means[i >= it->runs[BEFORE]], 2);
    double known = (series->known_variance[BEFORE] + series->known_variance[AFTER]) / 2;
    double prior = scatter * (it->steady ? STEADY_FACTOR : 1) * fmin(means[BEFORE], means[AFTER]);
    size_t freedom = PRIOR_RUNS + all_runs(it) - SIDES;
    double variance = (PRIOR_RUNS * (prior * prior + known) + squares) / (double)freedom;
    double both = 1 / (double)it->runs[BEFORE] + 1 / (double)it->runs[AFTER];
    return critical_t(freedom, chance) * sqrt(fmax(variance, known) * both);
}

static int compare_ratios(const void *left, const void *right)
{
    const struct ratio *a = left;
    const struct ratio *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

// A run's pace is the median, weighted by cost, of its costs over their means. So it ignores a
// change in less than half of the program.
static double *find_paces(const struct experiment *it, const struct series *functions, size_t count)
{
    double *paces = xcalloc(all_runs(it), sizeof *paces);
    SCOPED double *levels = xcalloc(count, sizeof *levels);
    SCOPED struct ratio *ratios = xcalloc(count, sizeof *ratios);
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        if (mean_of(it, functions[i].costs, BEFORE) > 0 &&
            mean_of(it, functions[i].costs, AFTER) > 0)
            whole += levels[i] = level_of(it, functions[i].costs);
    for (size_t run = 0; run < all_runs(it); run++) {
        for (size_t i = 0; i < count; i++)
            ratios[i] =
                (struct ratio){levels[i] > 0 ? functions[i].costs[run] / levels[i] : 0, levels[i]};
        qsort(ratios, count, sizeof *ratios, compare_ratios);
        double below = 0;
        for (size_t i = 0; i < count && below < whole / 2; i++) {
            below += ratios[i].weight;
            paces[run] = ratios[i].value;
        }
        paces[run] = paces[run] > 0 ? paces[run] : 1;
    }
    return paces;
}

// A change in most of the program looks like a change in the machine's speed, and the rest then
// seems to move the other way. So half of a paced change must also show in the plain cost.
static double paced_bar(double change, double paced_change, double paced_noise)
{
    return change > paced_noise ? fmax(paced_noise, paced_change / 2) : paced_change / 2;
}

void find_noise(const struct experiment *experiment, struct series *functions, size_t count,
                struct series *total)
{
    const struct experiment *it = experiment;
    double whole = level_of(it, total->costs);
    SCOPED double *paces = find_paces(it, functions, count);
    SCOPED double *paced_costs = xcalloc(all_runs(it), sizeof *paced_costs);
    double scatter = all_runs(it) > SIDES ? PRIOR_SCATTER : UNSEEN_SCATTER;
    double least = fmax(it->least_noise, LEAST_NOISE * (it->steady ? STEADY_FACTOR : 1) * whole);
    total->noise = fmax(margin_of(it, total, scatter, FALSE_ALARMS), least);
    for (struct series *series = functions; whole > 0 && series < functions + count; series++) {
        struct series paced = *series;
        paced.costs = paced_costs;
        for (size_t run = 0; run < all_runs(it); run++)
            paced_costs[run] = series->costs[run] / paces[run];
        double chance = FALSE_ALARMS * level_of(it, series->costs) / whole;
        double noise = margin_of(it, series, scatter, chance);
        double paced_noise = margin_of(it, &paced, PRIOR_PACED_SCATTER, chance);
        double paced_change = change_of(it, paced_costs);
        if (fabs(paced_change) > paced_noise && paced_change * change_of(it, series->costs) > 0)
            noise = fmin(noise, paced_bar(fabs(change_of(it, series->costs)), fabs(paced_change),
                                          paced_noise));
        series->noise = fmax(noise, least);
    }
}
