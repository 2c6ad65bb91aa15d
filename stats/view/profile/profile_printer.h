/* Gathers what `profile` prints, so that nothing is printed unless the sweep succeeds. */
#pragma once

#include "stats/view/profile/profile_options.h"

#define SP_PLAIN_FORMAT "plain"
#define SP_ROWS_AS_TEXT 10

typedef struct SpProfilePrinter SpProfilePrinter;

/* Borrows both. */
SpProfilePrinter *sp_profile_printer_new(const SpProfileOptions *options, const SpJobSet *jobs);
void sp_profile_printer_free(SpProfilePrinter *printer);

/* Adds damage to `notes` if the profile lacks what the view needs. */
void sp_profile_printer_add(SpProfilePrinter *printer, const SpProfileItem *item, SpNotes *notes);

bool sp_profile_printer_print(SpProfilePrinter *printer, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpProfilePrinter, sp_profile_printer_free)
