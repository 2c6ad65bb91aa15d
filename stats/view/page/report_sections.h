/* The sections of the report. Each adds nothing if the sweep has nothing for it. */
#pragma once

#include "stats/view/page/html.h"
#include "stats/view/page/page_data.h"
#include "stats/view/page/report.h"

void sp_report_add_outcome(SpPage *page, const SpReport *report);
void sp_report_add_lead(SpPage *page, const SpReport *report);
void sp_report_add_overview(SpPage *page, const SpReport *report);
void sp_report_add_verdicts(SpPage *page, const SpReport *report);
void sp_report_add_causes(SpPage *page, const SpReport *report);
void sp_report_add_stats(SpPage *page, const SpReport *report);
void sp_report_add_categories(SpPage *page, const SpReport *report);
void sp_report_add_profiles(SpPage *page, const SpReport *report);
void sp_report_add_jobs(SpPage *page, const SpReport *report);

/* sp_page_begin_live() for an explorer of these datasets. `key` names it in the page's address. */
void sp_report_begin_explorer(SpPage *page, const SpReport *report, const char *key,
                              const SpDataset *datasets, size_t count);

/* sp_page_add_flame(), saying which part of its run the graph shows. */
void sp_report_add_flame(SpPage *page, const SpReport *report, SpFlame *flame);

/* For a job's panel: a row of categories for each of the first `most` CPUs of `run`. */
SpTable *sp_report_cpu_table(const SpReport *report, const SpRun *run, size_t most);
