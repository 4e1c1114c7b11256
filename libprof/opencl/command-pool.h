/* Memory for commands, reused and never unmapped. Not malloc(), whose lock would hang an exit()
 * from a signal handler that interrupted us, and which the driver's threads are busy with. */
#pragma once

#include "opencl/command.h"

/* Returns (transfer full) (nullable): NULL if memory has run out. */
ProfCommand *prof_command_pool_alloc(void);

/* `command` is (transfer full). Lock-free. */
void prof_command_pool_free(ProfCommand *command);

/* In a forked child: drops the parent's pool. */
void prof_command_pool_forget(void);
