#include "base/loader-check.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* There is no call to ask a loader this, but one that loads layers must contain the name of the
 * variable that lists them. */
bool prof_loader_ignores_layers(const char *path)
{
    static const char variable[] = "OPENCL_LAYERS";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    struct stat status;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return false;
    bool ignores = !memmem(bytes, size, variable, strlen(variable));
    munmap(bytes, size);
    return ignores;
}
