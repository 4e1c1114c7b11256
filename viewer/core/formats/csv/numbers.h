/* Parses numbers as spreadsheets write them: with either decimal mark, digit groups or an
 * exponent. */
#pragma once

#include <gio/gio.h>

typedef enum {
    PROF_NUMBER_WHOLE, /* and never negative */
    PROF_NUMBER_DECIMAL,
    PROF_NUMBER_DOUBLE, /* read as the nearest double */
} ProfNumberType;

/* "1,234" can be read in two ways. The rest of a file's numbers usually settle which is meant. */
typedef struct {
    gboolean has_point, has_comma; /* as the decimal mark */
} ProfNumberStyle;

void prof_number_style_learn(ProfNumberStyle *style, const char *text, ProfNumberType type);

typedef struct {
    long double value; /* NaN for an empty text */
    long double step;  /* what its last digit stands for: 10,000,000 in 1.23E+09 */
} ProfNumber;

/* Also updates `style`, as prof_number_style_learn() does. */
gboolean prof_number_parse(ProfNumberStyle *style, const char *text, ProfNumberType type,
                           ProfNumber *number, GError **error);
