/* A bot's process, and the supervisor that starts it, holds it to its limits, copies its standard
 * error, and ends all that it started. */
#include "clients/host/internal.h"
#include "clients/os/descriptors.h"
#include "clients/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In seconds. A paused bot is looked at too, as it may have set a timer that wakes it. */
#define CHECK_INTERVAL 0.025
#define PAUSED_CHECK_INTERVAL 0.25
#define STDERR_PATIENCE 0.2

/* The supervisor keeps the reading end of the bot's output, to drain it during the grace. */
enum { BOT_OUTPUT = STDERR_FILENO + 1, ORDERS, ERRORS_IN, ERRORS_OUT };

/* An order is this, or else the bot's time to end by itself. The end of the orders ends it at once.
 * The supervisor's last act is to send back how the bot ended. */
#define ORDER_TO_GO_ON ((micros)-1)

/* Bubblewrap has two processes of its own. */
enum { SANDBOX_PROCESSES = 2 };

static const char left_out[] = "\n[gridfire arena: the rest was left out, after 1 MiB]\n";

/* In shared memory, so that a change of turn costs no system call unless the bot was paused. Each
 * side sets its own flag before it reads the other's, so a bot is never left paused in its turn. */
struct shared_state {
    atomic_bool is_the_bots;
    atomic_bool is_paused;
    atomic_uint error_reads; /* It goes up before and after each read of standard error. */
    struct tail errors;
};

struct supervisor {
    struct ev_loop *loop;
    const struct bot_setup *setup;
    struct shared_state *shared;
    pid_t bot;
    int ending; /* What to report if the bot has not ended by itself. */
    struct sandbox_disks disks;
    struct process_tree tree; /* As it was at the latest check. */
    ev_signal child_ended, terminated;
    ev_io orders, output, gate, errors_in, errors_out;
    ev_timer grace, check;
    size_t error_length;
    char error_bytes[PIPE_BUF];
};

/* ---- Becoming the bot ---- */

/* The user's own options come later, and so count for more. */
static void add_option(const char *variable, const char *option)
{
    const char *own = getenv(variable);
    setenv(variable, path_format("%s%s%s", option, own ? " " : "", own ? own : "").text, 1);
}

/* Left to themselves, Java and Node size their heaps for the whole machine, and collect their
 * garbage too late. They need the other half of the limit for themselves. */
static void tell_runtimes(const struct bot_limits *limits)
{
    if (limits->sandbox) {
        unsetenv("NODE_OPTIONS"); /* Editors put in files that the sandbox does not show. */
        add_option("JAVA_TOOL_OPTIONS", "-Duser.home=/tmp"); /* Java does not go by $HOME. */
    }
    if (limits->memory_mb == 0)
        return;
    int heap = (limits->memory_mb + 1) / 2;
    add_option("JAVA_TOOL_OPTIONS", path_format("-Xmx%dm", heap).text);
    add_option("NODE_OPTIONS", path_format("--max-old-space-size=%d", heap).text);
}

static void run_command(const struct bot_setup *setup)
{
    const char *command = setup->command;
    const char *call[] = {"sh", "-c", command, NULL, NULL};
    struct stat file;
    const char *folder = setup->given_folder ? setup->given_folder : ".";
    if (stat(command[0] == '/' ? command : path_format("%s/%s", folder, command).text, &file) ==
            0 &&
        S_ISREG(file.st_mode)) {
        call[2] = strchr(command, '/') ? "exec \"$0\"" : "exec \"./$0\"";
        call[3] = command;
    }
    if (setup->limits.sandbox)
        sandbox_exec(setup, call + 1);
    else if (chdir(folder) == 0 || !setup->given_folder)
        execv("/bin/sh", (char *const *)call);
}

static _Noreturn void become_bot(const struct bot_setup *setup, uint32_t seed, int errors, int gate)
{
    setpgid(0, 0);
    dup2(errors, STDERR_FILENO);
    if (gate >= 0)
        dup2(gate, SANDBOX_GATE);
    descriptors_close_from(gate >= 0 ? SANDBOX_GATE + 1 : SANDBOX_GATE);
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    struct file_path digits = path_format("%lu", (unsigned long)seed);
    setenv("GRIDFIRE_BOT_SEED", digits.text, 1);
    setenv("PYTHONHASHSEED", digits.text, 0); /* Otherwise a set's order differs in each run. */
    tell_runtimes(&setup->limits);
    if (setup->fault[0] != '\0')
        _exit(EXIT_FAILURE);
    if (bot_is_built_in(setup))
        _exit(built_in_play(built_in_find(setup->command), setup->config));
    run_command(setup);
    _exit(BOT_NOT_FOUND);
}

/* ---- Copying its standard error ---- */

