"""For teachers: grades programs, checks outputs and writes problems. Judging needs none of it."""
