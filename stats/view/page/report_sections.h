/* The sections of the report. Each adds nothing if the sweep has nothing for it. */
#pragma once

#include "stats/view/page/html.h"
#include "stats/view/page/report.h"

void sp_report_add_overview(SpPage *page, const SpReport *report);
void sp_report_add_verdicts(SpPage *page, const SpReport *report);
void sp_report_add_causes(SpPage *page, const SpReport *report);
void sp_report_add_stats(SpPage *page, const SpReport *report);
void sp_report_add_categories(SpPage *page, const SpReport *report);
void sp_report_add_profiles(SpPage *page, const SpReport *report);
void sp_report_add_jobs(SpPage *page, const SpReport *report);

/* For a job's panel: a row of categories for each of the first `most` CPUs of `run`. */
SpTable *sp_report_cpu_table(const SpReport *report, const SpRun *run, size_t most);