/* Bytes that cannot be written are dropped: a full disk is not the bot's fault. */
static bool put(const char *bytes, size_t length)
{
    return write(STDERR_FILENO, bytes, length) == (ssize_t)length;
}

/* The lock keeps two supervisors from both taking the last of the room. */
static void append_bounded(const char *bytes, size_t length)
{
    struct stat file;
    fcntl(STDERR_FILENO, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    if (fstat(STDERR_FILENO, &file) == 0 && file.st_size < STDERR_FILE_LIMIT) {
        off_t room = STDERR_FILE_LIMIT - (off_t)(sizeof left_out - 1) - file.st_size;
        if ((off_t)length <= room)
            put(bytes, length);
        else if (room <= 0 || put(bytes, (size_t)room))
            put(left_out, sizeof left_out - 1);
    }
    fcntl(STDERR_FILENO, F_SETLK, &(struct flock){.l_type = F_UNLCK});
}

static void take_errors(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct supervisor *self = ev_userdata(loop);
    self->shared->error_reads++;
    ssize_t count = read(watcher->fd, self->error_bytes, sizeof self->error_bytes);
    if (count > 0)
        tail_add(&self->shared->errors, (struct text){self->error_bytes, (size_t)count});
    self->shared->error_reads++;
    if (count < 0 && errno == EAGAIN)
        return;
    ev_io_stop(loop, watcher);
    self->error_length = count > 0 ? (size_t)count : 0;
    if (count > 0)
        ev_io_start(loop, &self->errors_out);
}

/* It waits until there is room, so that a reader who has stopped does not hold the limits up. */
static void give_errors(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct supervisor *self = ev_userdata(loop);
    if (self->setup->stderr_file >= 0)
        append_bounded(self->error_bytes, self->error_length);
    else
        put(self->error_bytes, self->error_length);
    ev_io_stop(loop, watcher);
    ev_io_start(loop, &self->errors_in);
}

/* ---- Watching it ---- */

/* It leaves the bot unreaped, so that its process group's number cannot be reused yet. */
static int exit_code_of(pid_t bot)
{
    siginfo_t end = {0};
    waitid(P_PID, (id_t)bot, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == 0)
        return BOT_WAS_STOPPED;
    return end.si_code == CLD_EXITED ? end.si_status : BOT_SIGNALLED + end.si_status;
}

static void end_with(struct supervisor *self, int ending)
{
    self->ending = ending;
    ev_break(self->loop, EVBREAK_ONE);
}

static void hear_signal(struct ev_loop *loop, ev_signal *watcher, int events)
{
    (void)events;
    struct supervisor *self = ev_userdata(loop);
    if (watcher->signum == SIGTERM || exit_code_of(self->bot) != BOT_WAS_STOPPED)
        ev_break(loop, EVBREAK_ONE);
}

static void end_grace(struct ev_loop *loop, ev_timer *watcher, int events)
{
    (void)events;
    ev_timer_stop(loop, watcher);
    ev_break(loop, EVBREAK_ONE);
}

static void check_every(struct supervisor *self, double seconds)
{
    self->check.repeat = seconds;
    ev_timer_again(self->loop, &self->check);
}

static void go_on(struct supervisor *self)
{
    self->shared->is_paused = false;
    process_tree_signal(&self->tree, SIGCONT);
    check_every(self, CHECK_INTERVAL);
}

static void pause_unless_its_turn(struct supervisor *self)
{
    if (self->shared->is_the_bots)
        return;
    self->shared->is_paused = true;
    process_tree_signal(&self->tree, SIGSTOP);
    check_every(self, PAUSED_CHECK_INTERVAL);
    if (self->shared->is_the_bots)
        go_on(self);
}

static void check_limits(struct ev_loop *loop, ev_timer *watcher, int events)
{
    (void)watcher, (void)events;
    struct supervisor *self = ev_userdata(loop);
    const struct bot_limits *limits = &self->setup->limits;
    struct process_tree *tree = &self->tree;
    process_tree_find(tree);
    if (limits->sandbox && tree->count > MOST_BOT_PROCESSES + SANDBOX_PROCESSES)
        end_with(self, BOT_OVER_PROCESSES);
    else if (limits->memory_mb > 0 &&
             process_tree_exceeds(tree, (int64_t)limits->memory_mb * 1024 * 1024 -
                                            sandbox_bytes_written(&self->disks)))
        end_with(self, BOT_OVER_MEMORY);
    else if (limits->sandbox)
        pause_unless_its_turn(self);
}

static void hear_order(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct supervisor *self = ev_userdata(loop);
    micros order = 0;
    if (read(watcher->fd, &order, sizeof order) != sizeof order || order == 0) {
        ev_break(loop, EVBREAK_ONE);
    } else if (order != ORDER_TO_GO_ON) {
        ev_timer_set(&self->grace, seconds_of(order), 0);
        ev_timer_start(loop, &self->grace);
        ev_io_start(loop, &self->output);
    } else if (self->shared->is_paused) {
        go_on(self);
    }
}

static void drain_output(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    char dropped[1 << 16];
    if (read(watcher->fd, dropped, sizeof dropped) == 0)
        ev_io_stop(loop, watcher);
}

/* If the gate closes without a word, bubblewrap has failed, and has said why. */
static void open_gate(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct supervisor *self = ev_userdata(loop);
    char line;
    ev_io_stop(loop, watcher);
    if (read(watcher->fd, &line, 1) != 1)
        return;
    if (sandbox_furnish(self->setup, &self->disks) && write(watcher->fd, &line, 1) == 1)
        check_every(self, CHECK_INTERVAL);
    else
        end_with(self, BOT_NOT_EXECUTABLE);
}

/* ---- The supervisor's life ---- */

/* A sandboxed bot gets no terminal, so its standard error is always copied. */
static bool has_errors_copied(const struct bot_setup *setup)
{
    return setup->limits.sandbox || setup->stderr_file >= 0 || setup->keeps_errors;
}

static void start_bot(struct supervisor *self, uint32_t seed)
{
    int gate[2] = {-1, -1};
    bool is_sandboxed = self->setup->limits.sandbox;
    bool is_copied = has_errors_copied(self->setup);
    if ((is_sandboxed && socketpair(AF_UNIX, SOCK_STREAM, 0, gate) != 0) ||
        (self->bot = fork()) < 0)
        _exit(EXIT_FAILURE);
    if (self->bot == 0)
        become_bot(self->setup, seed, is_copied ? ERRORS_OUT : STDERR_FILENO, gate[1]);
    setpgid(self->bot, self->bot);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    ev_io_init(&self->errors_in, take_errors, ERRORS_IN, EV_READ);
    ev_io_init(&self->errors_out, give_errors, STDERR_FILENO, EV_WRITE);
    ev_io_init(&self->gate, open_gate, gate[0], EV_READ);
    close(ERRORS_OUT);
    if (is_copied)
        ev_io_start(self->loop, &self->errors_in);
    if (is_sandboxed) {
        close(gate[1]);
        ev_io_start(self->loop, &self->gate);
    }
}

static void watch(struct supervisor *self)
{
    ev_signal_init(&self->child_ended, hear_signal, SIGCHLD);
    ev_signal_init(&self->terminated, hear_signal, SIGTERM);
    ev_io_init(&self->orders, hear_order, ORDERS, EV_READ);
    ev_io_init(&self->output, drain_output, BOT_OUTPUT, EV_READ);
    ev_timer_init(&self->grace, end_grace, 0, 0);
    ev_timer_init(&self->check, check_limits, 0, 0);
    ev_signal_start(self->loop, &self->child_ended);
    ev_signal_start(self->loop, &self->terminated);
    ev_io_start(self->loop, &self->orders);
    if (self->setup->limits.memory_mb > 0 && !self->setup->limits.sandbox)
        check_every(self, CHECK_INTERVAL);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &wanted, NULL);
    if (exit_code_of(self->bot) == BOT_WAS_STOPPED)
        ev_run(self->loop, 0);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
}

