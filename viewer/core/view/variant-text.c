#include "core/view/variant-text.h"

#include "snapshot/text/variant-fields.h"

char *prof_variant_dup_field(const char *text, const char *field)
{
    ProfSlice value = prof_field_find(text, field);
    return g_strndup(value.start, value.length);
}

char *prof_variant_dup_function(const char *name)
{
    return g_strndup(name, strcspn(name, " "));
}
