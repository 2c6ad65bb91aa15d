/* A guest machine's only program. Its job is one of these:
 *
 *   tcp|udp BYTES ROUNDS   requests and replies over loopback, between two cores
 *   threads COUNT ROUNDS   page faults, moves between cores, barriers and signals
 *   mixed COUNT ROUNDS     both of those, then fork, exec, a fatal signal and sleep
 *
 * Under QEMU, the job is the arguments. With none, the machine is taken to be gem5's Arm: the
 * program asks for a checkpoint, and then for its job. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline, noipa))

#ifdef __aarch64__
#define GEM5(operation, first, second)                                                   \
    __asm__ volatile("mov x0, %0; mov x1, %1; mov x2, 0; .inst 0xff000110 | (%c2 << 16)" \
                     :                                                                   \
                     : "r"((uintptr_t)(first)), "r"((uintptr_t)(second)), "i"(operation) \
                     : "x0", "x1", "x2", "memory")
#else
#define GEM5(operation, first, second) abort()
#endif

enum {
    CHECKPOINT = 0x43,
    READ_FILE = 0x50,
    WORK_BEGIN = 0x5a,
    WORK_END = 0x5b
};
enum {
    CORES = 2,
    MAX_THREADS = 64,
    STACK_BYTES = 256 * 1024
};

static char buffer[65536];
static bool on_gem5;
static int rounds;
static pthread_barrier_t barrier;

/* These two mark the part that is traced. QEMU's plugin knows them by their addresses. */
APART static void work_begin(void)
{
    if (on_gem5)
        GEM5(WORK_BEGIN, 0, 0);
}

APART static void work_end(void)
{
    if (on_gem5)
        GEM5(WORK_END, 0, 0);
}

/* The first process can't end without a kernel panic, so a failure can't pass for a result. */
static void require(bool succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        _exit(1);
    }
}

static void pin(long core)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(core % CORES, &set);
    require(sched_setaffinity(0, sizeof set, &set) == 0, "sched_setaffinity");
}

APART static void receive(int fd, int bytes)
{
    for (int got = 0, count; got < bytes; got += count) {
        count = read(fd, buffer + got, bytes - got);
        require(count > 0, "read");
    }
}

APART static void ask(int fd, int bytes, int times)
{
    while (times--) {
        require(write(fd, buffer, bytes) == bytes, "write");
        receive(fd, bytes);
    }
}

APART static void answer(int fd, int bytes)
{
    for (;;) {
        receive(fd, bytes);
        require(write(fd, buffer, bytes) == bytes, "write");
    }
}

/* Starts an echo server on the other core, and returns a socket that is connected to it. */
static int start_server(int type, int bytes, pid_t *pid)
{
    int client = socket(AF_INET, type, 0), server = socket(AF_INET, type, 0), on = 1;
    struct ifreq up = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    struct sockaddr_in to = {AF_INET, htons(7), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in from = {AF_INET, htons(8), to.sin_addr};
    ioctl(client, SIOCSIFFLAGS, &up);
    bind(client, (void *)&from, sizeof from);
    bind(server, (void *)&to, sizeof to);
    listen(server, 1);
    require(connect(client, (void *)&to, sizeof to) == 0, "connect");
    if (type == SOCK_STREAM) {
        server = accept(server, NULL, NULL);
        setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    } else {
        connect(server, (void *)&from, sizeof from);
    }
    *pid = fork();
    if (*pid == 0) {
        pin(1);
        answer(server, bytes);
    }
    pin(0);
    ask(client, bytes, 3);
    return client;
}

APART static void on_signal(int number)
{
    buffer[number]++;
}

APART static void *worker(void *number)
{
    for (int i = 0; i < rounds; i++) {
        char *page = mmap(NULL, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        page[0] = 1;
        munmap(page, 4096);
        pin((long)number + i);
        pthread_barrier_wait(&barrier);
    }
    raise(SIGUSR1);
    return NULL;
}

APART static void run_threads(int count)
{
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    require(count <= MAX_THREADS, "too many threads");
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    signal(SIGUSR1, on_signal);
    pthread_barrier_init(&barrier, NULL, count);
    for (long i = 0; i < count; i++)
        require(pthread_create(&threads[i], &attributes, worker, (void *)i) == 0, "thread");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

APART static void run_program(void)
{
    int status;
    if (fork() == 0) {
        execl("/init", "init", "exit", NULL);
        _exit(1);
    }
    require(wait(&status) > 0 && status == 0, "exec");
}

static void run_job(const char *kind, int size)
{
    pid_t server;
    if (strcmp(kind, "threads") == 0) {
        work_begin();
        run_threads(size);
    } else if (strcmp(kind, "mixed") == 0) {
        int client = start_server(SOCK_STREAM, 1000, &server);
        work_begin();
        ask(client, 1000, 4 * rounds);
        run_threads(size);
        kill(server, SIGKILL);
        wait(NULL);
        /* The sleep lets the kernel free the dead tasks, so that the next reuses their memory. */
        usleep(30000);
        run_program();
    } else {
        int client = start_server(strcmp(kind, "tcp") ? SOCK_DGRAM : SOCK_STREAM, size, &server);
        work_begin();
        ask(client, size, rounds);
    }
    work_end();
}

int main(int argc, char **argv)
{
    char job[64] = "", kind[16];
    int size;
    if (argc == 2 && strcmp(argv[1], "exit") == 0)
        return 0;
    on_gem5 = argc < 4;
    if (on_gem5) {
        GEM5(CHECKPOINT, 0, 0);
        GEM5(READ_FILE, job, sizeof job - 1);
    } else {
        snprintf(job, sizeof job, "%s %s %s", argv[argc - 3], argv[argc - 2], argv[argc - 1]);
    }
    require(sscanf(job, "%15s %d %d", kind, &size, &rounds) == 3, "job");
    run_job(kind, size);
    pause();
}
