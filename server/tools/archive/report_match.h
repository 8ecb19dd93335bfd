/* Pairs the files of this run with the entries of an earlier report, by content and by path. */
#ifndef SERVER_TOOLS_ARCHIVE_REPORT_MATCH_H
#define SERVER_TOOLS_ARCHIVE_REPORT_MATCH_H

#include "server/tools/archive/earlier_report.h"

typedef struct file_match {
    file_change change;   /* CHANGE_NONE, _NEW, _MOVED or _REPLACED */
    entry_record *record; /* NULL for a new file */
} file_match;

/* Call it once after opening the report, before any of the others. */
bool match_prepare(earlier_report *report, reason *why);

/* An entry whose verdict can stand for a file with this content, or NULL. Safe from any thread. */
const entry_record *match_find_reusable(const earlier_report *report, content_id content);

/* Pairs a file that was verified. Content that is not known agrees with any at the same path. */
file_match match_file(earlier_report *report, const char *path, content_id content);

/* Notes that a file which was not verified is RECORD_PRESENT, or as a demo RECORD_GONE. */
void match_note_path(earlier_report *report, const char *path, record_state state);

/* Notes that each of this bundle's members has been paired or noted. */
void match_note_bundle(earlier_report *report, const char *path);

/* After the last file, settles whether an entry that was not paired is present or gone. */
void match_settle(earlier_report *report, entry_record *record, const char *path);

#endif
