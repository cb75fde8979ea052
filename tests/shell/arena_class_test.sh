#!/bin/sh
# Rosters, sheets, and bots' standard error.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

# roster_gives NAMES FORMAT: the roster is what printf makes of FORMAT.
roster_gives() {
    # shellcheck disable=SC2059 # it is one
    printf "$2" >"$scratch/roster"
    expect_exit 0 gridfire arena --json --games 1 --roster "$scratch/roster"
    assert_equal "$1" "$(jq -r '[.bots[].name] | join("|")' "$scratch/out")"
}

test_a_roster_is_read_however_it_was_saved() {
    for format in 'ann,@hunter\nbob,@random' '\357\273\277Name,Command\r\n"ann","@hunter"\r\n,\r\n\r\nbob,@random,,\r\n' \
        'ann\t@hunter\rbob\t@random\r' 'sep=;\nann;@hunter\nbob;@random\n' '# class 3b, autumn\n ann , @hunter \nbob,\302\240@random\n' \
        'ann  @hunter\nbob @random\n' 'command,mail,label\n@hunter,a@b,ann\n@random,,bob\n'; do
        roster_gives 'ann|bob' "$format"
    done
    roster_gives 'Lee, Ann|"é"' 'Lee, Ann;@hunter\n"""é""";@random\n'
    roster_gives 'Lee, Ann|#1' '"Lee, Ann",cd clients/bots; ./hunter.sh\n#1,sh "clients/bots/hunter.sh" --fast\n'
    roster_gives 'Ann Lee|bob' '"Ann Lee"  @hunter\n  bob sh "clients/bots/hunter.sh"\n'
}

test_a_named_separator_holds() {
    roster_gives 'Lee,Ann' 'sep=;\nLee,Ann;@hunter\n'
    roster_gives 'Lee;Ann' '\357\273\277sep=,\r\nLee;Ann,@hunter\r\n'
    roster_is_refused "roster:1: this line has both ',' and ';'" 'Lee,Ann;@hunter\n'
    roster_is_refused 'roster:1: sep= must be followed' 'sep=\nann,@hunter\n'
}

test_the_column_of_labels_is_never_guessed() {
    roster_is_refused '  Username' 'Last Name,First Name,Username,command\nLee,Ann,alee,@hunter\n,,,@expert\n'
    expect_exit 0 gridfire arena --json --games 1 --roster "$scratch/roster" --column username
    assert_equal alee "$(jq -r '.bots[].name' "$scratch/out")"
    assert_contains 'passed over 1 row' "$err"
    roster_gives 'ann' 'name,id,label,command\nAnn Lee,7,ann,@hunter\n'
    roster_gives 'ann' 'command,folder,who\n@hunter,,ann\n'
    roster_is_refused 'no column is headed "command"' 'Student,ID,Section\nann,1,a\n'
}

roster_is_refused() {
    # shellcheck disable=SC2059 # it is one
    printf "$2" >"$scratch/roster"
    expect_exit 2 gridfire arena --roster "$scratch/roster"
    assert_contains "$1" "$err"
}

test_a_wrong_roster_is_refused_by_its_line() {
    roster_is_refused 'roster:3: this line has no command' 'ann,@hunter\n\nbob\n'
    assert_lacks title "$err"
    roster_is_refused 'if it is a title row, remove it' 'Class 3b,\nlabel,command\nann,@hunter\n'
    roster_is_refused "roster:2: the label 'ANN' is used twice" 'ann,@hunter\nANN,@random\n'
    roster_is_refused 'roster:1: this line has 3 cells' 'Lee,Ann,@hunter\n'
    roster_is_refused 'roster:1: this line is not UTF-8' 'Ren\351,@hunter\n'
    roster_is_refused 'UTF-16' '\377\376a\0,\0'
    roster_is_refused 'a quote is not closed' 'ann,"./bot\nbob,./bot\n'
    roster_is_refused 'roster:1: a quote is not closed' 'ann,"my bot" "fast"\n'
    roster_is_refused 'is no bot' 'ann,@nobody\n'
    roster_is_refused 'lists no bot' 'label,command\n'
}

test_a_sheet_holds_no_formula() {
    printf '%s\n' '"=HYPERLINK(""x"")",@expert' '"a;=1,b",@hunter' '-2+3,@random' >"$scratch/roster"
    expect_exit 0 gridfire arena --json --games 30 --seed 1 --roster "$scratch/roster" --csv "$scratch/sheet"
    assert_equal "$(printf '%s\n' name,rank "\"'=HYPERLINK(\"\"x\"\")\",1" '"a;=1,b",2' "\"'-2+3\",3")" \
        "$(sed -E 's/(rank|",[0-9]),.*/\1/' "$scratch/sheet")"
    assert_equal "$(jq '.bots[0].score * 100 | round' "$scratch/out")" "$(sed -n 2p "$scratch/sheet" | cut -d , -f 3 | tr -d .)"
}

test_each_bot_has_a_bounded_file_of_errors_inside_the_folder() {
    printf '%s\n' "../a b,echo one >&2; exec $BUILD/bots/hunter" \
        "a?b,head -c 3000000 /dev/zero >&2; exec $BUILD/bots/hunter" >"$scratch/roster"
    for _ in 1 2; do
        expect_exit 0 gridfire arena --games 2 --roster "$scratch/roster" --stderr "$scratch/errors"
    done
    assert_equal 'one ' "$(cat "$scratch/errors/a_b+1.stderr") $err"
    size=$(wc -c <"$scratch/errors/a_b+2.stderr")
    [ "$size" -gt 1000000 ] || fail "only $size bytes"
    [ "$size" -lt 1100000 ] || fail "$size bytes"
}

