#!/bin/sh
# gridfire grade, for a class and for one student's trial, and the teacher's page of the manual.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

starters=$PWD/clients/bots

# It fires at each cell in turn, and so repeats itself on the same fleets.
sweeper='while echo NEW battleship && read -r reply; do
    n=0
    while case $reply in *state=playing*) ;; *) false ;; esac; do
        echo "FIRE $((n / 10 + 1)),$((n % 10 + 1))"
        n=$((n + 1))
        read -r reply
    done
done'

# hand_in PATH [LINE...]: a file under $scratch/class, with the lines or else the sweeper.
hand_in() {
    file=$scratch/class/$1
    shift
    mkdir -p "$(dirname "$file")"
    [ $# -gt 0 ] || set -- "$sweeper"
    printf '%s\n' "$@" >"$file"
}

# grade EXIT_CODE [OPTION...]
grade() {
    code=$1
    shift
    expect_exit "$code" gridfire grade "$scratch/class" --out "$scratch/graded" --games 3 \
        --pass-mark 100 --top-mark 50 "$@"
}

# cells LABEL COLUMN...: as a reader of CSV finds them, with '|' between them.
cells() {
    /usr/bin/python3 -Sc 'import csv, sys
for row in csv.DictReader(open(sys.argv[1], encoding="utf-8-sig")):
    if row["name"] == sys.argv[2]: print("|".join(row[key] for key in sys.argv[3:]))' \
        "$scratch/graded/grades.csv" "$@"
}

# on_page STEM FILTER
on_page() {
    sed -n 's/^<script type="application\/json" id="report">//p' "$scratch/graded/feedback/$1.html" | jq -r "$2"
}

seeds_of() {
    jq -r --arg bot "$1" 'select(.bot == $bot) | .seed' "$scratch/graded/games.jsonl"
}

listing() {
    (cd "$scratch/class" && find . -printf '%p %m %s %T@\n' | sort)
}

test_submissions_play_however_they_were_packed() {
    hand_in 'Ann Lee_41001_assignsubmission_file/hw/BOT.PY' "$(cat "$starters/hunter.py")"
    hand_in 'Ann Lee_41001_assignsubmission_file/__MACOSX/bot.py' junk
    hand_in .DS_Store junk
    hand_in windows/Run "$(printf '\357\273\277#!/bin/sh\r\n./play.sh\r')"
    hand_in windows/play.sh "$(echo "$sweeper" | sed 's/$/\r/')"
    hand_in c/Bot.C "$(cat "$starters/hunter.c")"
    hand_in c/test.c 'int main(void) { return 1; }'
    hand_in makes_bot/makefile 'bot: play' '	cp play bot'
    hand_in makes_bot/play
    hand_in makes_bot/bot 'exit 1'
    hand_in makes_run/Makefile 'all:' '	echo "exec $(CURDIR)/play" >run'
    hand_in makes_run/play
    hand_in has_rule/Makefile 'run:' '	./play; exit 1'
    hand_in has_rule/play
    hand_in maven/upload/project/src/main/java/run
    hand_in package/bot.py 'import Run'
    hand_in package/Run/__init__.py "$(cat "$starters/hunter.py")"
    hand_in starter/upload/hunter.py "$(cat "$starters/hunter.py")"
    hand_in starter/upload/notes.txt 'what I did'
    hand_in 'Ann Lee_41001_assignsubmission_onlinetext/onlinetext.html' 'Here it is.'
    before=$(listing)
    grade 0
    assert_contains 'Graded 9 of 9' "$out"
    assert_equal 9 "$(grep -c ',3,0,0,.*\.html,.$' "$scratch/graded/grades.csv")"
    assert_equal '3|feedback/Ann_Lee.html' "$(cells 'Ann Lee' finished page)"
    assert_equal "$before" "$(listing)"
}

test_what_is_not_the_students_fault_gets_no_grade() {
    hand_in ann/run
    hand_in bob.zip PK
    hand_in cy/work.ZIP PK
    hand_in cy/plot.py 'print()'
    hand_in loose.py 'print()'
    hand_in twice/old/run
    hand_in twice/new/run
    hand_in interpreter/run '#!/usr/bin/env no-such-language'
    hand_in compiler/Makefile 'bot:' '	no-such-compiler bot.x'
    ln -s ann "$scratch/class/link"
    grade 1
    assert_contains 'Graded 1 of 8' "$out"
    assert_equal 7 "$(grep -c ',,feedback/[^,]*,"not graded: ' "$scratch/graded/grades.csv")"
    assert_contains 'cy: not graded: work.ZIP is still packed' "$out"
    assert_contains 'both new and old hold a bot' "$out"
    assert_contains no-such-compiler "$(on_page compiler .build)"
    assert_contains no-such-language "$(cells interpreter remark)"
}

test_a_missing_interpreter_is_named_and_installing_it_is_enough() {
    hand_in ann/bot.py "$(cat "$starters/hunter.py")"
    mkdir "$scratch/bin"
    ln -s "$(command -v bwrap)" "$scratch/bin/"
    expect_exit 1 env PATH="$scratch/bin" "$BUILD/gridfire" grade "$scratch/class" --out "$scratch/graded" \
        --games 3 --pass-mark 100 --top-mark 50
    assert_contains "|not graded: bot.py needs 'python3'" "$(cells ann grade remark)"
    grade 0
    assert_equal '3|' "$(cells ann finished remark)"
}

test_a_bot_that_never_plays_gets_0_and_its_author_sees_why() {
    hand_in ann/run
    hand_in broken/bot.c 'int main(void) { return undeclared; }'
    hand_in misnamed/main.py 'print()'
    hand_in misnamed/other.py 'print()'
    hand_in imports/bot.py 'import no_such_library'
    hand_in idle/Makefile 'all:'
    hand_in quits/run 'echo NEW battleship'
    mkdir "$scratch/class/copies"
    ln -s ../ann/run "$scratch/class/copies/run"
    grade 0
    assert_equal '0|did not start: its build exited with 1' "$(cells broken grade remark)"
    assert_contains undeclared "$(on_page broken .build)"
    assert_contains '0|did not start: it has no Makefile' "$(cells misnamed grade remark)"
    assert_contains 'but has main.py' "$(on_page misnamed .remark)"
    assert_contains '0|did not start: its build made no file' "$(cells idle grade remark)"
    assert_contains "No module named 'no_such_library'" "$(cells imports remark)"
    assert_equal '0|failed 3 of 3 games (exit: 3)' "$(cells quits grade remark)"
    assert_equal '0|did not start: run is a link that leads out of its folder' "$(cells copies grade remark)"
}

test_a_build_is_shut_in_and_bounded() {
    hand_in ann/run
    hand_in nosy/Makefile 'all:' "	-touch $scratch/class/mark" "	cat $scratch/class/ann/run"
    hand_in loud/Makefile 'all:' '	@echo first; yes'
    hand_in large/Makefile 'all:' '	truncate -s 1G bot'
    grade 1
    assert_contains 'No such file' "$(on_page nosy .build | grep '^cat:')"
    [ ! -e "$scratch/class/mark" ] || fail 'a build wrote in the folder of submissions'
    assert_contains 'printed over 1 MiB' "$(cells loud remark)"
    assert_equal 'first true' "$(on_page loud '.build | "\(.[:5]) \(length < 500)"')"
    assert_contains 'could not be kept' "$(cells large remark)"
    rm -r "$scratch/class/"*
    hand_in slow/Makefile 'all:' '	tail -f /dev/null'
    grade 0 --build-time 1
    assert_contains 'its build took over 1 s' "$(cells slow remark)"
}

test_names_stay_text_and_apart() {
    odd='=1+1 "$(touch x)" <script>'
    for name in "$odd" Bob_1_assignsubmission_file bob_2_assignsubmission_file_ 'a b' 'a?b' "$(printf 'e\033[2J')"; do
        hand_in "$name/run"
    done
    hand_in junk/run 'echo "x;=2+2"'
    grade 0
    assert_equal '3|feedback/1_1_touch_x_script_.html' "$(cells "'$odd" finished page)"
    assert_equal "$odd" "$(on_page 1_1_touch_x_script_ .name)"
    assert_equal '3|another submission has the same name' "$(cells Bob_1_assignsubmission_file finished remark)"
    assert_equal '' "$(on_page Bob_1_assignsubmission_file .remark)"
    assert_equal 'a b a?b e?[2J' "$(on_page a_b .name) $(on_page a_b+2 .name) $(on_page e_2J .name)"
    assert_contains "printed 'x,=2+2'" "$(cells junk remark)"
}

test_the_grade_is_on_the_line_through_the_marks() {
    hand_in ann/run
    grade 0 --seed 1
    score=$(cells ann score)
    # Each is how far the marks lie from the score, the grade at the pass mark, and the right grade.
    for line in '10 -10 50 75' '10 -30 60 70' '20 10 50 100'; do
        # shellcheck disable=SC2086 # it is four words
        set -- $line
        grade 0 --seed 1 --pass-mark "$(jq -n "$score + $1")" --top-mark "$(jq -n "$score + $2")" --pass-grade "$3"
        assert_equal "$4" "$(cells ann grade)"
    done
    # Halfway from the pass mark to the worst finish, it has half of the pass grade.
    grade 0 --seed 1 --pass-mark "$(jq -n "2 * $score - 100")" --top-mark 17 --pass-grade 60
    assert_equal 30 "$(cells ann grade)"
    grade 0 --seed 1 --pass-mark "$(jq -n "$score / 2")" --top-mark 17
    assert_equal 0 "$(cells ann grade)"
    cp -r "$scratch/class/ann" "$scratch/solution"
    grade 0 --seed 1 --pass-mark "$scratch/solution" --top-mark @expert
    assert_equal '50 100' "$(cells ann grade) $(cells 'top mark @expert' grade)"
    assert_lacks solution "$(on_page ann .)"
    grade 1 --seed 1 --pass-mark @expert --top-mark @expert
    assert_equal '|not graded: the top mark is no better than the pass mark' "$(cells ann grade remark)"
}

test_going_back_to_a_mark_gives_the_same_grades() {
    hand_in ann/run
    grade 0 --pass-mark @hunter --top-mark 17
    played=$(seeds_of 'pass mark @hunter')
    cp "$scratch/graded/grades.csv" "$scratch/first.csv"
    grade 0 --pass-mark @random --top-mark 17
    grade 0 --pass-mark @hunter --top-mark 17
    assert_equal "3 $played" "$(cells 'pass mark @hunter' finished) $(seeds_of 'pass mark @hunter')"
    cmp "$scratch/first.csv" "$scratch/graded/grades.csv"
    hand_in ../one/run
    hand_in ../other/run '# another solution' "$sweeper"
    for solution in one other one; do
        grade 0 --pass-mark "$scratch/$solution" --top-mark 17
    done
    assert_equal 3 "$(seeds_of 'pass mark one' | wc -l)"
    [ ! -e "$scratch/graded/games.jsonl.old" ] || fail 'games were set aside'
}

test_a_page_has_its_own_evidence_and_nobody_elses() {
    hand_in classmate/run
    hand_in ann/run "$(echo "$sweeper" | sed 's/^    n=0/&; game=$((game + 1)); echo "game $game" >\&2; [ $game != 2 ] || exit 3/')"
    grade 0 --jobs 1
    assert_equal 'failed 1 of 3 games (exit: 1)' "$(cells ann remark)"
    assert_equal 'game 2' "$(on_page ann '.failures[0].errors')"
    assert_contains '> NEW battleship' "$(on_page ann '.failures[0].lines')"
    assert_equal "$(cells ann best worst)" "$(on_page ann '.play | "\(.best.rounds)|\(.worst.rounds)"')"
    assert_equal 3 "$(seeds_of ann | wc -l)"
    for secret in classmate $(seeds_of ann); do
        assert_lacks "$secret" "$(cat "$scratch/graded/feedback/ann.html")"
    done
    assert_lacks rank "$(on_page ann .)"
    cp "$scratch/graded/feedback/ann.html" "$scratch/first.html"
    grade 0 --jobs 1
    cmp "$scratch/first.html" "$scratch/graded/feedback/ann.html"
}

test_only_late_and_corrected_work_is_built_and_played_and_on_new_fleets() {
    for name in ann bob gone; do
        hand_in $name/Makefile 'all:' '	date +%N >built'
        hand_in $name/run
    done
    hand_in broken/Makefile 'all:' '	false'
    ln -s "$scratch/class/bob/run" "$scratch/class/ann/out_of_reach"
    grade 0
    assert_equal "$(seeds_of ann)" "$(seeds_of bob)"
    seeds_of ann >"$scratch/spent"
    rm -r "$scratch/class/gone"
    echo '# corrected' >>"$scratch/class/bob/run"
    hand_in late/run
    hand_in ../graded/feedback/notes.txt mine
    hand_in ../graded/feedback/ann.html.draft-a1B2c3 'what a killed run left'
    grade 0
    assert_equal 'gridfire: building bob' "$(echo "$err" | grep building)"
    assert_equal "$(cat "$scratch/spent")" "$(seeds_of ann)"
    assert_equal "$(seeds_of bob)" "$(seeds_of late)"
    assert_equal 3 "$(seeds_of bob | grep -cvxFf "$scratch/spent")"
    assert_equal 'ann.html bob.html broken.html late.html notes.txt' "$(cd "$scratch/graded/feedback" && echo *)"
}

test_games_outlast_a_run_in_which_their_bot_cannot_play() {
    hand_in bob/run
    hand_in cy/run
    grade 0
    played=$(seeds_of bob)
    result=$(cells bob score grade)
    hand_in ann/run
    mv "$scratch/class/bob/run" "$scratch/class/bob/run.zip"
    grade 1
    assert_equal '0|' "$(cells bob finished grade)"
    mv "$scratch/class/bob/run.zip" "$scratch/class/bob/run"
    grade 0
    assert_equal "$played $result" "$(seeds_of bob) $(cells bob score grade)"
    assert_equal "$(cells bob best worst)" "$(on_page bob '.play | "\(.best.rounds)|\(.worst.rounds)"')"
}

test_a_run_that_is_stopped_goes_on_and_keeps_a_second_one_out() {
    hand_in ann/run
    hand_in bob/run 'exec tail -f /dev/null'
    gridfire grade "$scratch/class" --out "$scratch/graded" --games 3 --jobs 1 --pass-mark 100 --top-mark 50 \
        --start-time 100 2>/dev/null &
    started=$!
    wait_until grep -q '"number":3' "$scratch/graded/games.jsonl"
    grade 2
    assert_contains 'another gridfire grade' "$err"
    kill -s TERM "$started"
    expect_exit 143 wait "$started"
    played=$(seeds_of ann)
    hand_in bob/run
    grade 0
    assert_equal "$played" "$(seeds_of ann)"
    assert_equal 3 "$(cells bob finished)"
}

test_a_trial_has_the_same_conditions_and_leaves_nothing() {
    hand_in ann/run
    hand_in bob/run "cat $scratch/class/ann/run >/dev/null || exit" "$sweeper"
    grade 0 --seed 1
    export TMPDIR="$scratch/temporary"
    mkdir "$TMPDIR"
    set -- --games 3 --seed 1 --pass-mark 100 --top-mark 50
    expect_exit 0 gridfire grade --try "$scratch/class/ann" "$@"
    assert_contains "Grade      $(cells ann grade) of 100
Score      $(cells ann score)" "$out"
    assert_contains "$(on_page ann .conditions)" "$out"
    expect_exit 1 gridfire grade --try "$scratch/class/bob" "$@"
    assert_contains 'No such file' "$out"
    expect_exit 0 gridfire grade --try "$scratch/class/bob" --no-sandbox "$@"
    hand_in cy/Makefile 'all:' '	tail -f /dev/null'
    gridfire grade --try "$scratch/class/cy" &
    started=$!
    wait_until sh -c 'ls "$TMPDIR"/*/builds/cy/new'
    kill -s KILL "$started"
    wait_until rmdir "$TMPDIR"
}

is_refused() {
    reason=$1
    shift
    expect_exit 2 gridfire grade "$@"
    assert_contains "$reason" "$err"
}

test_a_wrong_command_is_refused_and_loses_nothing() {
    hand_in ann/run
    hand_in ../mine/feedback/ann.html mine
    cd "$scratch"
    is_refused 'give --out DIR' class
    is_refused 'leave out --out' --try class/ann --out graded
    is_refused 'unpack it first' class.zip --out graded
    is_refused 'give --try' class/ann --out graded
    is_refused 'only to be read' class --out class/graded
    is_refused 'was not made by gridfire grade' class --out mine
    is_refused "the pass mark '@nobody'" class --out graded --pass-mark @nobody
    is_refused 'must be less than the pass mark' class --out graded --pass-mark 40 --top-mark 60
    is_refused '--rules: ' class --out graded --rules size=1000
    is_refused 'the top mark mine cannot play: it has no Makefile' class --out graded --top-mark mine
    (cd class && seq 1000 | xargs mkdir)
    is_refused 'over 998 submissions' class --out graded
    rmdir class/1?? class/2??
    is_refused 'is the most' class --out graded --games 10000
    assert_equal mine "$(cat mine/feedback/ann.html)"
    [ ! -e graded ] || fail 'a refused run made its folder'
}

test_the_teachers_page_works_as_written() {
    sed -n '/^```sh$/,/^```$/{/^```/!p;}' clients/arena/GRADING.md |
        sed 's/^gridfire grade.*/& --games 8 --seed 1/' >"$scratch/steps"
    hand_in ../submissions/ann/bot.py "$(cat "$starters/hunter.py")"
    cd "$scratch"
    expect_exit 0 sh -e steps
    assert_contains 'Graded 1 of 1: see graded/grades.csv' "$out"
    assert_contains 'for the grade 50, by @hunter' "$out"
    assert_contains 'to 50 at 70.00, and on to 0 at 100.00.' "$out"
    assert_contains 'game 7, seed' "$out"
}

run_tests
