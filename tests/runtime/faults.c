// Linked into the runtime with --wrap, to fail its requests for memory or fake a shadow stack.
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__real_mcx_pages_map(size_t size);
bool __real_mcx_arch_can_redirect(void);

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

// Fails request number FAIL_ONLY, or all from FAIL_FROM on, and leaves the file `failed` if it did.
void *__wrap_mcx_pages_map(size_t size)
{
    static long requests;
    const long number = __atomic_add_fetch(&requests, 1, __ATOMIC_RELAXED);
    const long from = setting("FAIL_FROM");
    if (number != setting("FAIL_ONLY") && (from == 0 || number < from))
        return __real_mcx_pages_map(size);
    close(open("failed", O_WRONLY | O_CREAT, 0644));
    return NULL;
}

bool __wrap_mcx_arch_can_redirect(void)
{
    return !setting("SHADOW_STACK") && __real_mcx_arch_can_redirect();
}
