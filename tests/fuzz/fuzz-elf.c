/* A program or library, as libprof-auto reads it. */
#include "adapters/auto/name-scanner.h"
#include "adapters/auto/symbols.h"
#include "base/symbol-text.h"
#include "fuzz/fuzz.h"

static void assert_inside(ProfElfFile file, const char *start, size_t size)
{
    g_assert_true(start >= file.bytes && start + size <= file.bytes + file.size);
}

static void check_text(const char *name, const char *other)
{
    g_assert_cmpuint(prof_symbol_stem_length(name), <=, strlen(name));
    g_assert_false(prof_symbol_is_clone(name) && !strchr(name, '.'));
    g_assert_false(prof_symbols_are_variants(name, other) && strcmp(name, other) == 0);

    ProfNameScanner scanner;
    prof_name_scanner_start(&scanner, name);
    const char *rest = name;
    for (ProfUnnamedType type; prof_name_scanner_next(&scanner, &type); rest = type.end)
        g_assert_true(type.start >= rest && type.end > type.start);
}

static void check_symbols(ProfElfFile file, uint32_t type)
{
    ProfSymbols symbols;
    uint32_t count = prof_symbols_read(&symbols, file, type) ? symbols.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = prof_symbols_find(&symbols, symbols.symbols[i].st_value);
        if (!number)
            continue;
        const char *name = prof_symbols_name(&symbols, number);
        assert_inside(file, name, strlen(name) + 1);
        g_assert_null(strchr(prof_symbols_source(&symbols, number), '/'));

        uint32_t alike = prof_symbols_first_alike(&symbols, number);
        check_text(name, prof_symbols_name(&symbols, alike));
        while (alike && alike != number)
            alike = symbols.links[alike].next_alike;
        g_assert_cmpuint(alike, ==, number);
    }
    prof_symbols_clear(&symbols);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ProfElfFile file = {(const char *)data, size};
    ProfElfStart start = prof_elf_examine(file);
    if (start.build_id)
        assert_inside(file, start.build_id, start.build_id_size);

    uint32_t checksum;
    const char *link = prof_elf_debug_link(file, &checksum);
    if (link)
        assert_inside(file, link, strlen(link) + 1);

    check_symbols(file, SHT_SYMTAB);
    check_symbols(file, SHT_DYNSYM);
    return 0;
}
