-- A data file of format version 7. Never edit it: every release must open it, and pass
-- version-7.txt on it.
PRAGMA application_id = 1196573766;
PRAGMA user_version = 7;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,   -- its name, as NEW takes it
    rules TEXT,           -- the options of NEW that gave them, if any, such as rules=russian size=12;
                          -- after a ';' the second player's, if those were not the same
    opponent TEXT,
    script BLOB,          -- each shot in two bytes, as a move with just its column and row; in
                          -- Robot World, where each robot started, and then where the jumps end
    room TEXT,            -- or a league and its match's number, such as cup/12
    ranked INTEGER,       -- a win would count as a score
    called_off TEXT,      -- resigned or timeout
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
INSERT INTO games VALUES(2,'robots','robots=3','sent',X'000021004200840084006300',NULL,NULL,NULL,NULL,NULL,X'0028',NULL,'E5,B2+,C3+ jumped,1,E5;file','8j3y5kr1yhb2ewkecyhm',NULL,1,3,NULL,NULL,NULL,NULL,NULL,NULL,3,424,'playing',NULL);
INSERT INTO games VALUES(3,'battleship','fleet=3,2','mine',X'840000002901',NULL,NULL,NULL,NULL,NULL,X'84188414',NULL,'fleet=edges;on_hit=hunter;then=random','eps17g3nd7s5e5zz2pps',NULL,1,NULL,'A1:A3,J9:J10',NULL,NULL,NULL,NULL,'G1:G3,C1:C2',3,443,'playing',NULL);
INSERT INTO games VALUES(4,'robots',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,X'0018',NULL,'D4+,E2+,A4+,B3+,B2+ miss','570b1hzc2rk4dpm9m4ag',NULL,1,5,NULL,NULL,NULL,NULL,NULL,NULL,3,455,'playing',NULL);
CREATE TABLE archive (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
INSERT INTO archive VALUES(1,'robots','robots=3','sent',X'',NULL,NULL,'resigned',1,1,X'0028',NULL,'E5,B2+,C3+ jumped,1,E5;file','xmhzp8f3rxb6wpgpr6fk',NULL,1,3,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE scores (
    number INTEGER PRIMARY KEY, -- rises with time
    game TEXT NOT NULL,         -- followed by its rules unless they are classic: robots size=8
    name TEXT NOT NULL,
    shots INTEGER NOT NULL,
    time TEXT NOT NULL,
    UNIQUE (game, name)
);
CREATE TABLE results (
    number INTEGER PRIMARY KEY, -- rises with time
    room TEXT NOT NULL,
    first TEXT,
    second TEXT,
    winner TEXT,                -- first or second; NULL for a draw
    shots INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,
    league TEXT NOT NULL,
    first TEXT,
    second TEXT,
    winner TEXT,                -- first or second; NULL for a draw
    shots INTEGER NOT NULL,
    reason TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE TABLE replays (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
CREATE TABLE meetings (
    league TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (league, first, second)
) WITHOUT ROWID;
CREATE TABLE leagues (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL         -- open, paused or closed
) WITHOUT ROWID;
CREATE TABLE barred (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE league_rules (name TEXT PRIMARY KEY, rules TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE habits (
    name TEXT NOT NULL,         -- a guest's ends with a '/' and their number, in hexadecimal
    account INTEGER NOT NULL,   -- 1 an account, 2 a guest, 0 a guest from version 4, with no number
    rules TEXT NOT NULL,
    age INTEGER NOT NULL,       -- rises with each change
    packed BLOB NOT NULL,       -- see protocol/strategy/habits.c
    UNIQUE (name, account, rules)
);
CREATE TABLE owners (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE played (
    number INTEGER PRIMARY KEY, -- the one that was played last has the highest
    account TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE
);
CREATE TABLE bounds (option TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
CREATE UNIQUE INDEX games_by_first_id ON games (first_id);
CREATE UNIQUE INDEX games_by_second_id ON games (second_id) WHERE second_id NOT NULL;
CREATE INDEX games_by_worth ON games (worth, left_at);
CREATE INDEX games_by_state ON games (game, first_state, second_state)
    WHERE worth NOT NULL;
CREATE INDEX archive_by_first_id ON archive (first_id);
CREATE INDEX archive_by_second_id ON archive (second_id) WHERE second_id NOT NULL;
CREATE INDEX scores_by_rank ON scores (game, shots);
CREATE INDEX results_by_room ON results (room);
CREATE INDEX matches_by_league ON matches (league);
CREATE INDEX habits_by_age ON habits (account, age);
CREATE INDEX played_by_account ON played (account);
COMMIT;