/* Copies what the bot left of its standard error, unless nobody takes it. */
static void finish_errors(struct supervisor *self)
{
    ev_io_stop(self->loop, &self->orders);
    ev_io_stop(self->loop, &self->output);
    ev_io_stop(self->loop, &self->gate);
    ev_timer_stop(self->loop, &self->check);
    self->grace.repeat = STDERR_PATIENCE;
    do {
        ev_now_update(self->loop);
        ev_timer_again(self->loop, &self->grace);
    } while ((ev_is_active(&self->errors_in) || ev_is_active(&self->errors_out)) &&
             ev_run(self->loop, EVRUN_ONCE) && ev_is_active(&self->grace));
}

static _Noreturn void supervise(const struct bot_setup *setup, uint32_t seed,
                                struct shared_state *shared)
{
    struct supervisor self = {.loop = ev_loop_new(EVBACKEND_POLL | EVBACKEND_SELECT | EVFLAG_NOENV),
                              .setup = setup,
                              .shared = shared,
                              .ending = BOT_WAS_STOPPED};
    if (!self.loop)
        _exit(EXIT_FAILURE);
    ev_set_userdata(self.loop, &self);
    setpgid(0, 0); /* Ctrl-C is for the caller. */
    process_adopt_orphans();
    start_bot(&self, seed);
    watch(&self);
    int code = self.ending == BOT_WAS_STOPPED ? exit_code_of(self.bot) : self.ending;
    kill(-self.bot, SIGKILL);
    kill(self.bot, SIGKILL); /* It may have left its group. */
    process_tree_kill();
    if (code == 0 && setup->product && setup->limits.sandbox &&
        !folder_keep_product(setup, self.disks.descriptors[2]))
        code = BOT_PRODUCT_NOT_KEPT;
    finish_errors(&self);
    send(ORDERS, &code, sizeof code, MSG_NOSIGNAL);
    _exit(EXIT_SUCCESS);
}

