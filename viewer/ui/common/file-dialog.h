/* Asks for a file, and then works on it off the main thread. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    const char *kind, *ending; /* such as "CSV Files" and "csv" */
    const char *other_ending;  /* or NULL */
    const char *stem;          /* of the name to suggest, to save; NULL to open */
    const char *failure;       /* the heading of an error */

    ProfSession *session; /* shows the work's progress, under `doing`; or NULL */
    const char *doing;

    gboolean (*work)(const char *path, gpointer data, ProfJob *job, GError **error);

    /* `name` is the file's, to show. It is NULL after a cancellation, or an error that the user has
     * been told of. */
    void (*finish)(GtkWidget *widget, const char *name, gpointer data);
    gpointer data;
} ProfFileRequest;

/* The request's texts but `stem` must be static. */
void prof_file_dialog_run(GtkWidget *widget, const ProfFileRequest *request);
