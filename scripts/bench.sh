#!/bin/sh
# The benchmark behind `make bench`. It starts every server itself, on loopback.
# Usage: bench.sh [speed] [tail] [calls] [flood] [floods] [memory] [million] [rooms] [data] [stored] [leagues]     (all of them by default)
# RUNS (21) is the number of one-second runs behind each median.
# `leagues` is [pairing] [crowd] [stalls], and the last of those plays MATCHES (1000000) first.
set -eu
cd "$(dirname "$0")/.."
build=${BUILD:-build} runs=${RUNS:-21} league_matches=${MATCHES:-1000000}
scratch=$(mktemp -d) pids=''
trap 'stop_all; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# The first and the last of the cores that we may use.
cores=$(taskset -cp $$ | sed 's/.*: //')
server_core=${cores%%[,-]*} load_core=${cores##*[,-]}

stop_all() {
    for pid in $pids; do
        kill "$pid" 2>/dev/null || :
        wait "$pid" 2>/dev/null || :
    done
    pids=''
}

wait_until() {
    patience=1500
    until "$@" >/dev/null 2>&1; do
        [ $((patience -= 1)) -gt 0 ] || { echo "gave up waiting for: $*" >&2 && exit 1; }
        sleep 0.02
    done
}

# launch NAME COMMAND...
launch() {
    log=$scratch/$1.log
    shift
    : >"$log"
    taskset -c "$server_core" "$@" >"$log" 2>&1 &
    pid=$! pids="$pids $!"
}

# start_ours NAME COMMAND...: for a server that says which port it took.
start_ours() {
    launch "$@"
    wait_until grep -q '^listening on' "$log"
    sed -n 's/^listening on .*://p' "$log" >"$scratch/$1.port"
}

start_gridfire() {
    name=$1
    shift
    start_ours "$name" "$build/gridfired" --bind 127.0.0.1 --port 0 \
        --config scripts/opponents/classic.conf "$@"
}

# Redis and memcached cannot pick a free port, so the echo loop picks one and gives it up.
reserve_port() {
    start_ours "$1" "$build/tests/bench/echo"
    kill "$pid"
    wait "$pid" 2>/dev/null || :
    pids=${pids% *} port=$(cat "$scratch/$1.port")
}

start_redis() {
    name=$1
    shift
    reserve_port "$name"
    launch "$name" redis-server --bind 127.0.0.1 --port "$port" --dir "$scratch" --save '' "$@"
    wait_until load "$name" --connections 1
}

start_memcached() {
    reserve_port memcached
    launch memcached memcached -t 1 -l 127.0.0.1 -p "$port" -U 0 -u "$(id -un)"
    wait_until load memcached --connections 1
}

# load NAME OPTION...: NAME is a target, with an optional -suffix.
load() {
    name=$1
    shift
    taskset -c "$load_core" "$build/gridfire" bench --host 127.0.0.1 \
        --port "$(cat "$scratch/$name.port")" --target "${name%%-*}" --seconds 1 "$@"
}

# column KEY FILE: its value in each run.
column() {
    tr ' ' '\n' <"$2" | sed -n "s/^$1=//p"
}

median() {
    column "$@" | sort -n | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# ratio KEY FILE FILE: the median and the quartiles of the ratios of neighbouring runs, on which a
# machine whose speed drifts has less effect than on a ratio of medians.
ratio() {
    column "$1" "$2" >"$scratch/ours"
    column "$1" "$3" | paste "$scratch/ours" - | awk '{ print $1 / $2 }' | sort -n | awk '
        function at(share) { return v[1 + int((NR - 1) * share + 0.5)] }
        { v[NR] = $1 }
        END { printf "%.2fx (%.2f-%.2f)\n", at(0.5), at(0.25), at(0.75) }'
}

# measure NAME OPTION...: one run, with a --beside for each line of NAME.beside.
measure() {
    if [ -f "$scratch/$1.beside" ]; then
        while read -r commands; do set -- "$@" --beside "$commands"; done <"$scratch/$1.beside"
    fi
    load "$@" --tail >>"$scratch/$1.runs"
}

# compare TITLE OPTIONS NAME...: interleaved runs; each ratio is the first server's to that one's.
compare() {
    printf '\n%s\n' "$1"
    options=$2 row='  %-18s %10s %6s %6s %6s %6s  %-18s %s\n'
    shift 2
    for server; do : >"$scratch/$server.runs"; done
    for _ in $(seq "$runs"); do
        # shellcheck disable=SC2086 # a list of options
        for server; do measure "$server" $options; done
    done
    # shellcheck disable=SC2059 # one format for all rows
    printf "$row" '' commands/s 'p50 us' p99 p99.9 errors 'first/this: rate' p99.9
    for server; do
        file=$scratch/$server.runs
        # shellcheck disable=SC2059
        printf "$row" "$server" "$(median per_second "$file")" "$(median p50_us "$file")" \
            "$(median p99_us "$file")" "$(median p999_us "$file")" \
            "$(column errors "$file" | awk '{ sum += $1 } END { print sum }')" \
            "$(ratio per_second "$scratch/$1.runs" "$file")" "$(ratio p999_us "$scratch/$1.runs" "$file")"
    done
}

# kilobytes FIELD: of the server that was started last.
kilobytes() {
    awk -v field="$1:" '$1 == field { print $2 }' "/proc/$pid/status"
}

bench_speed() {
    start_gridfire gridfire
    start_redis redis --appendonly no
    start_memcached
    start_ours echo "$build/tests/bench/echo"
    compare '50 connections, one command at a time' '' gridfire redis memcached echo
    compare '50 connections, 32 pipelined' '--pipeline 32' gridfire redis memcached echo
}

# ask NAME [COMMAND...]
ask() {
    port=$(cat "$scratch/$1.port")
    shift
    "$build/gridfire" send --host 127.0.0.1 --port "$port" "$@"
}

# league_side SIDE HALF: commands by which each player of this half (0 or 1) of a league meets
# each of the other. One of the two resigns, while the other waits on a shot.
league_side() {
    awk -v side="$1" -v half="$2" 'BEGIN {
        srand(1)
        for (i = 0; i < half * half; i++) {
            print "NEW battleship league=cup name=" (side ? half + i % half : int(i / half))
            print (rand() < 0.5) == side ? "RESIGN" : "PLACE random\nFIRE A1"
        }
    }'
}

# each_shot TEXT: 20 shots, with TEXT before each.
each_shot() {
    for row in 2 5 7 9; do
        for letter in A C E G I; do printf ';%sFIRE %s%s' "$1" "$letter" "$row"; done
    done
}

# start_busy PLAYERS: a server with a league of that size, and clients to keep it busy.
start_busy() {
    start_gridfire "gridfire-$1"
    league_side 0 $(($1 / 2)) | ask "gridfire-$1" >/dev/null &
    league_side 1 $(($1 / 2)) | ask "gridfire-$1" >/dev/null || :
    wait $! || :
    ask "gridfire-$1" 'STANDINGS cup' | grep -q "^OK standings count=$1 "
    cat >"$scratch/gridfire-$1.beside" <<END
NEW battleship opponent=expert;PLACE random$(each_shot '')
NEW battleship;PLACE random$(each_shot 'HINT;')
STANDINGS cup
NEW battleship league=cup name=0;RESIGN
NEW battleship league=cup name=1;PLACE random;FIRE A1
END
}

bench_tail() {
    start_redis redis --appendonly no
    start_gridfire gridfire
    start_busy 30
    start_busy 200
    compare 'The same, beside expert games, hints and the standings of 30 or 200 players' '' \
        redis gridfire gridfire-30 gridfire-200
    for players in 30 200; do
        echo "  gridfire-$players answered:$(ask "gridfire-$players" STATS |
            sed -En 's/.*command=(HINT|STANDINGS) .*count=([0-9]+).*/ \2 \1/p' | tr -d '\n')"
    done
}

