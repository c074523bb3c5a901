"""The steps that `litmine mine` runs. They need the `workflow` extra."""
