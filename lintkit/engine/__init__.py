"""From what the user asked for to a report: settings, jobs, and the work of each."""
