"""Number formats, wording, documents and charts. No statistic is computed here."""
