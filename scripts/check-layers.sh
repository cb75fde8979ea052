#!/bin/sh
# Checks that modules depend one way, and only as a table allows. A module is x.c with x.h; it uses
# another if it includes its header or needs one of its symbols. Modules that all reach each other
# count as one cycle. tests/ is exempt.
# Usage, from the top of a tree: check-layers.sh OBJECTS [TABLE], where OBJECTS has x.o for each x.c
# Exits with 0 if all is well, 1 on a fault, and 2 if it cannot check.
set -eu
export LC_ALL=C

give_up() {
    echo "check-layers.sh: $1" >&2
    exit 2
}

case $# in 1 | 2) ;; *) give_up 'usage: check-layers.sh OBJECTS [TABLE]' ;; esac
objects=$1 table=${2:-$(dirname "$0")/layers.txt}
[ -r "$table" ] || give_up "cannot read $table"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' INT TERM

# Each step writes one fact a line, with the kind of fact as its first word.

# row USER, may USER USED
read_table() {
    awk '{ sub(/[#\r].*/, "") }
        NF { print "row", $1; for (i = 2; i <= NF; i++) print "may", $1, $i }' "$table"
}

# source FILE, includes FILE "HEADER or <HEADER, defines FILE SYMBOL, needs FILE SYMBOL
read_source() {
    echo "source $1"
    awk 'sub(/^[ \t]*#[ \t]*include[ \t]*/, "") && match($0, /^["<][^">]*/) {
        print "includes", FILENAME, substr($0, 1, RLENGTH) }' "$1"
    case $1 in *.h) return ;; esac
    nm -P -g "$objects/${1%.c}.o" >"$work/symbols" || give_up "$1 has no object; build it first"
    awk -v file="$1" '{ print ($2 ~ /^[Uvw]$/ ? "needs" : "defines"), file, $1 }' "$work/symbols"
}

read_sources() {
    find . \( -path ./tests -o -path ./build -o -name '.?*' \) -prune -o -name '*.[ch]' -print |
        sed 's|^\./||' | sort >"$work/sources"
    [ -s "$work/sources" ] || give_up 'there are no sources here; run it from the top of the tree'
    while read -r source; do
        read_source "$source"
    done <"$work/sources"
}

shared_functions='
    function folder(path) { return sub(/\/[^\/]*$/, "", path) ? path : "." }
    function module(path) { sub(/\.[ch]$/, "", path); return path }'

