-- A data file of format version 6. Never edit it: every release must open it, and pass
-- version-4.txt on it, from whose file it was converted. The name `owner` has an owner.
PRAGMA application_id = 1196573766;
PRAGMA user_version = 6;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL,   -- robots or battleship
    rules TEXT,           -- the options of NEW that gave them, if any, such as rules=russian size=12;
                          -- after a ';' the second player's, if those were not the same
    opponent TEXT,
    script BLOB,          -- each shot in two bytes, as a move with just its column and row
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
                          -- and then its `habits` at the start. Against the server's own sent.conf: file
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
CREATE TABLE archive (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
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
    packed BLOB NOT NULL,       -- see protocol/strategy/adaptive/
    UNIQUE (name, account, rules)
);
CREATE TABLE owners (name TEXT PRIMARY KEY) WITHOUT ROWID;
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
INSERT INTO games VALUES(1,'robots','size=26x7 robots=3',NULL,NULL,NULL,NULL,NULL,NULL,NULL,X'd9180018',NULL,'B14+,C4+,B17+ miss','vvc0y2p1qe3q65ygghvk',NULL,1,3,NULL,NULL,NULL,NULL,NULL,NULL,3,0,'playing',NULL);
INSERT INTO games VALUES(2,'battleship','size=26 fleet=2,1 turn=again tell=cells','sent',X'0000390301008400',NULL,NULL,NULL,NULL,NULL,X'200800043907380b',NULL,NULL,'y03yz2qnzqwjm8aap34z',NULL,1,NULL,'A1:A2,E5:E5',NULL,NULL,NULL,NULL,'Z25:Z26,C3:C3',3,0,'playing',NULL);
INSERT INTO games VALUES(4,'battleship','rules=russian','practice',NULL,NULL,NULL,NULL,NULL,NULL,X'0008',NULL,NULL,'jvkw3x53fe4kd3sdnrx4',NULL,1,NULL,'-,-,-,-,-,-,-,-,-,-',NULL,NULL,NULL,NULL,'G3:J3,A2:A4,J7:J9,E9:F9,G5:G6,D1:D2,H10:H10,D4:D4,D6:D6,H1:H1',3,0,'playing',NULL);
INSERT INTO games VALUES(5,'robots','robots=1',NULL,NULL,NULL,1,NULL,NULL,NULL,X'0018012802180318041820182138',NULL,'- terminated','0yngq8wz80d7q0fr2tpa','eve',-3934836747738885329,2,NULL,NULL,NULL,NULL,NULL,NULL,2,0,'won',NULL);
INSERT INTO games VALUES(6,'battleship','size=5 fleet=2,1 turn=again; size=5 fleet=2,1 touch=yes turn=again','player',NULL,'den',NULL,NULL,NULL,NULL,X'000c00002100',NULL,NULL,'n18tkxgzxpv14kzxx8rc','ann',-8443599741485412711,NULL,'A1:A2,E5:E5','d2wp7f3pthg4scm8j1wx','bob',9207219262635591698,NULL,'A1:A2,E5:E5',NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(8,'battleship','size=5 fleet=2,1 salvo=2','player',NULL,'cup/2',NULL,NULL,NULL,NULL,X'000c2104',NULL,NULL,'jafxj00m1wespscwp1fe','cy',3515891017265064643,NULL,'-,-','sxnwch7mvdk5cdhnkp7n','dee',393188341968904358,NULL,'A1:A2,E5:E5',NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(20,'battleship','size=5 fleet=2,1','adaptive',NULL,NULL,NULL,NULL,NULL,NULL,X'',NULL,X'000103000000566dfdc5374a044a044a044a04083108312f0944047f157f158c1c1919191919193c3c3c19193cb13c19193c3c3c1919191919190d27000d27000d2700939464c5','sy603t9bevrs26zbwv2q','kim',1,NULL,'D5:E5,A1:A1',NULL,NULL,NULL,NULL,'B4:B5,D1:D1',1,0,'playing',NULL);
INSERT INTO archive VALUES(1,'battleship','rules=salvo','hunter',NULL,NULL,NULL,'resigned',1,1,X'000822002300c300e300c704630446048704',NULL,NULL,'ns574my700avgm1qafa7',NULL,1,5,'A10:E10,F8:I8,H3:H5,D6:F6,E7:F7',NULL,NULL,NULL,NULL,'B3:B7,D4:D7,E3:G3,F5:H5,G4:H4');
INSERT INTO archive VALUES(2,'battleship','size=5 fleet=2,1 salvo=2','player',NULL,'cup/1',NULL,'resigned',1,3,X'000c010484006300',NULL,NULL,'8z11kjrt9x3rf26ktj3v','cy',390445592904411953,NULL,'A1:A2,E5:E5','yvwg88a5z13x8vs9jwep','dee',5601454739620998608,NULL,'A1:A2,E5:E5');
INSERT INTO scores VALUES(1,'robots robots=1','eve',7,'2026-12-26T11:59:45Z');
INSERT INTO matches VALUES(1,'cup','cy','dee','second',1,'resigned','2026-12-26T11:59:50Z');
INSERT INTO replays VALUES(1,'battleship','size=5 fleet=2,1 salvo=2','player',NULL,'cup/1',NULL,'resigned',1,3,X'000c010484006300',NULL,NULL,NULL,'cy',NULL,NULL,'A1:A2,E5:E5',NULL,'dee',NULL,NULL,'A1:A2,E5:E5');
INSERT INTO meetings VALUES('cup','cy','dee',0,0,1);
INSERT INTO league_rules VALUES('cup','size=5 fleet=2,1 turn=salvo salvo=2');
INSERT INTO habits VALUES('kim',0,'size=5 fleet=2,1',3,X'0103000000566dfdc5374a044a044a044a04083108312f0944047f157f158c1c1919191919193c3c3c19193cb13c19193c3c3c1919191919190d27000d27000d2700939464c5');
INSERT INTO owners VALUES('owner');
INSERT INTO bounds VALUES('archive',5000);
COMMIT;
