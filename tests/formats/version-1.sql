-- A --data file of format version 1. Never edit it: every release must open it, and pass
-- version-1.txt on it.
PRAGMA application_id = 1196573766;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    game TEXT NOT NULL,      -- robots or battleship
    seed INTEGER NOT NULL,   -- from 2^63 on, less 2^64
    draws INTEGER NOT NULL,  -- how much of the stream for robots or PLACE random is used
    name TEXT,
    ranked INTEGER NOT NULL, -- a win would count as a score
    called_off TEXT,         -- resigned or timeout
    verdict TEXT,            -- then won, lost or draw
    robots TEXT,             -- such as B2+,A5,- : protected, unprotected, terminated
    robot_shots INTEGER,
    robot_last TEXT,
    opponent TEXT,
    script BLOB,             -- a byte for each shot: 10 * row + column, from 0
    fleet TEXT,              -- the ends of A, B, F, S and M, such as A1:E1,B2:B5,-,-,-
    enemy_fleet TEXT,
    shots BLOB,              -- as in script; the hits are in order, and the latest shot is last
    enemy_shots BLOB,
    room TEXT,
    enemy_name TEXT,
    rival TEXT,              -- the other game's id, while the match is on
    is_first INTEGER,
    pending INTEGER
);
INSERT INTO games VALUES(1,'ncm90sw1n9c55wnsm5rj','robots',1,7,'ann',0,NULL,NULL,'-,E2+,-,B3+,D3',2,'jumped',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(2,'q1ex695rm722dmx3sd4a','battleship',-1,4,NULL,0,NULL,NULL,NULL,NULL,NULL,'sample',X'63000001','D6:H6,A5:D5,A7:C7,J3:J5,A1:A2','C2:C6,E10:H10,J1:J3,D2:F2,A9:A10',X'09080a',X'630000',NULL,NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(3,'j740q2zgrjkg5fm4n2am','battleship',1,5,NULL,0,NULL,NULL,NULL,NULL,NULL,'hunter',NULL,'A10:E10,F8:I8,H3:H5,D6:F6,E7:F7','B3:B7,D4:D7,E3:G3,F5:H5,G4:H4',X'',X'',NULL,NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(4,'zc1mbhd81kyjh2bberkd','battleship',1,0,NULL,0,'resigned','lost',NULL,NULL,NULL,'practice',NULL,'-,-,-,-,-','B3:B7,D4:D7,E3:G3,F5:H5,G4:H4',X'3f',X'',NULL,NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(5,'d823kev4xggcjn5tvma4','robots',3211961025055396919,10,'bob',1,NULL,NULL,'-,-,-,-,-',46,'terminated',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO games VALUES(6,'p3s1cbb6t8xn3yqecac2','battleship',5889362751963022661,0,'cy',0,'resigned','won',NULL,NULL,NULL,'player',NULL,'-,-,-,-,-','-,-,-,-,-',X'',X'','old',NULL,NULL,1,NULL);
INSERT INTO games VALUES(7,'jpej2fagkkrt4x1x6wzx','battleship',-5499336501305518736,0,NULL,0,'resigned','lost',NULL,NULL,NULL,'player',NULL,'-,-,-,-,-','-,-,-,-,-',X'',X'','old','cy',NULL,0,NULL);
INSERT INTO games VALUES(8,'gq9y2qw7p6a6z2m3cevf','battleship',239648664216315043,6,'ann',0,NULL,NULL,NULL,NULL,NULL,'player',NULL,'A1:A5,D1:G1,B8:B10,H8:J8,I6:J6','J1:J5,C8:F8,H7:H9,D1:D3,I8:I9',X'5a',X'00','den','bob','7jckqrrm99x0hb9m4ers',1,91);
INSERT INTO games VALUES(9,'7jckqrrm99x0hb9m4ers','battleship',-4333969846246399683,4,'bob',0,NULL,NULL,NULL,NULL,NULL,'player',NULL,'J1:J5,C8:F8,H7:H9,D1:D3,I8:I9','A1:A5,D1:G1,B8:B10,H8:J8,I6:J6',X'00',X'5a','den','ann','gq9y2qw7p6a6z2m3cevf',0,NULL);
CREATE TABLE scores (
    number INTEGER PRIMARY KEY, -- rises with time
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    shots INTEGER NOT NULL,
    time TEXT NOT NULL,
    UNIQUE (game, name)
);
INSERT INTO scores VALUES(1,'robots','bob',46,'2026-12-25T21:06:14Z');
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
INSERT INTO results VALUES(1,'old','cy',NULL,'first',0,'resigned','2026-12-25T21:06:14Z');
CREATE INDEX scores_by_rank ON scores (game, shots);
CREATE INDEX results_by_room ON results (room);
COMMIT;
