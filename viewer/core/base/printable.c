#include "core/base/printable.h"

#include "core/base/out-of-memory.h"
#include "snapshot/text/safe-text.h"

char *prof_dup_printable(const char *text)
{
    char *printable = NULL;
    size_t length;
    FILE *stream = prof_abort_if_null(open_memstream(&printable, &length));
    prof_text_write_printable(stream, text);
    fclose(stream);
    return prof_abort_if_null(printable);
}
