/* Asks the user for a file, and then reads or writes it off the main thread. */
#pragma once

#include "core/session/session.h"

#include <gtk/gtk.h>

typedef struct {
    const char *title;
    const char *filter_name, *suffix; /* such as "CSV Files" and "csv" */
    const char *other_suffix;         /* (nullable) */
    const char *stem; /* (nullable) of the name suggested for saving; NULL to open a file */
    const char *error_heading;

    ProfSession *session; /* (nullable) shows the work's progress, under `job_title` */
    const char *job_title;

    /* Runs on a worker thread. */
    gboolean (*work)(const char *path, gpointer data, ProfJob *job, GError **error);

    /* Runs on the main thread, whatever the outcome. `name` (nullable) is the file's display name.
     * It is NULL after a cancellation, or after an error that has been shown to the user. */
    void (*finish)(GtkWidget *widget, const char *name, gpointer data);
    gpointer data;
} ProfFileRequest;

/* The request is copied, but its strings are not: all except `stem` must be static. */
void prof_file_dialog_run(GtkWidget *widget, const ProfFileRequest *request);
