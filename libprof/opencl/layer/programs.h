/* Hooks the calls that create OpenCL programs, and keeps what is known of each. */
#pragma once

#include "opencl/driver.h"
#include "opencl/layer/program-info.h"

/* For a program (nullable) that has just been created from an intermediate language. */
void prof_program_note_il(cl_program program, const void *code, size_t length);

/* For a program that is about to be compiled. */
void prof_program_note_compiling(cl_program program, const char *options, cl_uint header_count,
                                 const cl_program *headers);

/* Gives what will be known of the program that is linked from `parts`. */
void prof_program_join(ProfProgramInfo *info, cl_uint count, const cl_program *parts);

/* `program` is (nullable) in both. */
void prof_program_look_up(cl_program program, ProfProgramInfo *info);
void prof_program_remember(cl_program program, const ProfProgramInfo *info);

/* Sets `build` to a hash of the code and options, which is the same in every run, and completes
 * `options`. The first takes the build's options (nullable); the second asks the driver for them.
 */
void prof_program_add_options(ProfProgramInfo *info, const char *options);
void prof_program_identify(cl_program program, cl_device_id device, ProfProgramInfo *info);

/* Writes the last fields of a description: "defines=… options=…". `size` is at least 64. */
void prof_program_describe(const ProfProgramInfo *info, char *text, size_t size);
