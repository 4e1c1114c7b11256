#include "snapshot/read/read-name.h"

#include "base/atomics.h"
#include "snapshot/read/read-site.h"

static ProfRef read_prefix(ProfSegmentView *view, ProfRef name)
{
    const ProfSegNamePrefix *prefix =
        name > sizeof *prefix
            ? prof_segment_view_at(view, name - sizeof *prefix, sizeof *prefix, sizeof(ProfRef))
            : NULL;
    return prefix ? prof_acquire(prefix->function) : 0;
}

/* NULL if the name is no function's. */
static const ProfSegFunction *find_function(ProfSegmentView *view, ProfRef name)
{
    const ProfSegText *text = prof_segment_view_at(view, name, sizeof *text + 1, sizeof(ProfRef));
    if (!text || *text->bytes != PROF_FUNCTION_MARK || !prof_segment_view_is_at_least(view, 4))
        return NULL;
    return prof_segment_view_at(view, read_prefix(view, name), sizeof(ProfSegFunction),
                                _Alignof(ProfSegFunction));
}

bool prof_read_name(ProfSegmentView *view, ProfRef name, char text[PROF_TEXT_SIZE])
{
    const ProfSegFunction *function = find_function(view, name);
    for (int form = 0; function && form <= PROF_NAME_UNIQUE; form++)
        if (read_prefix(view, name = prof_load(function->names[form])) != PROF_NAME_IS_SHARED)
            break;
    if (!prof_segment_view_text(view, name, text))
        return false;
    ProfSite site;
    prof_name_construct(text, &site);
    return true;
}

bool prof_read_description(ProfSegmentView *view, ProfRef name, char text[PROF_TEXT_SIZE])
{
    static const int forms[] = {PROF_NAME_UNIQUE, PROF_NAME_WITH_PARAMETERS, PROF_NAME_QUALIFIED,
                                PROF_NAME_BARE};
    const ProfSegFunction *function = find_function(view, name);
    if (!function)
        return prof_segment_view_description(view, name, text);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (prof_segment_view_description(view, prof_load(function->names[forms[i]]), text))
            return true;
    return false;
}