/* ---- The caller's side ---- */

/* The child starts with every signal blocked, so that none of the caller's handlers runs in it. */
static pid_t fork_deaf(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        sigprocmask(SIG_SETMASK, &before, NULL);
    return child;
}

/* They were opened in this order, so none is overwritten before it has been moved. */
static void keep_descriptors(int input, const int output[2], int orders, const int errors[2],
                             int stderr_file)
{
    dup2(input, STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    if (stderr_file >= 0)
        dup2(stderr_file, STDERR_FILENO);
    dup2(output[0], BOT_OUTPUT);
    dup2(orders, ORDERS);
    dup2(errors[0], ERRORS_IN);
    dup2(errors[1], ERRORS_OUT);
    descriptors_close_from(ERRORS_OUT + 1);
}

static void release(int input, int output, int orders, int errors, struct shared_state *shared)
{
    int error = errno;
    close(input);
    close(output);
    close(orders);
    close(errors);
    if (shared)
        munmap(shared, sizeof *shared);
    errno = error;
}

bool bot_process_start(struct bot_process *process, const struct bot_setup *setup, uint32_t seed)
{
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int orders[2] = {-1, -1};
    int errors[2] = {-1, -1};
    struct shared_state *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    shared->is_the_bots = true;
    bool opened = pipe(input) == 0 && pipe(output) == 0 &&
                  socketpair(AF_UNIX, SOCK_STREAM, 0, orders) == 0 && pipe(errors) == 0 &&
                  fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0;
    pid_t supervisor = opened ? fork_deaf() : -1;
    if (supervisor == 0) {
        keep_descriptors(input[0], output, orders[0], errors, setup->stderr_file);
        supervise(setup, seed, shared);
    }
    release(input[0], output[1], orders[0], errors[1], NULL);
    if (supervisor < 0) {
        release(input[1], output[0], orders[1], errors[0], shared);
        return false;
    }
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    *process = (struct bot_process){supervisor,      input[1],  output[0],
                                    orders[1],       errors[0], setup->limits.sandbox,
                                    .shared = shared};
    return true;
}

static void give_order(const struct bot_process *process, micros order)
{
    send(process->orders, &order, sizeof order, MSG_NOSIGNAL);
}

void bot_process_set_turn(struct bot_process *process, bool is_its_turn)
{
    if (!process->is_pausable)
        return;
    process->shared->is_the_bots = is_its_turn;
    if (is_its_turn && process->shared->is_paused)
        give_order(process, ORDER_TO_GO_ON);
}

/* Each byte so far is either counted in the tail or still in the pipe, unless the supervisor is in
 * the middle of a read. One that has been stopped there is not waited for. */
void bot_process_forget_errors(struct bot_process *process)
{
    struct shared_state *shared = process->shared;
    for (micros until = clock_now() + SECOND; shared && clock_now() < until; sched_yield()) {
        unsigned reads = shared->error_reads;
        int in_pipe = 0;
        ioctl(process->errors, FIONREAD, &in_pipe);
        shared->errors.start = shared->errors.total + (uint64_t)in_pipe;
        atomic_thread_fence(memory_order_seq_cst);
        if (reads % 2 == 0 && reads == shared->error_reads)
            return;
    }
}

bool bot_process_has_ended(const struct bot_process *process)
{
    return process->supervisor == 0 || poll(&(struct pollfd){process->orders, POLLIN, 0}, 1, 0) > 0;
}

void bot_process_dismiss(struct bot_process *process, micros grace)
{
    if (process->supervisor == 0 || process->input < 0)
        return;
    bot_process_set_turn(process, true);
    give_order(process, grace);
    close(process->input);
    process->input = -1;
}

int bot_process_stop(struct bot_process *process, micros grace)
{
    if (process->supervisor == 0)
        return BOT_WAS_STOPPED;
    if (grace == 0)
        give_order(process, 0);
    bot_process_dismiss(process, grace);
    while (waitpid(process->supervisor, NULL, 0) < 0 && errno == EINTR)
        continue;
    /* A supervisor that ends with an order unread makes the first read fail with ECONNRESET. */
    int code = BOT_WAS_STOPPED;
    if (recv(process->orders, &code, sizeof code, MSG_DONTWAIT) < 0)
        recv(process->orders, &code, sizeof code, MSG_DONTWAIT);
    struct bot_process ended = {.last_errors = process->shared->errors};
    release(process->input, process->output, process->orders, process->errors, process->shared);
    *process = ended;
    return code;
}