# count_calls TITLE OPTION...: tracing slows the server, so that it sleeps less often than usual.
count_calls() {
    title=$1
    shift
    strace -c -o "$scratch/calls" -p "$pid" 2>"$scratch/strace.log" &
    tracer=$!
    wait_until grep -q attached "$scratch/strace.log"
    load gridfire --seconds 5 "$@" >"$scratch/traced"
    kill "$tracer"
    wait "$tracer" 2>/dev/null || :
    awk -v title="$title" -v commands="$(column commands "$scratch/traced")" '
        $4 / commands >= 0.0005 { line = line sprintf("  %s %.3f", $NF, $4 / commands) }
        END { printf "  %-15s%s\n", title, line }' "$scratch/calls"
    rm "$scratch/strace.log"
}

bench_calls() {
    printf '\nSystem calls for each command, on 50 connections\n'
    start_gridfire gridfire
    count_calls 'one at a time'
    count_calls '32 pipelined' --pipeline 32
    start_gridfire gridfire --data "$scratch/calls.db"
    count_calls 'with --data'
}

bench_flood() {
    start_gridfire gridfire
    printf '\nA bystander, beside a client that pipelines without pause\n'
    echo "  $(load gridfire --connections 1 --flood 1 --seconds 5)"
    printf '\nThe same, while that client plays the expert\n'
    echo "  $(load gridfire --connections 1 --flood 1 --flood-opponent expert --seconds 5)"
}

# flood_of TITLE CONFIG_BYTES FIRST COMMAND
flood_of() {
    printf '  %-24s' "$1"
    shift
    league_load flood 3000 "$@"
}

