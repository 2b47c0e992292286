showSummary();
showBreakdown();
showOptions();
showHeaders();
showJobs();
