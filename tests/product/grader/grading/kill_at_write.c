// A preloaded library that kills its process just before the write to `out/` that KILL_AT_WRITE numbers.
// The judge changes a file there only by renaming or removing one.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void count_write(const char *path) {
    static int writes;
    if (strstr(path, "out/") && ++writes == atoi(getenv("KILL_AT_WRITE"))) raise(SIGKILL);
}

int rename(const char *from, const char *to) {
    count_write(to);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    if (access(path, F_OK) == 0) count_write(path);
    return unlinkat(AT_FDCWD, path, 0);
}
