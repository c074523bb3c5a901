"""The choice of the recipe that `litmine mine` uses, and the test of discovery."""
