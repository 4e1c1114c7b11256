#include "support/container.h"

#include "support/program.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

static void write_proc_file(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY);
    g_assert_no_errno(write(fd, text, strlen(text)));
    close(fd);
}

bool enter_container(int more)
{
    g_autofree char *user = g_strdup_printf("%u %u 1", geteuid(), geteuid());
    g_autofree char *group = g_strdup_printf("%u %u 1", getegid(), getegid());
    /* An emulator's own threads rule out a user namespace, but root needs none. */
    int new_user = test_is_emulated() ? 0 : CLONE_NEWUSER;
    if (unshare(new_user | CLONE_NEWNS | more) != 0 ||
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        return false;
    if (!new_user)
        return true;
    write_proc_file("/proc/self/setgroups", "deny");
    write_proc_file("/proc/self/uid_map", user);
    write_proc_file("/proc/self/gid_map", group);
    return true;
}

SCENARIO(tries_a_container)
{
    exit(enter_container(0) ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool skip_without_containers(void)
{
    g_autoptr(Program) program = program_start("tries_a_container", NULL);
    bool is_allowed = g_subprocess_wait_check(program->process, NULL, NULL);
    if (!is_allowed)
        g_test_skip(test_is_emulated() ? "Under qemu-user, only root can have mounts of its own"
                                       : "This kernel does not allow user namespaces");
    return !is_allowed;
}
