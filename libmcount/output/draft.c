#include "libmcount/output/draft.h"

#include "gmon/text.h"

uint64_t mcx_draft_string(struct mcx_draft *draft, const char *text)
{
    enum { PIECE = 4096 };
    struct mcx_profile *profile = &draft->profile;
    size_t size = mcx_length(text) + 1;
    if (size > draft->string_capacity - profile->string_bytes) {
        size_t capacity = 4 * (draft->string_capacity + size);
        char *strings = mcx_arena_take(draft->lasting, capacity);
        if (!strings)
            return 0;
        for (size_t at = 0; at < profile->string_bytes; at += PIECE, mcx_steps(PIECE / 64))
            __builtin_memcpy(strings + at, profile->strings + at,
                             (size_t)mcx_min(PIECE, profile->string_bytes - at));
        profile->strings = strings;
        draft->string_capacity = capacity;
    }
    __builtin_memcpy(profile->strings + profile->string_bytes, text, size);
    profile->string_bytes += size;
    mcx_steps(1);
    return profile->string_bytes - size;
}

// A library that was loaded at several addresses is still one module.
static uint32_t add_module(struct mcx_draft *draft, const struct mcx_module *module)
{
    struct mcx_profile *profile = &draft->profile;
    uint32_t row = 0;
    for (; row < profile->module_count; row++)
        if (mcx_module_is_same_build(draft->origins[row].module, module))
            return row;
    const uint64_t anchor = module->anchor.end ? module->anchor.start - module->bias : 0;
    draft->origins[row] =
        (struct mcx_origin){module, {anchor, anchor ? anchor + MCX_ANCHOR_ROW_SIZE : 0}, 0, 0};
    profile->modules[profile->module_count++] = (struct mcx_module_row){
        mcx_draft_string(draft, module->file), mcx_draft_string(draft, module->build_id), 0};
    return row;
}

uint64_t mcx_draft_module(struct mcx_draft *draft, const struct mcx_module *module)
{
    if (!module || module->number >= draft->module_limit)
        return MCX_NONE;
    if (!draft->module_rows[module->number])
        draft->module_rows[module->number] = add_module(draft, module) + 1;
    return draft->module_rows[module->number] - 1;
}
