#!/bin/sh
# For `make lint`: finds what would make a shell test pass whatever happens. It reads the syntax
# tree that shfmt prints.
# Usage: check-tests.sh FILE...
set -eu

and_operator=$(echo 'a && b' | shfmt --to-json | jq '.Stmts[0].Cmd.Op')

# shellcheck disable=SC2016 # these are jq's variables
faults='
def is_exempt_from_set_e: .Negated or (.Cmd.Type == "BinaryCmd" and .Cmd.Op == $and_operator);
def nodes: .. | objects;

# The last command of a function or a subshell gives it its status, on which set -e does act.
[nodes | (select(.Type == "FuncDecl").Body.Cmd, select(.Type == "Subshell" or .Type == "CmdSubst"))
    | .Stmts[-1]?.Pos.Offset] as $last
| [.Stmts[].Cmd | select(.Type == "FuncDecl")] as $functions
| (nodes | (.Stmts, .Then, .Do) | .[]? | select(is_exempt_from_set_e and (.Pos.Offset | IN($last[]) | not))
    | "\(.Pos.Line): set -e ignores a failure before && or after !; use separate commands, or add || fail"),
  ($functions | group_by(.Name.Value)[][1:][] | "\(.Pos.Line): \(.Name.Value) is defined twice"),
  (nodes | select(.Type == "FuncDecl" and (.Name.Value | startswith("test_")) and .Name.Pos.Col != 1)
    | "\(.Pos.Line): run_tests finds only a test whose name starts its line"),
  (select(any($functions[]; .Name.Value | startswith("test_")) and ($file | endswith("_test.sh")))
    | .Stmts[-1] | select(.Cmd.Args[0].Parts[0].Value != "run_tests")
    | "\(.Pos.Line): the file does not end with run_tests")
| "\($file):\(.)"'

status=0
for file; do
    tree=$(shfmt --to-json <"$file")
    found=$(printf '%s\n' "$tree" | jq -r --arg file "$file" --argjson and_operator "$and_operator" "$faults")
    if [ -n "$found" ]; then
        printf '%s\n' "$found" >&2
        status=1
    fi
done
exit "$status"
