#include "libmcount/output/files.h"

#include <sys/stat.h>

#include "gmon/companion_writer.h"
#include "gmon/text.h"
#include "libmcount/base/options.h"
#include "libmcount/output/claim.h"
#include "libmcount/output/slices.h"

enum { BUFFER_SIZE = 64 << 10 };

#define COMPANION SIZE_MAX

struct file {
    size_t content; // a module, or COMPANION
    bool drafted;   // its temporary file is there
    struct mcx_file_status status;
    char name[PATH_MAX];
    char temporary[PATH_MAX];
};

// Too large for the stack that a program may end on.
static struct job {
    struct mcx_draft *draft;
    struct mcx_gprof_view view;
    char name[PATH_MAX]; // of the executable's file
    struct file companion, module;
    struct file *current; // the one that is being filled, or NULL
    int descriptor;       // of that one, or negative between slices
    int closing_error;
    char failure[PATH_MAX]; // the first file that could not be written
} job;

// The executable's file of the last write of each kind, or "". A checkpoint's files are removed
// once a later write has gone elsewhere. Those that the program has asked for are never a
// checkpoint's.
static char last_checkpoint[PATH_MAX], last_dump[PATH_MAX];
static int told_error;

static bool is_checkpoint(void)
{
    return job.draft->profile.run.flags & MCX_RUN_CHECKPOINT;
}

static bool has_file(size_t module)
{
    return module == 0 || job.draft->profile.modules[module].flags & MCX_MODULE_PROFILED;
}

// False if the name is too long.
static bool name_file(struct file *file, const char *name, size_t content)
{
    struct mcx_text text = mcx_text_in(file->name, sizeof file->name);
    mcx_text_add(&text, name);
    if (content == COMPANION)
        mcx_text_add(&text, MCX_COMPANION_SUFFIX);
    else if (content > 0)
        mcx_name_library(&text, &job.draft->profile, content);
    file->content = content;
    return *mcx_join(file->temporary, file->name, MCX_TEMPORARY_SUFFIX);
}

static int note_failure(const struct file *file, int error)
{
    if (error && !job.failure[0])
        mcx_join(job.failure, file->name, "");
    return error;
}

static bool is_file(const struct file *file, int descriptor, const char *path)
{
    struct mcx_file_status now;
    return mcx_sys_status(descriptor, path, &now) && mcx_same_file(&now, &file->status);
}

// Another thread may be closing descriptors that are not its own, and opening files in their place.
static bool is_still_open(void)
{
    return job.descriptor >= 0 && is_file(job.current, job.descriptor, "");
}

void mcx_files_let_go(void)
{
    const int error = job.current && is_still_open() ? (int)-MCX_SYS(close, job.descriptor) : 0;
    job.closing_error = error ? error : job.closing_error;
    job.descriptor = -1;
}

