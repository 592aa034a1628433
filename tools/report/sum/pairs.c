#include "tools/report/sum/pairs.h"

#include <math.h>

// The chances of a false alarm, which functions share by cost: from a function's cost against the
// rest of its run, and from its cost alone, which a machine's drift makes far noisier.
static const double PACED_FALSE_ALARMS = 0.035;
static const double PLAIN_FALSE_ALARMS = 0.005;
static const double EARLY_LOOK = 0.01; // of those

// Where calls have certainly grown, the cost need only agree, with this chance of error.
static const double AGREEMENT = 0.1;

// A new layout alone moves a function's cost by a few percent, and that of a tiny one by more.
static const double LEAST_GROWTH = 0.04;
static const double LEAST_OF_TOTAL = 0.003;

// The builds are the same once no function with this share can have grown by this much.
static const double NOTABLE_SHARE = 1.0 / NOTABLE_ONE_IN;
static const double NOTABLE_GROWTH = 0.07;
static const double OVERSIGHT = 0.005;

static void add_difference(struct differences *it, double difference)
{
    it->sum += difference;
    it->squares += difference * difference;
}

void pairs_add(struct pairs *pairs, const struct diff *diff)
{
    pairs->count++;
    add_difference(&pairs->in_total, (double)diff->total[AFTER] - (double)diff->total[BEFORE]);
    for (enum side side = BEFORE; side < SIDES; side++)
        pairs->total[side] += (double)diff->total[side];
    EACH (it, diff->changes) {
        size_t row =
            TABLE_ENSURE(pairs->functions, KEY((uintptr_t)it->name, (uintptr_t)it->library),
                         .name = it->name, .library = it->library);
        struct paired_function *function = &pairs->functions.rows[row];
        double rest[SIDES];
        for (enum side side = BEFORE; side < SIDES; side++) {
            function->self[side] += (double)it->self[side];
            function->calls[side] += (double)it->calls[side];
            function->patched |= it->patched[side];
            rest[side] = (double)(diff->total[side] - it->self[side]);
        }
        // A rest that is only a sliver of the run says nothing of the machine's pace.
        bool paced = fmin(rest[BEFORE], rest[AFTER]) > NOTABLE_SHARE * (double)diff->total[BEFORE];
        double pace = paced ? sqrt(rest[AFTER] / rest[BEFORE]) : 1;
        add_difference(&function->in_self, (double)it->self[AFTER] - (double)it->self[BEFORE]);
        add_difference(&function->in_paced,
                       (double)it->self[AFTER] / pace - (double)it->self[BEFORE] * pace);
        add_difference(&function->in_calls, (double)it->calls[AFTER] - (double)it->calls[BEFORE]);
    }
}

// How large their sum may be in one direction, with this chance, if the builds are the same.
static double margin_of(const struct pairs *pairs, struct differences it, double chance)
{
    double count = (double)pairs->count;
    double variance = fmax(it.squares - it.sum * it.sum / count, 0) / (count - 1);
    return critical_t(pairs->count - 1, 2 * chance) * sqrt(count * variance);
}

static void judge(const struct pairs *pairs, struct paired_function *it, double caution)
{
    const double share =
        (it->self[BEFORE] + it->self[AFTER]) / (pairs->total[BEFORE] + pairs->total[AFTER]);
    const double least =
        fmax(LEAST_GROWTH * it->self[BEFORE], LEAST_OF_TOTAL * pairs->total[BEFORE]);
    const double plain = it->in_self.sum;
    const double paced = it->in_paced.sum;
    it->trend = TREND_NONE;
    if (share < LEAST_OF_TOTAL / 2)
        return;
    // A fall can only excuse a rise elsewhere, so it needs no caution.
    caution = plain < 0 ? 1 : caution;
    const double chance = PACED_FALSE_ALARMS * caution * share;
    it->more_calls =
        !it->patched && it->in_calls.sum > fmax(LEAST_GROWTH * it->calls[BEFORE],
                                                margin_of(pairs, it->in_calls, chance));
    const double margin =
        margin_of(pairs, it->in_paced, it->more_calls ? AGREEMENT * caution : chance);
    // A function seems slower when the rest became faster, so half must show in its own cost.
    const bool by_pace = fabs(paced) > fmax(margin, least) && plain / paced > 0.5;
    const bool by_cost =
        fabs(plain) >
        fmax(margin_of(pairs, it->in_self, PLAIN_FALSE_ALARMS * caution * share), least);
    // A new function may have been part of its caller. Only the total can tell.
    const bool moved =
        it->self[BEFORE] == 0 &&
        pairs->in_total.sum <
            fmax(plain / 2, margin_of(pairs, pairs->in_total, PLAIN_FALSE_ALARMS * caution));
    if ((by_pace || by_cost) && !moved)
        it->trend = plain > 0 ? TREND_GREW : TREND_SHRANK;
    it->growth = (by_cost ? plain : paced) / it->self[BEFORE];
    it->most = fmin(paced + margin_of(pairs, it->in_paced, OVERSIGHT),
                    plain + margin_of(pairs, it->in_self, OVERSIGHT)) /
               it->self[BEFORE];
}

// Cost that only moves, as when a function is renamed or inlined, is no regression.
enum outcome pairs_judge(struct pairs *pairs, bool last)
{
    double grown = 0;
    double shrunk = 0;
    pairs->most =
        (pairs->in_total.sum + margin_of(pairs, pairs->in_total, OVERSIGHT)) / pairs->total[BEFORE];
    EACH (it, pairs->functions) {
        judge(pairs, it, last ? 1 : EARLY_LOOK);
        grown += it->trend == TREND_GREW ? it->in_self.sum : 0;
        shrunk -= it->trend == TREND_SHRANK ? it->in_self.sum : 0;
        if (it->trend == TREND_NONE && it->self[BEFORE] > NOTABLE_SHARE * pairs->total[BEFORE])
            pairs->most = fmax(pairs->most, it->most);
    }

    if (grown - shrunk > fmax(grown / 4, LEAST_OF_TOTAL * pairs->total[BEFORE]))
        return OUTCOME_SLOWER;
    return last || pairs->most < NOTABLE_GROWTH ? OUTCOME_SAME : OUTCOME_OPEN;
}
