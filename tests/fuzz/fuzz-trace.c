/* A Chrome trace, which may be gzipped. */
#include "core/formats/import/trace-import.h"
#include "fuzz/imports.h"

static ProfSnapshot *import(ProfInputFile *file, ProfHistory *history, GPtrArray *notices,
                            GError **error)
{
    return prof_trace_import(file, &(ProfTraceImport){.history = history, .notices = notices},
                             error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    import_and_use(data, size, import);
    return 0;
}
