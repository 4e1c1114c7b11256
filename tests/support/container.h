/* Namespaces of a scenario's own, so that it can mount file systems without being root. */
#pragma once

#include <stdbool.h>

/* After this, a scenario's mounts are its own. `more` has further flags for unshare(). */
bool enter_container(int more);

/* Returns whether it skipped the test. */
bool skip_without_containers(void);
