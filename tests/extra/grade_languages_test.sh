#!/bin/sh
# Submissions in the languages that need large packages.
. tests/support/lib.sh

# Each leaves more garbage than the usual limit of memory.
test_java_and_node_play_within_the_usual_memory() {
    mkdir -p "$scratch/class/ann/src/aim" "$scratch/class/bob"
    printf '\357\273\277' >"$scratch/class/ann/src/main.java"
    cat >>"$scratch/class/ann/src/main.java" <<'END'
package school.ann;
import school.ann.aim.Aim;
public class Main {
    static byte[] garbage;
    public static void main(String[] arguments) {
        java.util.Scanner replies = new java.util.Scanner(System.in);
        System.out.println("NEW battleship");
        for (int n = 0; replies.hasNextLine(); garbage = new byte[3000000]) {
            n = replies.nextLine().contains("state=playing") ? n + 1 : 0;
            System.out.println(n > 0 ? Aim.at(n - 1) : "NEW battleship");
        }
    }
}
END
    echo 'package school.ann.aim; public class Aim { public static String at(int n) { return "FIRE " + (n / 10 + 1) + "," + (n % 10 + 1); } }' \
        >"$scratch/class/ann/src/aim/Aim.java"
    cat >"$scratch/class/bob/bot.js" <<'END'
let n = 0;
console.log('NEW battleship');
require('readline').createInterface({input: process.stdin}).on('line', reply => {
    global.garbage = Buffer.alloc(3000000, 1);
    n = reply.includes('state=playing') ? n + 1 : 0;
    console.log(n > 0 ? `FIRE ${Math.ceil(n / 10)},${(n - 1) % 10 + 1}` : 'NEW battleship');
});
END
    expect_exit 0 gridfire grade "$scratch/class" --out "$scratch/graded" --games 3 --jobs 1 \
        --pass-mark 100 --top-mark 50 --start-time 60 --timeout 10 --game-time 60
    assert_equal 2 "$(grep -c ',3,0,0,' "$scratch/graded/grades.csv")"
}

run_tests
