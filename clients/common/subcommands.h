/* The subcommands of gridfire. Each is given its own name as argv[0], and returns the exit code. */
#ifndef CLIENTS_COMMON_SUBCOMMANDS_H
#define CLIENTS_COMMON_SUBCOMMANDS_H

int play_main(int argc, char **argv);
int send_main(int argc, char **argv);
int connect_main(int argc, char **argv);
int keys_main(int argc, char **argv);
int with_main(int argc, char **argv);
int export_main(int argc, char **argv);
int check_main(int argc, char **argv);
int conform_main(int argc, char **argv);
int bench_main(int argc, char **argv);
int arena_main(int argc, char **argv);
int grade_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int watch_main(int argc, char **argv);
int stats_main(int argc, char **argv);

#endif
