#include "tools/check/checks.h"
#include "tools/common/demangle.h"

// These are shares of the time or of the calls. Below the first, a misnamed clone is only noted.
static const double WARNING_SHARE = 0.01;
static const double ERROR_SHARE = 0.20;

struct use {
    uint64_t ticks, calls;
};

struct damage {
    struct use all;
    size_t clones;
    const struct symbol *worst;
};

// The result has one entry for each symbol, and a last for addresses that are in none.
static struct use *tally(const struct mcx_gmon *gmon, const struct symbols *symbols)
{
    struct use *uses = xcalloc(symbols->count + 1, sizeof *uses);
    const struct symbol *none = symbols->items + symbols->count;
    EACH_IN (histogram, gmon->histograms, gmon->histogram_count) {
        for (uint32_t index = 0; index < histogram->bin_count; index++) {
            struct mcx_gmon_bin bin = mcx_gmon_bin_at(histogram, index);
            const struct symbol *symbol =
                bin.ticks ? symbols_find(symbols, bin.low + (bin.high - bin.low) / 2) : NULL;
            uses[(symbol ? symbol : none) - symbols->items].ticks += bin.ticks;
        }
    }
    EACH_IN (arc, gmon->arcs, gmon->arc_count) {
        const struct symbol *symbol = symbols_find(symbols, arc->to);
        uses[(symbol ? symbol : none) - symbols->items].calls += arc->calls;
    }
    return uses;
}

static struct damage assess(const struct mcx_gmon *gmon, const struct symbols *symbols)
{
    SCOPED struct use *uses = tally(gmon, symbols);
    struct damage damage = {0};
    struct use worst = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        struct use use = uses[i];
        if (!symbols->items[i].gprof_drops || (!use.ticks && !use.calls))
            continue;
        damage.clones++;
        damage.all.ticks += use.ticks;
        damage.all.calls += use.calls;
        if (use.ticks > worst.ticks || (use.ticks == worst.ticks && use.calls > worst.calls)) {
            worst = use;
            damage.worst = &symbols->items[i];
        }
    }
    return damage;
}

static const char *blamed_for(const struct symbols *symbols, const struct symbol *clone)
{
    while (clone > symbols->items && clone->gprof_drops)
        clone--;
    return clone->gprof_drops ? "nothing" : clone->name;
}

static void found_misnamed(struct findings *findings, const struct subject *subject,
                           const struct damage *damage)
{
    double time = share(damage->all.ticks, subject->gmon->ticks);
    double calls = share(damage->all.calls, subject->gmon->calls);
    enum severity severity = SEVERITY_NOTE;
    if (time >= ERROR_SHARE)
        severity = SEVERITY_ERROR;
    else if (time >= WARNING_SHARE || calls >= WARNING_SHARE)
        severity = SEVERITY_WARNING;

    const char *clone = brief_name(damage->worst->name);
    const char *blamed = brief_name(blamed_for(&subject->program->symbols, damage->worst));
    found(findings, severity, "misnamed",
          "%.1f%% of the time and %.1f%% of the calls are in %zu compiler clone%s: gprof shows %s "
          "as %s",
          100 * time, 100 * calls, damage->clones, plural(damage->clones), clone, blamed);
    cause(findings, "gprof drops most local symbols with a suffix, and blames the one before.");
    fix(findings, "Read the profile with mcountx-report, or %s.",
        subject->ours ? "run the unstripped program, so that mcountx can see its clones"
                      : "link with -lmcountx, which folds each clone into its original");
    figure(findings, "clones", (double)damage->clones);
    figure(findings, "time_share", time);
    figure(findings, "call_share", calls);
}

static size_t count_folded(const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    size_t count = 0;
    for (size_t i = 0; profile && i < profile->function_count; i++) {
        const struct mcx_function_row *function = &profile->functions[i];
        const struct symbol *symbol = symbols_find(&subject->program->symbols, function->address);
        count += function->module == subject->input->module && symbol && symbol->gprof_drops;
    }
    return count;
}

void check_clones(struct findings *findings, struct subject *subject)
{
    if (subject->other_build || subject->program->symbols.stripped)
        return;
    struct damage damage = assess(subject->gmon, &subject->program->symbols);
    size_t folded = count_folded(subject);
    if (damage.worst) {
        found_misnamed(findings, subject, &damage);
    } else if (folded) {
        found(findings, SEVERITY_NOTE, "folded",
              "for gprof, %zu compiler clone%s went under the original or the callers", folded,
              plural(folded));
        fix(findings, "mcountx-report shows each clone under its own name.");
        figure(findings, "clones", (double)folded);
    } else {
        found_ok(findings, "no compiler clone is misnamed");
    }
}