# uses FILE USED HOW..., where USED is a file or a library; fault SENTENCE...
# It reads the facts twice, so that every definition is known before the first use.
find_uses() {
    awk "$shared_functions"'
        function needs_no_library(symbol) {
            return symbol ~ /^(__)?mem(cpy|pcpy|move|set|cmp|chr|rchr|mem)(_chk)?$/ ||
                symbol ~ /^(__)?(str(len|cmp|chr|rchr)|stpcpy|v?snprintf|qsort)(_chk)?$/ ||
                symbol ~ /^(malloc|calloc|realloc|free|bcmp|_GLOBAL_OFFSET_TABLE_)$/ ||
                symbol ~ /^__(stack_chk|asan|ubsan|tsan|sanitizer|gcov|aarch64|aeabi)_/ ||
                symbol ~ /^__([a-z]+[sdt]i[234]$|(start|stop)___sancov|sancov)/
        }
        function take_symbol(file, symbol) {
            if ((folder(file), symbol) in home_in)
                print "uses", file, home_in[folder(file), symbol], "needs", symbol
            else if (symbol in home)
                print "uses", file, home[symbol], "needs", symbol
            else if (!needs_no_library(symbol))
                print "uses", file, (symbol ~ /^ev_/ ? "libev" : symbol ~ /^sqlite3/ ? "sqlite" : "libc"),
                    "needs", symbol
        }
        function take_include(file, quoted, header) {
            if (header in is_source)
                print "uses", file, header, "includes", header
            else if (header == "ev.h" || header == "sqlite3.h")
                print "uses", file, (header == "ev.h" ? "libev" : "sqlite"), "includes", header
            else if (quoted && header !~ /\.inc$/) # those are data, made by the build
                print "fault", file, "includes", header ", which is no path from the top of the tree"
        }
        NR == FNR && $1 == "source" { is_source[$2] }
        NR == FNR && $1 == "defines" { home[$3] = home_in[folder($2), $3] = $2 }
        NR == FNR { next }
        $1 == "needs" { take_symbol($2, $3) }
        $1 == "includes" { take_include($2, $3 ~ /^"/, substr($3, 2)) }' "$1" "$1"
}

# A table with no loop in it leaves no room for a cycle among folders. A folder is a part of
# the one that it is in, so a single file of that one may be allowed to use it, as the table of games
# uses each game.
check_table() {
    awk "$shared_functions"'
        function as_folder(path) { return path ~ /\.[ch]$/ ? folder(path) : path }
        NR == FNR { if ($1 == "row") rows[as_folder($2)]; next }
        $1 == "may" && !($2 ~ /\.c$/ && folder($3) == folder($2)) {
            for (row in rows)
                if (row == as_folder($3) || folder(row) "/*" == $3)
                    print as_folder($2), row
        }' "$1" "$1" | tsort 2>"$work/loops" >/dev/null || :
    [ ! -s "$work/loops" ] || { echo "$table allows a cycle among folders:" && cat "$work/loops"; }
}

check_uses() {
    awk "$shared_functions"'
        function row_allows(row, used) {
            if (used !~ /\.[ch]$/)
                return (row, used) in may
            return (row, folder(used)) in may || (row, folder(folder(used)) "/*") in may ||
                (row, module(used) ".h") in may
        }
        function is_allowed(file, used) {
            return (used ~ /\.[ch]$/ && folder(used) == folder(file)) ||
                row_allows(folder(file), used) || row_allows(file, used)
        }
        $1 == "row" { has_row[$2] }
        $1 == "may" { may[$2, $3] }
        $1 == "source" && !(folder($2) in has_row) && !told[folder($2)]++ {
            print "the table has no row for", folder($2)
        }
        $1 == "uses" && (folder($2) in has_row) && !is_allowed($2, $3) {
            print folder($2), "may not use", ($3 ~ /\.[ch]$/ ? folder($3) : $3) ":", $2, $4, $5
        }
        sub(/^fault /, "")' "$@"
}

check_cycles() {
    awk "$shared_functions"'
        function add_edge(from, to, how) {
            if (from == to || (from, to) in reason)
                return
            if (!(from in degree))
                modules[++count] = from
            edge[from, ++degree[from]] = to
            reason[from, to] = how
        }
        function walk(start,    stack, depth, from, i) {
            for (stack[depth = 1] = start; depth > 0;) {
                from = stack[depth--]
                for (i = 1; (from, i) in edge; i++)
                    if (!((start, edge[from, i]) in reaches))
                        reaches[start, stack[++depth] = edge[from, i]] = 1
            }
        }
        function together(a, b) { return (a, b) in reaches && (b, a) in reaches }
        function edges_within(from,    i, to, lines) {
            for (i = 1; i <= degree[from]; i++)
                if (together(from, to = edge[from, i]))
                    lines = lines "\n    " from " -> " to ": " reason[from, to]
            return lines
        }
        function report(first,    i, names, lines) {
            for (i = 1; i <= count; i++)
                if (together(first, modules[i])) {
                    reported[modules[i]]
                    names = names " " modules[i]
                    lines = lines edges_within(modules[i])
                }
            print "cycle:" names lines
        }
        $1 == "uses" && $3 ~ /\.[ch]$/ { add_edge(module($2), module($3), $2 " " $4 " " $5) }
        END {
            for (m = 1; m <= count; m++)
                walk(modules[m])
            for (m = 1; m <= count; m++)
                if (together(modules[m], modules[m]) && !(modules[m] in reported))
                    report(modules[m])
        }' "$1"
}

read_table >"$work/table"
read_sources >"$work/facts"
find_uses "$work/facts" >"$work/uses"
check_cycles "$work/uses" >"$work/cycles"
check_table "$work/table" >"$work/faults"
check_uses "$work/table" "$work/facts" "$work/uses" >>"$work/faults"

cat "$work/cycles" "$work/faults"
awk '/^cycle:/ { cycles++ } END { print "cycles:", cycles + 0 }' "$work/cycles"
[ ! -s "$work/cycles" ] && [ ! -s "$work/faults" ]
