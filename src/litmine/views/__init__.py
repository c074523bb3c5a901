"""Results as people and other programs get them: tables, files of definitions, and plots."""
