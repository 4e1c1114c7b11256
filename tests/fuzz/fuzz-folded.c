/* Folded stacks, which may be gzipped. */
#include "core/formats/import/folded-import.h"
#include "fuzz/imports.h"

static ProfSnapshot *import(ProfInputFile *file, ProfHistory *history G_GNUC_UNUSED,
                            GPtrArray *notices, GError **error)
{
    return prof_folded_import(file, notices, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    import_and_use(data, size, import);
    return 0;
}
