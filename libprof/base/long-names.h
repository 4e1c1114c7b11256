/* Shortens names that are too long. */
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The length of the longest start of `text` that has at most `max_length` bytes, and ends between
 * two UTF-8 characters. */
static inline size_t prof_text_fitting_length(const char *text, size_t max_length)
{
    size_t length = strnlen(text, max_length);
    for (int i = 0; i < 3 && length > 0 && (text[length] & 0xC0) == 0x80; i++)
        length--;
    return length;
}

/* Writes the start of `name`, "…" and a hash that keeps it apart from others, in at most `size`
 * bytes with the NUL. `to` may be `name`. */
static inline void prof_name_shorten(char *to, size_t size, const char *name, uint32_t hash)
{
    const size_t ending = sizeof "…01234567", kept = prof_text_fitting_length(name, size - ending);
    memmove(to, name, kept);
    snprintf(to + kept, ending, "…%08" PRIx32, hash);
}
