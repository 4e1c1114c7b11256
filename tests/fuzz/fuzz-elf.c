/* A program or library, as libprof-auto reads it. */
#include "adapters/auto/symbols.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *file = (const char *)data;
    ProfElfStart start = prof_elf_examine(file, size);
    if (start.build_id)
        g_assert_true(start.build_id >= file &&
                      start.build_id + PROF_BUILD_ID_START <= file + size);

    ProfSymbols symbols;
    size_t count = prof_symbols_read(&symbols, file, size) ? symbols.index_size / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = prof_symbols_find(&symbols, symbols.symbols[i].st_value);
        g_assert_true(!name || (*name && name + strlen(name) < file + size));
    }
    prof_symbols_clear(&symbols);
    return 0;
}
