#include <string.h>

#include "tools/check/checks.h"

static const char hook_advice[] =
    "Compile the sources with -pg or -finstrument-functions, and link with -lmcountx.";
static const char link_advice[] =
    "Link with plain -lmcountx, before any -lc, and not with the file libmcountx.so.1.";

void check_exit(struct findings *findings, const struct run *run)
{
    findings->check = "run";
    if (run->signal) {
        found(findings, SEVERITY_WARNING, "killed", "signal %d (%s) ended it, after %.3f s of CPU",
              run->signal, strsignal(run->signal), seconds(run->cpu_ns));
        figure(findings, "signal", run->signal);
    } else {
        found(findings, run->exit_status ? SEVERITY_WARNING : SEVERITY_OK,
              run->exit_status ? "failed" : NULL, "exit status %d, after %.3f s of CPU in %.3f s",
              run->exit_status, seconds(run->cpu_ns), seconds(run->wall_ns));
        figure(findings, "exit_status", run->exit_status);
    }
    if (run->signal || run->exit_status) {
        cause(findings, "The program may have stopped before the work that you meant to profile.");
        fix(findings, "Check its arguments and its output.");
    }
    figure(findings, "cpu_seconds", seconds(run->cpu_ns));
    figure(findings, "children_cpu_seconds", seconds(run->children_cpu_ns));
    figure(findings, "wall_seconds", seconds(run->wall_ns));
}

void check_runtime(struct findings *findings, struct subject *subject)
{
    if (subject->ours) {
        found_ok(findings, "mcountx wrote the profile");
    } else if (subject->linkage.mcountx && !subject->other_build) {
        found(findings, SEVERITY_ERROR, "glibc-won",
              "the program is linked with mcountx, but glibc's runtime wrote the profile");
        cause(findings, "libc comes first in the link, so its hooks won.");
        fix(findings, "%s", link_advice);
    } else {
        found(findings, SEVERITY_NOTE, "glibc", "glibc's runtime wrote the profile");
        cause(findings, "The program was not linked with -lmcountx, or the linker dropped it.");
        fix(findings, "For exact counts and measured times, add -lmcountx to the link.");
    }
}

static bool lacks_hooks(const struct linkage *linkage)
{
    return !linkage->opaque && !linkage->mcountx && !linkage->pg_hooks &&
           !linkage->instrument_hooks;
}

bool is_only_a_host(const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    if (!profile)
        return subject->ours && lacks_hooks(&subject->linkage);
    EACH_IN (function, profile->functions, profile->function_count)
        if (function->module == 0)
            return false;
    return profile->function_count > 0 && !subject->library;
}

static void found_no_hooks(struct findings *findings, const char *summary)
{
    found(findings, SEVERITY_ERROR, "no-hooks", "%s", summary);
    cause(findings, "The compiler was given neither -pg nor -finstrument-functions.");
    fix(findings, "%s", hook_advice);
}

// Our anchor defines every hook whether it is called or not, so only the run can tell.
static void check_hooks_that_ran(struct findings *findings, const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    size_t here = 0, anywhere = 0;
    EACH_IN (function, profile->functions, profile->function_count) {
        const bool hooked = !(function->flags & MCX_FUNCTION_HOOKLESS);
        anywhere += hooked;
        here += hooked && function->module == subject->input->module;
    }
    if (here) {
        found_ok(findings, "%zu of the program's functions called a hook", here);
    } else if (anywhere || profile->region_count) {
        found(findings, SEVERITY_WARNING, "elsewhere", "no function of this file called a hook");
        cause(findings, "Only shared libraries or named regions were profiled.");
        fix(findings,
            "Read the profile with mcountx-report, or give gprof a library and its file.");
    } else if (profile->run.flags & MCX_RUN_WINDOW) {
        found(findings, SEVERITY_ERROR, "idle", "no function ran in the window");
        cause(findings, "The program was idle or paused between the two profiles.");
        fix(findings, "Take a window while it works.");
    } else if (profile->run.flags & MCX_RUN_PARTIAL) {
        found(findings, SEVERITY_ERROR, "paused", "no function was recorded");
        cause(findings, "Recording was paused throughout, or reset at the end.");
        fix(findings, "Unset MCOUNTX_PAUSED, or call mcountx_resume().");
    } else {
        found_no_hooks(findings, "no function called a hook");
    }
    figure(findings, "functions", (double)here);
}

