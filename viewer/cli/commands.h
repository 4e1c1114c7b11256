/* The subcommands of prof-cli, and the helpers that they share. A subcommand gets its own name as
 * the first argument, and returns the exit status. */
#pragma once

#include <gio/gio.h>

#define PROF_EXIT_BAD_INPUT 2

int prof_cli_diff(GStrv *arguments);
int prof_cli_doctor(GStrv *arguments);
int prof_cli_findings(GStrv *arguments);
int prof_cli_list(GStrv *arguments);
int prof_cli_report(GStrv *arguments);
int prof_cli_run(GStrv *arguments);
int prof_cli_stream(GStrv *arguments);

/* Leaves what is not an option in `*arguments`, after the command's name. */
gboolean prof_cli_parse(GOptionContext *context, GStrv *arguments, GError **error);

/* Prints one line on stderr, with control characters escaped. */
void prof_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the first few of `notices` (element-type utf8), and how many more there are. */
void prof_cli_say_notices(const GPtrArray *notices);

/* Prints the error, and returns PROF_EXIT_BAD_INPUT. */
int prof_cli_fail(const GError *error);