bench_floods() {
    printf '\nBystanders, beside 3,000 connections that repeat a command\n'
    flood_of 'a sent file of 64 KiB' 65536 'MODE script' 'NEW battleship config=sent'
    flood_of 'the same, with a fault' 65536 'CONFIG Z99' 'NEW battleship config=sent'
    flood_of 'hints on 26x26' 0 "$(printf 'NEW battleship size=26\nPLACE random')" HINT
    flood_of 'the expert on 26x26' 0 'MODE script' \
        "$(printf 'NEW battleship opponent=expert size=26\nPLACE random\nFIRE A1')"
    flood_of reviews 0 "$(printf 'NEW battleship size=26\nPLACE random\nFIRE A1\nFIRE B2\nRESIGN')" REVIEW
}

bench_memory() {
    start_gridfire gridfire --max-connections 11200
    load gridfire --connections 1 >/dev/null
    before=$(kilobytes VmRSS)
    load gridfire --connections 10000 >/dev/null
    printf '\nPeak resident memory for each of 10,000 connections that play Battleship: %s B\n' \
        $((($(kilobytes VmHWM) - before) * 1024 / 10000))
}

bench_million() {
    start_gridfire gridfire-thousand --max-games 1200000
    load gridfire-thousand --leave-games 1000 >/dev/null
    start_gridfire gridfire-million --max-games 1200000
    printf '\nA million games that no connection holds\n'
    echo "  while they start: $(load gridfire-million --leave-games 1000000)"
    echo "  resident memory: $(($(kilobytes VmRSS) * 1024 / 1000000)) MB"
    compare 'The same, 32 pipelined' '--pipeline 32' gridfire-million gridfire-thousand
    stop_all
    start_gridfire gridfire --game-ttl 40 --max-games 1200000
    load gridfire --leave-games 1000000 >/dev/null
    printf '\nA bystander, while a million games expire\n'
    echo "  $(load gridfire --connections 1 --seconds 42)"
}

bench_data() {
    start_gridfire gridfire-data --data "$scratch/speed.db"
    start_redis redis-always --appendonly yes --appendfsync always
    compare 'Synced to the disk: 50 connections, one command at a time' '' gridfire-data redis-always
    stop_all
    start_gridfire gridfire-nosync --data "$scratch/unsynced.db" --no-sync
    start_redis redis-aof --appendonly yes
    compare 'Stored, but not synced: the same' '' gridfire-nosync redis-aof
}

# time_start WHEN: on the file of bench_stored.
time_start() {
    stop_all
    began=$(date +%s%N)
    start_gridfire gridfire --data "$scratch/start.db"
    echo "  $1: ready in $((($(date +%s%N) - began) / 1000000)) ms, in $(($(kilobytes VmHWM) * 1024 / 1000000)) MB"
}

bench_stored() {
    start_gridfire gridfire --data "$scratch/start.db"
    load gridfire --leave-games 1000000 >/dev/null
    printf '\nA million stored games, 20 rounds into each\n'
    echo "  while they start: at most $(($(kilobytes VmHWM) * 1024 / 1000000)) MB"
    time_start 'after a clean stop'
    ask gridfire INFO | grep -q ' games=1000000 '
    echo "  the file: $(($(wc -c <"$scratch/start.db") / 1000000)) MB"
    kill -s KILL "$pid"
    time_start 'after kill -9'
}

bench_rooms() {
    start_gridfire gridfire --max-connections 11200
    for matches in 25 5000; do
        printf '\n%s matches at once, one command at a time\n' "$matches"
        echo "  $(load gridfire --rooms --connections $((2 * matches)) --seconds 10)"
    done
}

# league_load PROGRAM ARGUMENT...: against a fresh server.
league_load() {
    program=$build/tests/bench/league_$1
    shift
    start_gridfire gridfire
    taskset -c "$load_core" "$program" "$(cat "$scratch/gridfire.port")" "$@"
    stop_all
}

bench_pairing() {
    printf '\nEight bots in a league, and how often each two of them meet\n'
    for games in short full slow; do
        printf '  %-6s' "$games"
        league_load pairing "$games"
    done
}

bench_crowd() {
    for pause in 0 50; do
        printf '\nTwo players who rest %s ms between rounds\n' "$pause"
        for spectators in 0 1000; do
            printf '  %4s spectators: ' "$spectators"
            league_load crowd "$spectators" "$pause"
        done
    done
}

bench_stalls() {
    printf '\nTime on the loop, in a league of 200 players and %s matches\n' "$league_matches"
    taskset -c "$server_core" "$build/tests/bench/league_stalls" "$scratch/league.db" \
        "$scratch/players" "$league_matches" 2>"$scratch/stalls.log" ||
        { tail "$scratch/stalls.log" >&2 && exit 1; }
    began=$(date +%s%N)
    start_gridfire gridfire --data "$scratch/league.db" --players "$scratch/players"
    echo "  starting on it, after kill -9: $((($(date +%s%N) - began) / 1000000)) ms"
}

bench_leagues() {
    bench_pairing
    bench_crowd
    bench_stalls
}

[ $# -gt 0 ] || set -- speed tail calls flood floods memory million rooms data stored leagues
echo "Servers run on core $server_core, and the load on core $load_core."
for part; do
    "bench_$part"
    stop_all
done
