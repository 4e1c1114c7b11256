#include "snapshot/read/read-location.h"

#include "base/atomics.h"
#include "segment/code-address.h"

static ProfLineFinder line_finder;

void prof_set_line_finder(ProfLineFinder finder)
{
    prof_store(line_finder, finder);
}

bool prof_read_location(ProfSegmentView *view, ProfRef ref, char location[PROF_TEXT_SIZE],
                        bool *is_address)
{
    if (!prof_segment_view_text(view, ref, location))
        return false;
    ProfLineFinder find_line = prof_load(line_finder);
    ProfCodeAddress address;
    *is_address = prof_code_address_parse(location, &address);
    if (*is_address && !(find_line && find_line(location)))
        *strchr(location + address.path_length, ' ') = '\0';
    return true;
}
