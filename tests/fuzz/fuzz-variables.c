/* The PROF_* variables, and the function names that patterns are matched against. */
#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/patterns.h"
#include "fuzz/fuzz.h"
#include "record/instruments/instrument-list.h"
#include "record/run/run.h"
#include "record/store/settings.h"
#include "snapshot/output/output-file.h"

static GPtrArray *stored;

/* In place of the real allocator, which never frees. */
void *prof_bump_allocate(size_t size)
{
    g_ptr_array_add(stored, g_malloc(size));
    return stored->pdata[stored->len - 1];
}

static void try_settings(char *text)
{
    static const char *const names[] = {"PROF_KEEP",  "PROF_MEMORY", "PROF_RING",
                                        "PROF_CLOCK", "PROF_CSV",    "PMI_RANK"};
    /* putenv(), since setenv() keeps every value for ever. */
    char *assignments[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        putenv(assignments[i] = g_strconcat(names[i], "=", text, NULL));
    prof_settings_read();
    g_assert_true(prof_settings.memory >= 64 << 10 && prof_settings.memory <= PROF_MAX_CAPACITY);
    g_assert_true(prof_settings.ring_slots >= PROF_RING_FIRST_SLOTS &&
                  !(prof_settings.ring_slots & (prof_settings.ring_slots - 1)));
    g_assert_cmpint(prof_settings_rank(), >=, -1);

    g_autofree char *path = prof_output_expand(prof_settings.csv_pattern, 1, "a/b", 2);
    g_autofree char *other = prof_output_expand(prof_settings.csv_pattern, 3, "a/b", 2);
    g_assert_true(prof_output_pattern_has(prof_settings.csv_pattern, 'p') !=
                  g_str_equal(path, other));

    prof_settings = (ProfSettings){0}; /* or that file would be saved at exit */
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        unsetenv(names[i]);
        g_free(assignments[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!stored) {
        stored = g_ptr_array_new_with_free_func(g_free);
        g_setenv("PROF_DIR", "/dev/null/private", TRUE);
        g_setenv("PROF_MEMORY", "1M", TRUE);
        g_assert_true(prof_run_start());
    }
    Input input = {data, size};
    g_autofree char *value = take_text(&input), *function = take_text(&input);
    try_settings(value);
    prof_instrument_list_turn_on(value);
    prof_patterns_match(prof_patterns_parse(value), function);
    g_assert_true(prof_patterns_match(prof_patterns_parse("*"), function));
    g_ptr_array_set_size(stored, 0);
    return 0;
}
