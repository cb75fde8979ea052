/* The bytes of telnet, by their usual names. POSIX has no header for them. */
#ifndef PROTOCOL_WIRE_TELNET_H
#define PROTOCOL_WIRE_TELNET_H

enum {
    TELOPT_NAWS = 31, /* the option for the window's size */
    xEOF = 236,       /* end of file, and the lowest command */
    NOP = 241,
    IP = 244,  /* interrupt process */
    AYT = 246, /* are you there? */
    EC = 247,  /* erase character */
    EL = 248,  /* erase line */
    SB = 250,  /* an option's details follow */
    WILL = 251,
    WONT = 252,
    DO = 253,
    DONT = 254,
    IAC = 255, /* a command follows */
};

#endif
