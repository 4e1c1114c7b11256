/* Memory for commands, reused and never returned. Not malloc(), whose lock would hang an exit()
 * from a signal handler that interrupted us, and which the driver's threads are busy with. */
#pragma once

#include "opencl/command.h"

/* NULL if memory has run out. */
ProfCommand *prof_command_pool_alloc(void);

/* Lock-free. */
void prof_command_pool_free(ProfCommand *command);

/* In a forked child. */
void prof_command_pool_forget(void);
