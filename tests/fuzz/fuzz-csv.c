/* A CSV file. */
#include "core/formats/csv/csv-import.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    ProfSnapshot *snapshot = prof_csv_import(text->str, size, notices, NULL, &error);
    if (!snapshot) {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_saved(snapshot);
    g_autoptr(ProfHistory) history = prof_history_new();
    use_everywhere(timed, history, size);
    return 0;
}
