#pragma once

/* A user's text with its control characters spelled out. */
char *prof_dup_printable(const char *text);
