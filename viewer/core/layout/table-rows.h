/* Which rows the table shows, and in what order. */
#pragma once

#include "core/base/search.h"
#include "core/view/columns.h"
#include "core/view/view-nodes.h"

/* Past these, the rows that sort last are left out. Nobody reads more, and a search finds them. */
#define PROF_MAX_SIBLING_ROWS 1000
#define PROF_MAX_ROWS 5000

typedef enum {
    PROF_TABLE_TREE,
    PROF_TABLE_BY_NAME,
    PROF_TABLE_CALLERS,
} ProfTableShape;

typedef struct {
    ProfTableShape shape;
    ProfColumn column;
    gboolean descending;
    gboolean hold;            /* keep the last order, and put new rows after their siblings */
    const ProfSearch *search; /* or NULL. In the tree, it keeps the way to each match open */
    const ProfViewNode *kept; /* or NULL; it is never among those past the limits */
} ProfTableOrder;

/* The ProfViewNode of each row. In the tree, rows are sorted within their parent, and tracks stay
 * in their own order. `left_out`, which may be NULL, counts the rows past the limits. */
GPtrArray *prof_table_rows(ProfViewNodes *view_nodes, const ProfTableOrder *order, guint *left_out);

/* Whether the rows inside it are shown. */
gboolean prof_table_row_is_open(const ProfViewNode *view_node, const ProfTableOrder *order);
