-- The format of a --data file. A release that changes it raises user_version, and converts
-- older files; tests/formats/ keeps a file of each version.
PRAGMA application_id = 1196573766; -- "GRDF"
PRAGMA user_version = 8;

-- A move is 16 bits, low byte first. From the lowest bit: the column and the row (5 bits each, from
-- 0), the seat (0 is the first), 1 if it opens a round, and its outcome. In Robot World that is
-- 1 miss, 2 jumped, 3 terminated or 4 collided. In Battleship it is worked out again when the game is
-- read. A shot that waits for the other player's is a move too.

-- A row for each game that can be resumed. The computer has the second seat, with only a fleet.
CREATE TABLE IF NOT EXISTS games (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,   -- its name, as NEW takes it
    rules TEXT,           -- the options of NEW that gave them, if any, such as rules=russian size=12;
                          -- after a ';' the second player's, if those were not the same
    opponent TEXT,
    script BLOB,          -- each shot in two bytes, as a move with just its column and row; in
                          -- Robot World, where each robot started, and then where the jumps end
    room TEXT,            -- or a league and its match's number, such as cup/12
    ranked INTEGER,       -- a win would count as a score
    called_off TEXT,      -- resigned, timeout, forfeit or aborted
    at_fault INTEGER,     -- then the seats that did: 1 the first, 2 the second, 3 both
    forgotten INTEGER,    -- likewise, a seat that can no longer be resumed
    moves BLOB,
    rounds_lost INTEGER,  -- Battleship has these first rounds out of order, and Robot World lacks them
    snapshot TEXT,        -- the robots (protected, unprotected, terminated) and the last outcome,
                          -- after `moves`, such as B2+,A5,-,-,- jumped. Against the built-in adaptive, a
                          -- blob: a byte as in `habits.account`, after a 2 the guest's number in 8 bytes,
                          -- and then its `habits` at the start. Against a script, Robot World adds the
                          -- jumps made and the next one's square or '-', as in jumped,1,C4. Then
                          -- come those of these that apply, with a ';' between any two parts:
                          -- file (it is the server's own sent.conf), fleet=STYLE,
                          -- on_hit=STRATEGY and then=STRATEGY
    first_id TEXT,
    first_name TEXT,
    first_seed INTEGER,   -- from 2^63 on, less 2^64
    first_draws INTEGER,  -- how much of the stream for robots or PLACE random is used
    first_fleet TEXT,     -- the ends of each ship, such as A1:E1,B2:B5,-,-,-
    second_id TEXT,
    second_name TEXT,
    second_seed INTEGER,
    second_draws INTEGER,
    second_fleet TEXT,
    -- These four are NULL while the server has the game in memory.
    worth INTEGER,        -- 1 no shot, 2 finished, 3 unfinished; 3 more if a player has an account
    left_at INTEGER,      -- in milliseconds for which the file has been served
    first_state TEXT,     -- as STATUS has it, unless the seat is forgotten
    second_state TEXT
);
CREATE UNIQUE INDEX IF NOT EXISTS games_by_first_id ON games (first_id);
CREATE UNIQUE INDEX IF NOT EXISTS games_by_second_id ON games (second_id) WHERE second_id NOT NULL;
CREATE INDEX IF NOT EXISTS games_by_worth ON games (worth, left_at);
CREATE INDEX IF NOT EXISTS games_by_state ON games (game, first_state, second_state)
    WHERE worth NOT NULL;

-- Finished games that have left `games`, in its columns, but numbered in the order of their leaving.
CREATE TABLE IF NOT EXISTS archive (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
CREATE INDEX IF NOT EXISTS archive_by_first_id ON archive (first_id);
CREATE INDEX IF NOT EXISTS archive_by_second_id ON archive (second_id) WHERE second_id NOT NULL;

CREATE TABLE IF NOT EXISTS scores (
    number INTEGER PRIMARY KEY, -- rises with time
    game TEXT NOT NULL,         -- followed by its rules unless they are classic: robots size=8
    name TEXT NOT NULL,
    shots INTEGER NOT NULL,
    time TEXT NOT NULL,
    UNIQUE (game, name)
);
CREATE INDEX IF NOT EXISTS scores_by_rank ON scores (game, shots);

CREATE TABLE IF NOT EXISTS results (
    number INTEGER PRIMARY KEY, -- rises with time
    room TEXT NOT NULL,
    first TEXT,
    second TEXT,
    winner TEXT,                -- first or second; NULL for a draw
    shots INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS results_by_room ON results (room);

-- A row for each finished match of a league, under the number that MATCHES gives.
CREATE TABLE IF NOT EXISTS matches (
    number INTEGER PRIMARY KEY,
    league TEXT NOT NULL,
    first TEXT,
    second TEXT,
    winner TEXT,                -- first or second; NULL for a draw
    shots INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS matches_by_league ON matches (league);

-- Their fleets and moves, under the same numbers, in the columns of `games` but with no ids or seeds.
CREATE TABLE IF NOT EXISTS replays (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);

-- The sums of all matches between two players, from which the standings come. `first` is the name
-- that sorts first, and the counts are that player's. Aborted matches are left out.
CREATE TABLE IF NOT EXISTS meetings (
    league TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (league, first, second)
) WITHOUT ROWID;

-- What an admin has set. A league with no row is open.
CREATE TABLE IF NOT EXISTS leagues (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL         -- open, paused or closed
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS barred (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- A league that has matches or is paused, and has no row, has the classic rules.
CREATE TABLE IF NOT EXISTS league_rules (name TEXT PRIMARY KEY, rules TEXT NOT NULL) WITHOUT ROWID;

-- What ADMIN create has laid down. Each number is 0 if it does not apply, as it is with no row.
CREATE TABLE IF NOT EXISTS league_terms (
    name TEXT PRIMARY KEY,
    move_time INTEGER NOT NULL, -- in seconds
    meetings INTEGER NOT NULL,  -- of each pair: the N of each=N
    until INTEGER NOT NULL      -- in seconds since 1970
) WITHOUT ROWID;

-- The players of a league. One who is in `meetings` or in a running match needs no row.
CREATE TABLE IF NOT EXISTS entrants (
    league TEXT NOT NULL,
    name TEXT NOT NULL,
    disqualified INTEGER NOT NULL,
    excused INTEGER NOT NULL,   -- 1 from when a round robin sends them away until they come back
    PRIMARY KEY (league, name)
) WITHOUT ROWID;

-- The matches that a league of this name had up to this number are hidden, and dropped bit by bit.
-- The row stays, so that no number is used twice.
CREATE TABLE IF NOT EXISTS deleted_leagues (
    name TEXT PRIMARY KEY,
    last_match INTEGER NOT NULL
) WITHOUT ROWID;

-- What the opponent adaptive remembers of a player, under one set of rules.
CREATE TABLE IF NOT EXISTS habits (
    name TEXT NOT NULL,         -- a guest's ends with a '/' and their number, in hexadecimal
    account INTEGER NOT NULL,   -- 1 an account, 2 a guest, 0 a guest from version 4, with no number
    rules TEXT NOT NULL,
    age INTEGER NOT NULL,       -- rises with each change
    packed BLOB NOT NULL,       -- see protocol/strategy/habits.c
    UNIQUE (name, account, rules)
);
CREATE INDEX IF NOT EXISTS habits_by_age ON habits (account, age);

-- The names of the latest players file.
CREATE TABLE IF NOT EXISTS owners (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- Each account's seats in running games, which RESUME finds with no id.
CREATE TABLE IF NOT EXISTS played (
    number INTEGER PRIMARY KEY, -- the one that was played last has the highest
    account TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE
);
CREATE INDEX IF NOT EXISTS played_by_account ON played (account);

-- The latest --archive and --keep-games that were given.
CREATE TABLE IF NOT EXISTS bounds (option TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
