#include "libmcount/code/fde.h"

#include "libmcount/base/sort.h"

// How a pointer is encoded: its format, then what it is relative to.
enum { WORD, ULEB, U16, U32, U64, SLEB = 9, S16, S32, S64, FORMAT = 0x0f };
enum { PC_RELATIVE = 0x10, DATA_RELATIVE = 0x30, RELATIVE = 0x70 };

static uintptr_t read_pointer(const struct mcx_contents *contents, struct mcx_cursor *cursor,
                              unsigned encoding)
{
    uintptr_t base =
        (encoding & RELATIVE) == PC_RELATIVE ? mcx_contents_address(contents, cursor->at) : 0;
    unsigned format = encoding & FORMAT;
    if (format == S32)
        return base + (uintptr_t)(intptr_t)(int32_t)mcx_cursor_uint(cursor, 4);
    if (format == WORD)
        return base + (uintptr_t)mcx_cursor_uint(cursor, sizeof base);
    if (format == ULEB)
        return base + (uintptr_t)mcx_cursor_uleb(cursor);
    if (format == SLEB)
        return base + (uintptr_t)mcx_cursor_sleb(cursor);
    if (format <= U64)
        return base + (uintptr_t)mcx_cursor_uint(cursor, 1U << (format - ULEB));
    if (format >= S16 && format <= S64)
        return base + (uintptr_t)mcx_cursor_int(cursor, 1U << (format - SLEB));
    cursor->failed = true;
    return 0;
}

static void open_bytes(struct mcx_contents *contents, struct mcx_cursor *cursor, uintptr_t address,
                       size_t size)
{
    const uint8_t *bytes = mcx_contents_at(contents, address, size);
    *cursor = mcx_cursor_in_memory((uintptr_t)bytes, bytes ? size : 0);
    cursor->failed = !bytes;
}

// An entry starts with its size.
static void open_entry(struct mcx_contents *contents, struct mcx_cursor *entry, uintptr_t address)
{
    open_bytes(contents, entry, address, 4);
    size_t size = (size_t)mcx_cursor_uint(entry, 4);
    if (!entry->failed)
        open_bytes(contents, entry, address + 4, size);
}

// Reads what the entry shares with others (its CIE). Returns how it encodes addresses.
static unsigned read_common_part(const struct mcx_contents *contents, struct mcx_fde *fde,
                                 bool *has_extra_data)
{
    struct mcx_cursor *common = &fde->initial_program;
    mcx_cursor_take(common, 5); // its mark and version
    const char *letters = mcx_cursor_string(common);
    fde->code_unit = (int16_t)mcx_cursor_uleb(common);
    fde->data_unit = (int16_t)mcx_cursor_sleb(common);
    fde->return_column = (uint8_t)mcx_cursor_uint(common, 1);
    fde->signal_frame = fde->goes_by_frame = false;
    *has_extra_data = letters[0] == 'z';
    if (!*has_extra_data)
        return WORD;

    unsigned encoding = WORD;
    uint64_t size = mcx_cursor_uleb(common);
    const uint8_t *data = common->at;
    bool has_routine = false, has_routine_data = false;
    for (letters++; *letters; letters++) {
        has_routine |= *letters == 'P';
        has_routine_data |= *letters == 'L';
        if (*letters == 'R')
            encoding = (unsigned)mcx_cursor_uint(common, 1);
        else if (*letters == 'P')
            read_pointer(contents, common, (unsigned)mcx_cursor_uint(common, 1));
        else if (*letters == 'L')
            mcx_cursor_take(common, 1);
        else if (*letters == 'S')
            fde->signal_frame = true;
    }
    fde->goes_by_frame = has_routine && !has_routine_data;
    mcx_cursor_take(common, size - (uint64_t)(common->at - data));
    return encoding;
}

static bool read_entry(struct mcx_contents *contents, uintptr_t address, struct mcx_fde *fde)
{
    struct mcx_cursor *entry = &fde->program;
    open_entry(contents, entry, address);
    uintptr_t to_common_part = (uintptr_t)mcx_cursor_uint(entry, 4);
    if (!to_common_part)
        return false;

    bool has_extra_data;
    open_entry(contents, &fde->initial_program, address + 4 - to_common_part);
    unsigned encoding = read_common_part(contents, fde, &has_extra_data);
    fde->start = read_pointer(contents, entry, encoding);
    fde->end = fde->start + read_pointer(contents, entry, encoding & FORMAT);
    if (has_extra_data)
        mcx_cursor_take(entry, mcx_cursor_uleb(entry));
    return !entry->failed && !fde->initial_program.failed;
}

void mcx_fde_index_from_header(struct mcx_fde_index *index, uintptr_t header, size_t size)
{
    struct mcx_cursor cursor;
    open_bytes(index->contents, &cursor, header, size);
    const uint8_t *encodings = mcx_cursor_take(&cursor, 4);
    if (!encodings || encodings[0] != 1 || encodings[3] != (DATA_RELATIVE | S32))
        return;
    read_pointer(index->contents, &cursor, encodings[1]);
    size_t count = read_pointer(index->contents, &cursor, encodings[2]);
    index->base = header;
    index->places = (const void *)mcx_cursor_take(&cursor, count * (uint64_t)sizeof *index->places);
    index->count = index->places ? count : 0;
}

static int by_start(const void *a, const void *b)
{
    int32_t first = ((const struct mcx_fde_place *)a)->start;
    int32_t second = ((const struct mcx_fde_place *)b)->start;
    return (first > second) - (first < second);
}

void mcx_fde_index_build(struct mcx_fde_index *index, struct mcx_arena *arena, uintptr_t table,
                         size_t size)
{
    enum { SMALLEST_ENTRY = 16 };
    struct mcx_fde_place *places;
    size_t count = 0;
    if (!MCX_NEW_ARRAY(arena, places, size / SMALLEST_ENTRY))
        return;
    for (uintptr_t at = table; at < table + size && count < size / SMALLEST_ENTRY;) {
        struct mcx_fde fde;
        struct mcx_cursor entry;
        open_entry(index->contents, &entry, at);
        if (entry.failed)
            break;
        if (read_entry(index->contents, at, &fde) && fde.end > fde.start)
            places[count++] =
                (struct mcx_fde_place){(int32_t)(fde.start - table), (int32_t)(at - table)};
        at += 4 + mcx_cursor_left(&entry);
    }
    index->base = table;
    index->places = places;
    index->count = mcx_sort(arena, places, count, sizeof *places, by_start) ? count : 0;
}

bool mcx_fde_find(const struct mcx_fde_index *index, uintptr_t pc, struct mcx_fde *fde)
{
    const struct mcx_fde_place beyond = {(int32_t)(pc + 1 - index->base), 0};
    size_t next = mcx_search(index->places, index->count, sizeof beyond, &beyond, by_start);
    return next > 0 &&
           read_entry(index->contents,
                      index->base + (uintptr_t)(intptr_t)index->places[next - 1].entry, fde) &&
           pc >= fde->start && pc < fde->end;
}