static int write_bytes(void *unused, const uint8_t *bytes, size_t size)
{
    (void)unused;
    if (job.descriptor < 0) {
        job.descriptor =
            mcx_sys_open(job.current->temporary, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
        if (job.descriptor < 0)
            return job.descriptor == -ENOENT ? EAGAIN : -job.descriptor;
        if (!is_still_open()) {
            MCX_SYS(close, job.descriptor);
            return EAGAIN;
        }
    }
    return is_still_open() ? mcx_sys_write_all(job.descriptor, bytes, size) : EBADF;
}

// Closes the descriptor.
static int fill(struct file *file, int descriptor)
{
    static uint8_t buffer[BUFFER_SIZE];
    const struct mcx_draft *draft = job.draft;
    struct mcx_sink sink = {write_bytes, NULL, buffer, sizeof buffer, 0, 0};
    struct mcx_gmon_writer writer = {.sink = &sink,
                                     .metric = &mcx_metrics[draft->profile.run.metric],
                                     .word = sizeof(void *),
                                     .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
    if (descriptor < 0)
        return note_failure(file, -descriptor);
    job.current = file;
    job.descriptor = descriptor;
    job.closing_error = 0;
    mcx_sys_status(descriptor, "", &file->status);
    if (file->content == COMPANION)
        mcx_companion_write(&sink, &draft->profile);
    else
        mcx_gprof_view_write(&job.view, &writer, file->content,
                             draft->origins[file->content].extra);
    const int error = mcx_sink_flush(&sink);
    mcx_files_let_go();
    job.current = NULL;
    return note_failure(file, error ? error : job.closing_error);
}

static int create_temporary(struct file *file, size_t content)
{
    struct mcx_file_status status;
    if (!name_file(file, job.name, content))
        return -ENAMETOOLONG;
    if (mcx_sys_status(AT_FDCWD, file->name, &status) && !S_ISREG(status.mode))
        return S_ISDIR(status.mode) ? -EISDIR : -EINVAL;
    // One may be left from a process that was killed.
    MCX_SYS(unlinkat, AT_FDCWD, file->temporary, 0);
    return mcx_sys_open(file->temporary, O_RDWR | O_CREAT | O_EXCL);
}

static int write_temporary(struct file *file, int descriptor)
{
    file->drafted = descriptor >= 0;
    return fill(file, descriptor);
}

// ext4 writes a file out as it is renamed over another, which takes milliseconds. It does not if
// the two change places.
static int replace(const struct file *file)
{
    enum { EXCHANGE = 2 };
    struct mcx_file_status old;
    if (!mcx_sys_status(AT_FDCWD, file->name, &old) || !S_ISREG(old.mode) ||
        MCX_SYS(renameat2, AT_FDCWD, file->temporary, AT_FDCWD, file->name, EXCHANGE) != 0)
        return -mcx_sys_rename(file->temporary, file->name);
    MCX_SYS(unlinkat, AT_FDCWD, file->temporary, 0);
    return 0;
}

// Another run may have taken the temporary file for a killed one's, and put its own there.
static int publish(struct file *file)
{
    if (!is_file(file, AT_FDCWD, file->temporary)) {
        file->drafted = false;
        return note_failure(file, EAGAIN);
    }
    const int error = replace(file);
    file->drafted = error != 0;
    return note_failure(file, error);
}

static void remove_temporary(struct file *file)
{
    if (file->drafted)
        MCX_SYS(unlinkat, AT_FDCWD, file->temporary, 0);
    file->drafted = false;
}

static int open_companion(enum mcx_directory directory)
{
    if (is_checkpoint() && last_dump[0])
        return *mcx_join(job.name, last_dump, MCX_CHECKPOINT_SUFFIX)
                   ? create_temporary(&job.companion, COMPANION)
                   : -ENAMETOOLONG;
    const int descriptor = mcx_claim(job.name, &job.draft->profile.run, directory);
    name_file(&job.companion, job.name, COMPANION);
    return descriptor;
}

// No older file is replaced until the two main ones are complete. The companion has everything, so
// the tools can recover from a kill that comes just after it has got its name.
static int write_by_renaming(enum mcx_directory directory)
{
    int error = write_temporary(&job.companion, open_companion(directory));
    for (size_t module = 0; module < job.draft->profile.module_count && !error; module++) {
        if (!has_file(module))
            continue;
        error = write_temporary(&job.module, create_temporary(&job.module, module));
        // Freeing a large old file takes as long as a slice.
        if (module == 0)
            mcx_slices_start_anew();
        if (!error && module == 0)
            error = publish(&job.companion);
        if (!error)
            error = publish(&job.module);
    }
    remove_temporary(&job.module);
    remove_temporary(&job.companion);
    return error;
}

// As glibc does it. A device takes the executable's file alone.
static int write_in_place(enum mcx_directory directory)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_NONBLOCK |
                      (mcx_output_is_device() ? 0 : O_NOFOLLOW);
    const size_t count = mcx_output_is_device() ? 0 : job.draft->profile.module_count;
    struct mcx_text name = mcx_text_in(job.name, sizeof job.name);
    mcx_name_profile(&name, directory, 0);
    int error = 0;
    for (size_t i = 0; i <= count && !error; i++) {
        const size_t content = i > 0 && i == count ? COMPANION : i;
        if (content != COMPANION && !has_file(content))
            continue;
        const int result = name_file(&job.module, job.name, content)
                               ? fill(&job.module, mcx_sys_open(job.module.name, flags))
                               : ENAMETOOLONG;
        error = i == 0 ? result : 0;
    }
    return error;
}

static bool is_refusal(int error)
{
    return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == ENOSYS;
}

// The first directory may be out of reach after a chroot, a rename or a change of user. glibc
// writes to the current one, and needs no more than to open gmon.out there.
static int write_somewhere(void)
{
    if (mcx_output_is_device())
        return write_in_place(MCX_FIRST_DIRECTORY);
    int error = write_by_renaming(MCX_FIRST_DIRECTORY);
    if (error == EAGAIN)
        error = write_by_renaming(MCX_FIRST_DIRECTORY);
    const bool gone = error == ENOENT || error == ENOTDIR || error == ESTALE;
    if (!gone && (is_checkpoint() || !is_refusal(error)))
        return error;
    const int error_here = write_by_renaming(MCX_CURRENT_DIRECTORY);
    if (error_here &&
        (is_checkpoint() || !is_refusal(error_here) || write_in_place(MCX_CURRENT_DIRECTORY)))
        return error;
    mcx_naming_note_directory();
    return 0;
}

static void remove_last_checkpoint(void)
{
    const size_t count = job.draft->profile.module_count;
    if (!mcx_claim_mark_own(last_checkpoint, &job.draft->profile.run, 0))
        return;
    for (size_t module = 0; module <= count; module++)
        if ((module == count || has_file(module)) &&
            name_file(&job.module, last_checkpoint, module < count ? module : COMPANION))
            MCX_SYS(unlinkat, AT_FDCWD, job.module.name, 0);
}

// The two names may be two paths to one file.
static bool is_checkpoint_elsewhere(void)
{
    return last_checkpoint[0] && !mcx_same(last_checkpoint, job.name) &&
           name_file(&job.module, job.name, COMPANION) &&
           mcx_sys_status(AT_FDCWD, job.module.name, &job.module.status) &&
           name_file(&job.module, last_checkpoint, COMPANION) &&
           !is_file(&job.module, AT_FDCWD, job.module.name);
}

static void note_success(void)
{
    if (is_checkpoint_elsewhere())
        remove_last_checkpoint();
    mcx_join(last_checkpoint, is_checkpoint() ? job.name : "", "");
    if (!is_checkpoint())
        mcx_join(last_dump, job.draft->profile.run.flags & MCX_RUN_DUMPED ? job.name : "", "");
    told_error = 0;
}

static void tell_failure(int error)
{
    const struct mcx_run *run = &job.draft->profile.run;
    const char *advice = " (set MCOUNTX_OUTPUT to a writable path)";
    if (error == ENOMEM)
        advice = " (raise the limit on memory)";
    else if (error == EMFILE)
        advice = " (raise the limit on open files)";
    // Without this, the checkpoint that is left would look like a killed run's.
    if (!(run->flags & (MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED)))
        mcx_claim_mark_own(last_checkpoint, run, MCX_RUN_WRITE_FAILED);
    // The next checkpoint may well get past these.
    if (error == told_error ||
        (is_checkpoint() && (error == EMFILE || error == EBADF || error == EAGAIN)))
        return;
    MCX_SAY("cannot write ", job.failure[0] ? job.failure : "the profile", ": ",
            mcx_error_text(error), advice);
    told_error = is_checkpoint() ? error : 0;
}

static void *allocate(void *arena, size_t count, size_t size)
{
    return mcx_arena_take_to_fill(arena, count, size);
}

int mcx_files_write(struct mcx_draft *draft)
{
    static const char *prefix;
    if (prefix != mcx_options->output_prefix)
        mcx_claim_forget();
    prefix = mcx_options->output_prefix;
    job.draft = draft;
    job.failure[0] = '\0';
    const int error =
        mcx_gprof_view_open(&job.view, &draft->profile, draft->carriers, allocate, &draft->arena)
            ? write_somewhere()
            : ENOMEM;
    if (error)
        tell_failure(error);
    else
        note_success();
    return error;
}

void mcx_files_forget(void)
{
    last_checkpoint[0] = last_dump[0] = '\0';
    job.current = NULL;
    job.companion.drafted = job.module.drafted = false;
    mcx_claim_forget();
}