test_a_sheet_on_stdout_replaces_nothing() {
    echo earlier >"$scratch/all"
    gridfire arena --games 1 --csv /dev/stdout @hunter >>"$scratch/all"
    assert_equal 3 "$(grep -c -e '^earlier' -e '^Battleship' -e '^name,rank' "$scratch/all")"
}

test_files_of_errors_keep_letters_and_the_report_names_them() {
    long=a$(printf '明%.0s' $(seq 19))
    cd "$scratch"
    printf '%s,false\n' José 李明 '.-é/x' "$(printf 'r\342\200\256l\302\233m')" "${long}明" >"$scratch/roster"
    expect_exit 1 gridfire arena --games 1 --roster "$scratch/roster" --stderr "$scratch/errors"
    for name in José 李明 é_x r_l_m "$long"; do
        [ -f "$scratch/errors/$name.stderr" ] || fail "no file for $name"
        assert_contains "before it sent NEW
  its standard error is in $scratch/errors/$name.stderr" "$out"
    done
}

# By a mount, as a folder's mode does not bind root.
test_a_sheet_in_a_read_only_folder_is_refused_before_any_game() {
    mkdir "$scratch/shut"
    echo earlier >"$scratch/shut/file"
    for option in --csv --html; do
        expect_exit 2 bwrap --dev-bind / / --ro-bind "$scratch/shut" "$scratch/shut" \
            --bind "$scratch/shut/file" "$scratch/shut/file" gridfire arena --games 1 "$option" "$scratch/shut/file" @hunter
        assert_contains 'its folder takes no new file' "$err"
        assert_equal earlier "$out$(cat "$scratch/shut/file")"
    done
}

test_a_refused_run_leaves_no_new_file_and_keeps_the_old_ones() {
    mkdir "$scratch/run"
    cd "$scratch/run"
    echo 'not a log' >notes
    expect_exit 2 gridfire arena --csv sheet --html page --log notes @hunter
    expect_exit 2 gridfire arena --csv sheet --html nowhere/page --log log @hunter
    expect_exit 2 gridfire arena --csv sheet --html ./sheet --log log @hunter
    expect_exit 2 gridfire arena --csv sheet --html page --log log --stderr notes/errors @hunter
    assert_equal notes "$(ls)"
    expect_exit 0 gridfire arena --games 1 --csv sheet --html page --log log @hunter
    before=$(cksum ./*)
    expect_exit 2 gridfire arena --duel --csv sheet --html page --log log @hunter @random
    expect_exit 2 gridfire arena --csv sheet --html page --log log --stderr notes/errors @random
    assert_equal "$before" "$(cksum ./*)"
}

# sheet_agrees_with_the_report HEADING: $scratch/sheet against the JSON in $scratch/out. No two
# columns may be alike, or one could stand in for the other unnoticed.
sheet_agrees_with_the_report() {
    assert_equal "$1" "$(head -n 1 "$scratch/sheet" | tr -d '\r')"
    python3 - "$scratch/sheet" "$scratch/out" <<'END'
import csv, json, re, sys

rows = list(csv.DictReader(open(sys.argv[1], newline="")))
bots = json.load(open(sys.argv[2]))["bots"]
best_first = sorted(bots, key=lambda bot: bot["rank"])
assert [row["name"] for row in rows] == [bot["name"] for bot in best_first], rows
columns = {tuple(row[key] for row in rows) for key in rows[0]}
assert len(columns) == len(rows[0]), f"two columns are alike: {rows}"

for row, bot in zip(rows, best_first):
    for key in row.keys() - {"name", "same_as", "remark"}:
        agrees = row[key] == "" if bot[key] is None else abs(float(row[key]) - bot[key]) < 0.0051
        assert agrees, f"{bot['name']} has {key} {row[key]} in the sheet, and {bot[key]} in the report"
        is_count = key in {"rank", "best", "worst", "wins", "draws", "losses", "finished", "failed", "forfeited"}
        assert re.fullmatch(r"(\d+)?" if is_count else r"(-?\d+\.\d\d)?", row[key]), f"{row[key]} could be misread"

    runs = [run.split("-") for run in row["same_as"].replace("rank ", "").split(",") if run]
    listed = {other["name"] for other in bots for run in runs if int(run[0]) <= other["rank"] <= int(run[-1])}
    assert listed - {bot["name"]} == {bots[index]["name"] for index in bot["same_as"]}, (row, bot)

    remark = "did not start" if not bot["started"] else "dropped" if bot["dropped"] else ""
    assert row["remark"] == remark, (row, bot)
END
}

test_each_column_of_a_sheet_agrees_with_the_report() {
    printf '%s\n' absent,./none 'dropped,tests/bots/moody.sh 93 "exit 3"' 'moody,tests/bots/moody.sh 97 "exit 3"' \
        hunter,@hunter expert,@expert >"$scratch/roster"
    expect_exit 1 gridfire arena --json --games 12 --seed 3 --drop-after 3 --roster "$scratch/roster" --csv "$scratch/sheet"
    sheet_agrees_with_the_report \
        name,rank,score,score_low,score_high,mean,median,best,worst,finished,failed,forfeited,same_as,remark
    assert_equal true "$(jq '.bots[3] | .score_low < .score and .score < .score_high' "$scratch/out")"
}

test_each_column_of_a_duels_sheet_agrees_with_the_report() {
    printf '%s\n' 'moody,tests/bots/moody.sh 2 "exit 3"' random,@random hunter,@hunter expert,@expert >"$scratch/roster"
    expect_exit 1 gridfire arena --duel --json --games 12 --seed 2 --drop-after 3 --roster "$scratch/roster" --csv "$scratch/sheet"
    sheet_agrees_with_the_report name,rank,rating,error,wins,draws,losses,finished,failed,forfeited,same_as,remark
}

run_tests
