#!/bin/sh
# A bot is a folder and a command: corrections, the sandbox's copy, and running a game again.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

samples=$PWD/clients/bots

grade() {
    expect_exit 0 gridfire arena --games 1 --start-time 60 --roster roster.csv --log games.jsonl
}

hand_in_five() {
    mkdir make dot c module module/lib data
    cp "$samples/hunter.sh" make
    printf 'run: bot\n\t./bot 2>debug.log\nbot: hunter.sh\n\tcp hunter.sh bot\n' >make/Makefile
    cp "$samples/hunter.py" dot/__main__.py
    cp "$samples/hunter.c" c
    cp "$samples/hunter.py" module/lib
    echo 'import sys; sys.path.append("module/lib"); import hunter' >module/bot.py
    echo '{}' >data/book.json
    echo 'open("data/book.json"); open("debug.log", "w")' >data/bot.py
    cat "$samples/hunter.py" >>data/bot.py
    printf '%s\n' label,command,folder 'make,make -s run,make' 'dot,cd dot && python3 .,' \
        'c,cc -o bot hunter.c && ./bot,c' 'module,python3 module/bot.py' 'data,python3 data/bot.py' >roster.csv
}

test_a_corrected_submission_is_played_again() {
    cd "$scratch"
    hand_in_five
    grade
    grade
    assert_equal "gridfire: going on from the log's 5 games" "$err"
    for file in make/hunter.sh dot/__main__.py c/hunter.c module/lib/hunter.py data/book.json; do
        echo >>"$file"
    done
    grade
    assert_contains 'played again by make, dot, c, module, data' "$err"
    assert_equal '' "$(find . -name debug.log -o -name bot)"
}

test_a_file_that_is_named_from_the_bots_folder_is_shown_and_counts() {
    cd "$scratch"
    mkdir ann bob cy home
    cp "$samples/hunter.sh" shared.sh
    cp "$samples/hunter.sh" home/own.sh
    printf '%s\n' label,command,folder 'ann,cd ann && ../shared.sh,' 'bob,../shared.sh,bob' \
        "cy,'$scratch/shared.sh',cy" 'di,./own.sh,home' >roster.csv
    export HOME="$scratch/home"
    grade
    echo | tee -a shared.sh >>home/own.sh
    grade
    assert_contains 'played again by ann, bob, cy, di' "$err"
}

test_a_path_may_climb_from_the_current_folder() {
    mkdir -p "$scratch/ann/results"
    cp "$samples/hunter.sh" "$scratch/ann"
    echo >"$scratch/book"
    cd "$scratch/ann/results"
    expect_exit 0 gridfire arena --games 1 --start-time 60 --sandbox ../hunter.sh
    cd ..
    expect_exit 0 gridfire arena --games 1 --start-time 60 --sandbox 'cat hunter.sh ../book >/dev/null && ./hunter.sh'
}

test_a_linked_folder_counts_outside_the_sandbox() {
    cd "$scratch"
    mkdir ann library
    cp "$samples/hunter.sh" library
    ln -s ../library ann/library
    ln -s ../ann library/back
    ln -s loop ann/loop
    set -- gridfire arena --games 1 --log games 'cd ann && library/hunter.sh'
    expect_exit 0 "$@"
    expect_exit 0 "$@"
    assert_equal "gridfire: going on from the log's 1 games" "$err"
    echo >>library/hunter.sh
    expect_exit 0 "$@"
    assert_contains 'played again by' "$err"
}

test_a_program_in_its_own_bin_sees_only_its_submission() {
    cd "$scratch"
    mkdir -p ann/bin bob
    echo >bob/source.c
    echo >ann/book
    printf '%s\n' '#!/bin/sh' 'echo ./*/* >&2' | cat - "$samples/hunter.sh" >ann/bin/bot
    chmod +x ann/bin/bot
    echo ann,ann/bin/bot >roster.csv
    grade
    assert_equal './ann/bin ./ann/book' "$err"
}

test_a_submission_that_is_a_link_to_elsewhere_is_refused() {
    cd "$scratch"
    mkdir -p private submissions/second
    cp "$samples/hunter.sh" submissions/second
    ln -s second submissions/ann
    echo 'ann,cd submissions/ann && ./hunter.sh' >roster.csv
    grade
    for target in ../private .. .; do
        ln -sfn "$target" submissions/ann
        expect_exit 2 gridfire arena --sandbox 'cd submissions/ann && ./hunter.sh'
        assert_contains 'submissions/ann, which would show it all of' "$err"
    done
}

test_a_roster_runs_in_the_sandbox_unless_told_not_to() {
    cd "$scratch"
    mkdir ann
    cp "$samples/hunter.sh" ann
    printf '%s\n' label,command,folder 'ann,echo >mark; ./hunter.sh,ann' >roster.csv
    grade
    [ ! -e ann/mark ]
    expect_exit 0 gridfire arena --games 1 --roster roster.csv --no-sandbox --log games.jsonl
    assert_contains 'the folder of ann changed during the run' "$err"
    [ -e ann/mark ]
    expect_exit 2 env PATH="$BUILD" gridfire arena --roster roster.csv
    assert_contains '--no-sandbox' "$err"
}

test_the_runs_own_files_are_no_change() {
    cd "$scratch"
    cp "$samples/hunter.sh" bot
    for _ in 1 2; do
        gridfire arena --games 2 --log games --csv sheet --stderr errors ./bot >report 2>said
    done
    assert_equal "gridfire: going on from the log's 2 games" "$(cat said)"
}

test_a_folder_that_is_too_large_is_refused_only_where_it_matters() {
    cd "$scratch"
    cp "$samples/hunter.sh" bot
    dd if=/dev/null of=film bs=1048576 seek=300 2>/dev/null
    expect_exit 0 gridfire arena --games 1 ./bot
    for option in --sandbox --log=games; do
        expect_exit 2 gridfire arena --games 1 "$option" ./bot
        assert_contains 'over 20000 files or 256 MiB; give the bot a smaller folder' "$err"
    done
}

test_windows_line_ends_are_named() {
    cd "$scratch"
    awk '{ printf "%s\r\n", $0 }' "$samples/hunter.py" >bot.py
    chmod +x bot.py
    printf '%s\r\n' 'while true; do' 'echo NEW battleship' 'done' >bot.sh
    expect_exit 1 gridfire arena --games 1 ./bot.py 'sh bot.sh'
    assert_contains 'exited with 127, as ./bot.py has Windows line ends (CR LF)' "$out"
    assert_contains '; bot.sh has Windows line ends (CR LF)' "$out"
}

test_the_report_says_how_to_run_a_failed_game_again() {
    mkdir "$scratch/a b"
    sed 's/^    random.shuffle(untried)/&; assert random.random() > 0.25/' "$samples/hunter.py" >"$scratch/a b/bot.py"
    cd "$scratch"
    expect_exit 0 gridfire arena --games 16 --jobs 2 --seed 4 --log games @random "python3 'a b/bot.py'"
    again=$(echo "$out" | sed -n 's/^  to run game [0-9]* again: //p')
    cp games before
    expect_exit 1 sh -c "$again"
    assert_contains AssertionError "$err"
    for number in $(jq 'select(.index == 1 and .failure) | .number' games | tail -n 2); do
        expect_exit 1 gridfire arena --again "$number:2" --log games @random "python3 'a b/bot.py'"
        assert_contains 'Every move was the one in the log' "$out"
    done
    cmp before games
    cp "$samples/hunter.py" 'a b/bot.py'
    expect_exit 0 sh -c "$again"
    assert_contains 'The bot has changed' "$out"
}

run_tests
