/* Runs prof-cli to its end. */
#pragma once

#include <glib.h>

typedef struct {
    char *out, *errors;
    int status;
} Result;

void result_clear(Result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

/* In `arguments`, which a shell reads, "$0" is this test program. */
Result cli(const char *arguments);
Result cli_with(const char *variables, const char *arguments);

/* It printed nothing but that message. */
void assert_refused(const char *arguments, int status, const char *message);

/* The lines that it shows on a terminal of that width, without colour. It must succeed. */
GStrv cli_on_terminal(unsigned short columns, const char *arguments);
