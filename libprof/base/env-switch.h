/* How a variable such as PROF_OFF is read, by the program and by whatever launches it. */
#pragma once

#include <stddef.h>
#include <strings.h>

typedef enum {
    PROF_SWITCH_OFF,
    PROF_SWITCH_ON,
    PROF_SWITCH_UNCLEAR,
} ProfSwitch;

static inline ProfSwitch prof_switch_parse(const char *value)
{
    static const char *const words[][2] = {
        {"0", "1"}, {"false", "true"}, {"no", "yes"}, {"off", "on"}};
    if (!value || !*value)
        return PROF_SWITCH_OFF;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        for (ProfSwitch meaning = PROF_SWITCH_OFF; meaning <= PROF_SWITCH_ON; meaning++)
            if (strcasecmp(value, words[i][meaning]) == 0)
                return meaning;
    return PROF_SWITCH_UNCLEAR;
}
