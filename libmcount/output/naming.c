#include "libmcount/output/naming.h"

#include <sys/stat.h>

#include "gmon/text.h"
#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"

static char first_directory[PATH_MAX];
static bool to_device, apart;

// Returns whether the name has the process id in it.
static bool expand(struct mcx_text *name, const char *pattern)
{
    bool has_pid = false;
    for (const char *at = pattern; *at; at++) {
        if (*at == '%' && *++at == 'p') {
            mcx_text_add_number(name, (uint64_t)mcx_process_id());
            has_pid = true;
        } else {
            mcx_text_add_bytes(name, at, 1);
        }
    }
    return has_pid;
}

static void add_choice(struct mcx_text *name, unsigned choice)
{
    if (!choice)
        return;
    mcx_text_add(name, "-");
    mcx_text_add_number(name, choice + 1);
}

void mcx_name_process(struct mcx_text *name, uint64_t pid, unsigned choice)
{
    mcx_text_add(name, ".");
    mcx_text_add_number(name, pid);
    add_choice(name, choice);
}

bool mcx_name_profile(struct mcx_text *name, enum mcx_directory directory, unsigned choice)
{
    const char *prefix = mcx_options->output ? NULL : mcx_options->output_prefix;
    const char *pattern = mcx_options->output ? mcx_options->output : "gmon.out";
    if (directory == MCX_FIRST_DIRECTORY && first_directory[0] &&
        (prefix ? prefix : pattern)[0] != '/') {
        mcx_text_add(name, first_directory);
        mcx_text_add(name, first_directory[1] ? "/" : "");
    }
    if (prefix) {
        mcx_text_add(name, prefix);
    } else if (expand(name, pattern) || to_device) {
        add_choice(name, choice);
        return true;
    } else if (mcx_options->rank_plus_one) {
        mcx_text_add(name, ".rank");
        mcx_text_add_number(name, mcx_options->rank_plus_one - 1);
    }
    const bool always = prefix || apart || mcx_process_was_forked();
    if (always || choice)
        mcx_name_process(name, (uint64_t)mcx_process_id(), choice - !always);
    return always || choice;
}

void mcx_name_library(struct mcx_text *name, const struct mcx_profile *profile, size_t module)
{
    const char *library = mcx_base_name(profile->strings + profile->modules[module].file);
    unsigned namesakes = 0;
    for (const struct mcx_module_row *row = profile->modules + 1; row < profile->modules + module;
         row++)
        namesakes += row->flags & MCX_MODULE_PROFILED &&
                     mcx_same(mcx_base_name(profile->strings + row->file), library);
    mcx_text_add(name, ".");
    mcx_text_add(name, library);
    add_choice(name, namesakes);
}

const char *mcx_join(char buffer[PATH_MAX], const char *name, const char *suffix)
{
    struct mcx_text text = mcx_text_in(buffer, PATH_MAX);
    mcx_text_add(&text, name);
    mcx_text_add(&text, suffix);
    if (text.overflowed)
        buffer[0] = '\0';
    return buffer;
}

void mcx_naming_set_apart(void)
{
    apart = true;
}

bool mcx_output_is_device(void)
{
    return to_device;
}

void mcx_naming_note_directory(void)
{
    if (MCX_SYS(getcwd, first_directory, sizeof first_directory) < 0 || first_directory[0] != '/')
        first_directory[0] = '\0';
}

void mcx_naming_start(void)
{
    mcx_naming_note_directory();
    // gmon.out itself may be a link to one.
    struct mcx_file_status status;
    const char *file = mcx_options->output ? mcx_options->output : "gmon.out";
    to_device = (mcx_options->output || !mcx_options->output_prefix) &&
                mcx_sys_status(AT_FDCWD, file, &status) && S_ISCHR(status.mode);
}
