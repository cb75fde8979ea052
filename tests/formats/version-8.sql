-- A data file of format version 8. Never edit it: every release must open it, and pass
-- version-8.txt on it.
PRAGMA application_id = 1196573766;
PRAGMA user_version = 8;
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
INSERT INTO games VALUES(1,'battleship',NULL,'player',NULL,'cup/1',NULL,NULL,NULL,NULL,X'011801140318031405180514071c0710091c09200838201429182224022c201022182114231c242004284224411c231025184314622c44204318611445186314823c6420241c63106518261484382814451c2620471c062027184914601c463028186414661c4110471868144918811460188314852c6210652c6610841c6820861c48206718a524a41c69108828a614c53c871089188714891ca830a01c81108318a214a81c8510a018c124a218a114a418c014c21ca610c118e134c31cc310c71cc510c91cc710c918e014e018e214e218e414e61ce410e618e814e8280115c8180315051de710e9180725e71c082107190625261d091128390835',NULL,NULL,'wa8dvsxc2p7055pa98er','ann',-7589422705565499805,26,'A3:E3,D6:G6,I7:I9,H10:J10,G2:H2','3hawsg8e6teshcjsp22x','bob',8425498929832062921,9,'A5:E5,C9:F9,H9:J9,A7:C7,A9:A10',5,7092,'won','lost');
INSERT INTO games VALUES(4,'battleship','rules=russian','player',NULL,'final/4',NULL,NULL,NULL,NULL,X'',NULL,NULL,'rbw5fhyxh23q4zbgq90f','ann',7845138792093120341,NULL,'-,-,-,-,-,-,-,-,-,-','c67w56tbczdh2ee89he8','bob',-5413826524994714186,NULL,'-,-,-,-,-,-,-,-,-,-',NULL,NULL,NULL,NULL);
CREATE TABLE archive (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
INSERT INTO archive VALUES(1,'battleship',NULL,'player',NULL,'cup/2',NULL,'forfeit',2,3,X'',NULL,NULL,'v9qtnwmnv7q2jftt5av3','ann',6158853838934995107,NULL,'-,-,-,-,-','aea4mw6tw3ehzxz5ybke','cy',6705844758751690349,NULL,'-,-,-,-,-');
INSERT INTO archive VALUES(2,'battleship',NULL,'player',NULL,'cup/3',NULL,'forfeit',2,3,X'',NULL,NULL,'qqdgkbbddfy8ntrz0d8z','bob',-2036723020574701456,NULL,'-,-,-,-,-','11wv38pdnbvyvj1sh01v','cy',-5331873750102857712,NULL,'-,-,-,-,-');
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
INSERT INTO matches VALUES(1,'cup','ann','bob','first',63,'sunk','2026-12-30T12:37:41Z');
INSERT INTO matches VALUES(2,'cup','ann','cy',NULL,0,'aborted','2026-12-30T12:37:46Z');
INSERT INTO matches VALUES(3,'cup','bob','cy','first',0,'forfeit','2026-12-30T12:37:46Z');
CREATE TABLE replays (
    number INTEGER PRIMARY KEY,
    game TEXT NOT NULL, rules TEXT, opponent TEXT, script BLOB, room TEXT, ranked INTEGER,
    called_off TEXT, at_fault INTEGER, forgotten INTEGER, moves BLOB, rounds_lost INTEGER,
    snapshot TEXT,
    first_id TEXT, first_name TEXT, first_seed INTEGER, first_draws INTEGER, first_fleet TEXT,
    second_id TEXT, second_name TEXT, second_seed INTEGER, second_draws INTEGER, second_fleet TEXT
);
INSERT INTO replays VALUES(1,'battleship',NULL,'player',NULL,'cup/1',NULL,NULL,NULL,3,X'011801140318031405180514071c0710091c09200838201429182224022c201022182114231c242004284224411c231025184314622c44204318611445186314823c6420241c63106518261484382814451c2620471c062027184914601c463028186414661c4110471868144918811460188314852c6210652c6610841c6820861c48206718a524a41c69108828a614c53c871089188714891ca830a01c81108318a214a81c8510a018c124a218a114a418c014c21ca610c118e134c31cc310c71cc510c91cc710c918e014e018e214e218e414e61ce410e618e814e8280115c8180315051de710e9180725e71c082107190625261d091128390835',NULL,NULL,NULL,'ann',NULL,NULL,'A3:E3,D6:G6,I7:I9,H10:J10,G2:H2',NULL,'bob',NULL,NULL,'A5:E5,C9:F9,H9:J9,A7:C7,A9:A10');
INSERT INTO replays VALUES(2,'battleship',NULL,'player',NULL,'cup/2',NULL,'aborted',3,3,X'',NULL,NULL,NULL,'ann',NULL,NULL,'-,-,-,-,-',NULL,'cy',NULL,NULL,'-,-,-,-,-');
INSERT INTO replays VALUES(3,'battleship',NULL,'player',NULL,'cup/3',NULL,'forfeit',2,3,X'',NULL,NULL,NULL,'bob',NULL,NULL,'-,-,-,-,-',NULL,'cy',NULL,NULL,'-,-,-,-,-');
CREATE TABLE meetings (
    league TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (league, first, second)
) WITHOUT ROWID;
INSERT INTO meetings VALUES('cup','ann','bob',1,0,0);
INSERT INTO meetings VALUES('cup','ann','cy',0,0,0);
INSERT INTO meetings VALUES('cup','bob','cy',1,0,0);
CREATE TABLE leagues (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL         -- open, paused or closed
) WITHOUT ROWID;
INSERT INTO leagues VALUES('cup','closed');
INSERT INTO leagues VALUES('final','open');
CREATE TABLE barred (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE league_rules (name TEXT PRIMARY KEY, rules TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO league_rules VALUES('cup','rules=classic');
INSERT INTO league_rules VALUES('final','rules=russian');
CREATE TABLE league_terms (
    name TEXT PRIMARY KEY,
    move_time INTEGER NOT NULL, -- in seconds
    meetings INTEGER NOT NULL,  -- of each pair: the N of each=N
    until INTEGER NOT NULL      -- in seconds since 1970
) WITHOUT ROWID;
INSERT INTO league_terms VALUES('cup',1,1,0);
INSERT INTO league_terms VALUES('final',600,2,2126196000);
CREATE TABLE entrants (
    league TEXT NOT NULL,
    name TEXT NOT NULL,
    disqualified INTEGER NOT NULL,
    excused INTEGER NOT NULL,   -- 1 from when a round robin sends them away until they come back
    PRIMARY KEY (league, name)
) WITHOUT ROWID;
INSERT INTO entrants VALUES('cup','ann',0,1);
INSERT INTO entrants VALUES('cup','bob',0,1);
INSERT INTO entrants VALUES('cup','cy',0,1);
INSERT INTO entrants VALUES('cup','dee',1,1);
INSERT INTO entrants VALUES('final','ann',0,0);
INSERT INTO entrants VALUES('final','bob',0,0);
CREATE TABLE deleted_leagues (
    name TEXT PRIMARY KEY,
    last_match INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO deleted_leagues VALUES('gone',4);
CREATE TABLE habits (
    name TEXT NOT NULL,         -- a guest's ends with a '/' and their number, in hexadecimal
    account INTEGER NOT NULL,   -- 1 an account, 2 a guest, 0 a guest from version 4, with no number
    rules TEXT NOT NULL,
    age INTEGER NOT NULL,       -- rises with each change
    packed BLOB NOT NULL,       -- see protocol/strategy/habits.c
    UNIQUE (name, account, rules)
);
CREATE TABLE owners (name TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO owners VALUES('ann');
INSERT INTO owners VALUES('bob');
INSERT INTO owners VALUES('boss');
INSERT INTO owners VALUES('cy');
INSERT INTO owners VALUES('dee');
CREATE TABLE played (
    number INTEGER PRIMARY KEY, -- the one that was played last has the highest
    account TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE
);
INSERT INTO played VALUES(1,'ann','rbw5fhyxh23q4zbgq90f');
INSERT INTO played VALUES(2,'bob','c67w56tbczdh2ee89he8');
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
