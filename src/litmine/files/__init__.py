"""Opening any file as text or rows, within limits, and writing whole files or none."""
