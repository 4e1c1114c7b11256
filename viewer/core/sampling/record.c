#include "core/sampling/record.h"

ProfRecord *prof_record_new(ProfRecord fields, size_t size)
{
    ProfRecord *record = g_malloc(sizeof *record + size + 1);
    *record = fields;
    record->size = size;
    record->bytes[size] = '\0';
    return record;
}

ProfRecord *prof_records_add(GPtrArray *records, ProfRecord fields, size_t size)
{
    ProfRecord *record = prof_record_new(fields, size);
    g_ptr_array_add(records, record);
    return record;
}

ProfRecord *prof_records_add_text(GPtrArray *records, ProfRecord fields, const char *text)
{
    ProfRecord *record = prof_records_add(records, fields, strlen(text));
    memcpy(record->bytes, text, record->size);
    return record;
}

void prof_record_free(gpointer data)
{
    ProfRecord *record = data;
    if (record->type == PROF_RECORD_RUN && record->view) {
        prof_segment_view_close(record->view);
        g_free(record->view);
    }
    g_free(record);
}
