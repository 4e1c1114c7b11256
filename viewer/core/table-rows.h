/* Which rows the table shows, and in what order. */
#pragma once

#include "core/columns.h"
#include "core/items.h"

typedef struct {
    gboolean by_name;
    ProfColumn column;
    gboolean descending;
    gboolean hold; /* keep the last order, and put new rows after their siblings */
} ProfTableOrder;

/* The ProfItem of each row. In the tree, rows are sorted within their parent, and tracks stay in
 * their own order. */
GPtrArray *prof_table_rows(ProfItems *items, const ProfTableOrder *order);
