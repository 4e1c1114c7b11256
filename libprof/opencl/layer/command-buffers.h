/* The handlers of cl_khr_command_buffer. Each run of a buffer is timed as one command. */
#pragma once

#include "opencl/layer/extension.h"

ProfWord prof_command_buffer_create(const ProfExtension *extension, ProfWord *words);
ProfWord prof_command_buffer_remap(const ProfExtension *extension, ProfWord *words);
ProfWord prof_command_buffer_enqueue(const ProfExtension *extension, ProfWord *words);
