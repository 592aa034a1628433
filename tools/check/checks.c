#include "tools/check/checks.h"

#include "tools/common/accuracy.h"

static const struct {
    const char *name;
    void (*run)(struct findings *findings, struct subject *subject);
} checks[] = {
    {"build", check_build},         {"runtime", check_runtime},
    {"hooks", check_hooks},         {"symbols", check_symbols},
    {"companion", check_companion}, {"time", check_time},
    {"arcs", check_arcs},           {"rates", check_rates},
    {"total", check_total},         {"corrections", check_corrections},
    {"overhead", check_overhead},   {"redirection", check_redirection},
    {"samples", check_samples},     {"coverage", check_coverage},
    {"losses", check_losses},       {"clones", check_clones},
    {"names", check_names},         {"aliases", check_aliases},
    {"ending", check_ending},       {"checkpoints", check_checkpoints},
    {"counts", check_counts},
};

double gprof_total(const struct mcx_gmon *gmon)
{
    return gmon->histogram_count ? share(gmon->ticks, gmon->histograms[0].rate) : 0;
}

void check_profile(struct findings *findings, const struct input *input, const struct run *run,
                   double stated_cpu)
{
    struct subject subject = {
        .input = input,
        .program = &input->program,
        .gmon = &input->gmon,
        .companion = input->companion_state == COMPANION_MATCHES ? &input->companion : NULL,
        .run = run,
        .linkage = input->has_program ? linkage_of(&input->program) : (struct linkage){0},
        .stated_cpu = stated_cpu,
        .ours = is_ours(&input->gmon),
        .library = input->module != 0,
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        findings->check = checks[i].name;
        if (input->has_program || checks[i].run == check_losses || checks[i].run == check_ending ||
            checks[i].run == check_counts)
            checks[i].run(findings, &subject);
    }
}
