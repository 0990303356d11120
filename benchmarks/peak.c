/* Runs a command, and writes the peak memory of its largest process to a file, in bytes.
 * Python cannot ask for this itself: a child's peak starts at the size of its parent.
 * Usage: peak FILE COMMAND... */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct rusage usage;
    int status;
    if (argc < 3) return 2;
    if (fork() == 0) return execvp(argv[2], argv + 2);
    FILE *report = fopen(argv[1], "w");
    if (wait4(-1, &status, 0, &usage) < 0 || !report) return 2;
#ifndef __APPLE__
    usage.ru_maxrss *= 1024;
#endif
    fprintf(report, "%ld", usage.ru_maxrss);
    return status != 0;
}