void check_hooks(struct findings *findings, struct subject *subject)
{
    const struct linkage *linkage = &subject->linkage;
    if (subject->companion) {
        check_hooks_that_ran(findings, subject);
    } else if (is_only_a_host(subject)) {
        found(findings, SEVERITY_NOTE, "host", "the program has no hooks: it loads what has");
        fix(findings, "Give gprof a library and its file, which is named after this one.");
    } else if (lacks_hooks(linkage)) {
        found_no_hooks(findings, "the program has no hooks");
    } else if (!subject->ours && !linkage->mcountx && linkage->instrument_hooks &&
               !linkage->pg_hooks) {
        found(findings, SEVERITY_ERROR, "empty-hooks", "the program's hooks record nothing");
        cause(findings, "glibc's hooks for -finstrument-functions are empty, and won the link.");
        fix(findings, "%s", link_advice);
    } else if (subject->gmon->calls || (!linkage->mcountx && !linkage->opaque)) {
        found_ok(findings, "the program has hooks");
    } else {
        found(findings, SEVERITY_NOTE, "unknown", "not checked: the symbols do not tell");
    }
}

void check_symbols(struct findings *findings, struct subject *subject)
{
    const struct symbols *symbols = &subject->program->symbols;
    if (symbols->stripped && is_only_a_host(subject)) {
        found(findings, SEVERITY_NOTE, "host",
              "the program is stripped, but is not what is profiled");
    } else if (binary_names(subject->program) != &subject->program->elf) {
        found(findings, SEVERITY_NOTE, "debug-file",
              "the program is stripped, but %s has its names", subject->program->debug->path);
        fix(findings, "Give gprof that file in place of the program.");
        figure(findings, "symbols", (double)symbols->count);
    } else if (symbols->stripped || symbols->count == 0) {
        found(findings, SEVERITY_ERROR, "stripped", "the program is stripped");
        cause(findings, "It was linked with -s, or went through strip: gprof has no names.");
        fix(findings, "Name the unstripped file of the same build, or link without -s.");
    } else {
        found_ok(findings, "%zu functions have names", symbols->count);
        figure(findings, "symbols", (double)symbols->count);
    }
}

static bool explain_by_linkage(struct findings *findings, const struct linkage *linkage)
{
    if (linkage->opaque || linkage->mcountx || linkage->pg_start_up)
        return false;
    if (lacks_hooks(linkage)) {
        findings->check = "hooks";
        found(findings, SEVERITY_ERROR, "no-hooks",
              "the program has no hooks, so it writes no profile");
        cause(findings, "It was compiled without them, and loaded no library that ran any.");
        fix(findings, "%s If only a library is to be profiled, do that to the library alone.",
            hook_advice);
        return true;
    }
    findings->check = "runtime";
    found(findings, SEVERITY_ERROR, "glibc-won", "the program's hooks are glibc's, which %s",
          linkage->pg_hooks ? "were never started" : "record nothing");
    cause(findings, "The link lacked -lmcountx, or the linker dropped the library.");
    fix(findings, "%s", link_advice);
    return true;
}

void explain_absence(struct findings *findings, const struct binary *program, const struct run *run)
{
    struct linkage linkage = program ? linkage_of(program) : (struct linkage){.opaque = true};
    if (explain_by_linkage(findings, &linkage) || !run)
        return;
    findings->check = "profile";
    found(findings, SEVERITY_ERROR, run->signal ? "killed" : "not-written",
          "the run wrote no profile");
    if (run->signal) {
        cause(findings,
              "A signal ended the program before its first checkpoint, or it makes none.");
        fix(findings, "Link with -lmcountx, leave MCOUNTX_CATCH_SIGNALS unset, and end it with a "
                      "signal other than SIGKILL.");
    } else if (linkage.mcountx) {
        cause(findings, "No hook ran, or the file could not be written.");
        fix(findings, "Compile with -pg, and set MCOUNTX_OUTPUT to a writable path.");
    } else if (linkage.pg_start_up) {
        cause(findings, "glibc's runtime writes nothing after _exit, and follows chdir.");
        fix(findings, "Link with -lmcountx, which is proof against both.");
    } else {
        cause(findings, "Nothing that ran is profiled, or it wrote in another directory.");
        fix(findings, "%s", hook_advice);
    }
}
