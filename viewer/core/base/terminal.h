/* The size of a terminal. */
#pragma once

#include <sys/ioctl.h>

typedef struct {
    unsigned columns, lines;
} ProfTerminalSize;

/* 80 by 24 if it does not say. */
static inline ProfTerminalSize prof_terminal_size(int fd)
{
    struct winsize size = {0};
    ioctl(fd, TIOCGWINSZ, &size);
    return (ProfTerminalSize){size.ws_col ? size.ws_col : 80U, size.ws_row ? size.ws_row : 24U};
}
