/* The file behind the segment. A descriptor is kept only under a launcher, or where the lock needs
 * one, and the host may close it as daemons do. All calls that change something need the lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Creates a locked, unpublished file of `size` bytes and maps it over all `capacity` bytes at
 * `base`. If it cannot, it says why on stderr. */
bool prof_file_create(char *base, uint32_t capacity, uint32_t size, const char *name);

/* Shows the file to readers and to a launcher, and clears old crashes out of its folder. */
void prof_file_publish(void);

/* Reserves the blocks too, so that a full tmpfs is an error here and no SIGBUS later. */
bool prof_file_grow(uint32_t from, uint32_t to, bool may_warn);

bool prof_file_exists(void);
void prof_file_remove(void);

/* In a forked child: the file is the parent's, and must not be grown or removed. */
void prof_file_forget(void);
