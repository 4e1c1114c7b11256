/* Which rows the table shows, and in what order. */
#pragma once

#include "core/base/search.h"
#include "core/view/columns.h"
#include "core/view/view-nodes.h"

/* Beyond these limits, the rows that sort last are left out. A search still finds them. */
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
    const ProfSearch *search; /* (nullable) in the tree, it expands each match's ancestors */
    const ProfViewNode *kept; /* (nullable) a row that the limits never leave out */
} ProfTableOrder;

/* Returns (transfer container) (element-type ProfViewNode) the rows from the top. In the tree, rows
 * are sorted within their parent, and tracks stay in their own order. `left_out` (nullable)
 * receives the number of rows beyond the limits. */
GPtrArray *prof_table_rows(ProfViewNodes *view_nodes, const ProfTableOrder *order, guint *left_out);

/* Whether the row's children are shown. */
gboolean prof_table_row_is_open(const ProfViewNode *view_node, const ProfTableOrder *order);
