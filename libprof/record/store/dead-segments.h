/* Crashes leave their segments behind, to be read later. Each program that starts clears the old
 * ones away. */
#pragma once

/* Removes all but the eight that died last, and never one that was kept with PROF_KEEP. It needs
 * the lock. The caller's own file is not opened, since closing it could drop its lock. */
void prof_dead_segments_remove(const char *folder, const char *own_name);
