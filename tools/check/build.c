#include "tools/check/checks.h"
#include "tools/common/accuracy.h"
#include "tools/common/clock.h"

static bool word_differs(struct findings *findings, const struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    const struct mcx_elf *elf = &subject->program->elf;
    if (gmon->histogram_count + gmon->arc_count == 0 ||
        (gmon->word == elf->word && gmon->big_endian == elf->file.big_endian))
        return false;
    found(findings, SEVERITY_ERROR, "other-machine",
          "the profile is %u-bit %s-endian, and the program %u-bit %s-endian", 8 * gmon->word,
          gmon->big_endian ? "big" : "little", 8 * elf->word,
          elf->file.big_endian ? "big" : "little");
    return true;
}

void check_build(struct findings *findings, struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    const size_t module = subject->input->module;
    const char *id = profile ? profile->strings + profile->modules[module].build_id : "";
    struct mcx_error why;
    subject->other_build = word_differs(findings, subject);
    if (!subject->other_build &&
        ((profile && !module_fits(profile, module, subject->program, &why)) ||
         (!*id && !gmon_fits(subject->gmon, subject->program, &why)))) {
        subject->other_build = true;
        found(findings, SEVERITY_ERROR, "other-build", "%s", why.message);
    }
    if (subject->other_build) {
        cause(findings, "The program was rebuilt after the run, or another program wrote this "
                        "profile. gprof would give its times to the wrong functions.");
        fix(findings, "Run the program again, or name the build that was run.");
    } else if (*id) {
        found_ok(findings, "the profile is of this build, %.12s", id);
    } else if (subject->program->symbols.stripped) {
        found(findings, SEVERITY_NOTE, "unknown", "not checked: no build id, and no symbols");
    } else if (timespec_ns(subject->program->file.modified) >
               timespec_ns(subject->input->gmon_file.modified)) {
        found(findings, SEVERITY_NOTE, "newer-program",
              "the addresses fit, but the program is newer than the profile");
        cause(findings, "It was copied, or rebuilt with its layout unchanged.");
        fix(findings, "If it was rebuilt, run it again.");
    } else {
        found_ok(findings, "the profile's addresses fit this build");
    }
}
