/* The standard streams of both programs. */
#ifndef PROTOCOL_BASE_STREAMS_H
#define PROTOCOL_BASE_STREAMS_H

/* Puts /dev/null in the place of each closed one, or exits. Call it before anything is opened:
 * a file or socket would get the free number, and be read or written as that stream. */
void streams_fill_closed(void);

#endif
